"""Runs edited copies of a file on plain calls, and tells what each did. It knows no right answer."""

from __future__ import annotations

import ast
import io
import json
import re
import signal
import sys
import warnings
from itertools import pairwise
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_FILE = "<edited>"
_CATCH_ALL = re.compile(rb"\bexcept *(?:BaseException *)?:")
# Only for what a count of lines cannot stop, such as one vast multiplication.
_SECONDS = 0.25
_steps_left = 0


class Endless(BaseException):
    pass


def replay(request: str) -> str:
    text, edits, scripts = json.loads(request)
    source = text.encode()
    calls = [([(name, compile(given, "", "eval")) for name, given in made], steps) for made, steps in scripts]
    warnings.simplefilter("ignore")
    # Each statement of the module is compiled once, and an edit compiles only those that it touches.
    cuts = [*_statement_starts(source), len(source)]
    parts = [_compiled(source[start:end]) for start, end in pairwise(cuts)]
    streams, answers = (sys.stdin, sys.stdout, sys.stderr), []
    sys.stdin = io.StringIO()
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGVTALRM, _interrupt)
    try:
        for start, end, new in edits:
            # What is put between two statements may be indented under the first.
            first = max(n for n, cut in enumerate(cuts) if cut < start or n == 0)
            last = min(n for n, cut in enumerate(cuts) if cut >= end and n > first)
            edited = source[cuts[first] : start] + new.encode() + source[end : cuts[last]]
            _set_alarm(_SECONDS)
            try:
                module = [*parts[:first], _compiled(edited), *parts[last:]]
                answers.append([_behaviour(module, *script) for script in calls])
            except (SyntaxError, ValueError, Endless):
                answers.append([])
            _set_alarm(0)
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
    return json.dumps(answers)


def _statement_starts(source: bytes) -> list[int]:
    offsets = [0]
    for line in source.split(b"\n"):
        offsets.append(offsets[-1] + len(line) + 1)
    statements = (node for node in ast.parse(source).body if node.col_offset == 0)
    firsts = (
        min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]) for node in statements
    )
    return sorted({0, *(offsets[line - 1] for line in firsts)})


def _compiled(source: bytes) -> CodeType:
    return compile(_CATCH_ALL.sub(b"except Exception:", source).decode(), _FILE, "exec", dont_inherit=True)


def _behaviour(module: list[CodeType], calls: list[tuple[str, CodeType]], steps: int) -> list[Any]:
    global _steps_left
    _steps_left = steps
    names: dict[str, Any] = {"__name__": "edited"}
    results, given, error = [], [], ""
    sys.stdout = sys.stderr = printed = io.StringIO()
    try:
        sys.settrace(_enter)
        for part in module:
            exec(part, names)
        for name, arguments in calls:
            function = names.get(name) or next(f for n, f in names.items() if _folded(n) == _folded(name))
            given.append(eval(arguments, {}))
            result = function(*given[-1])
            results.append(f"{type(result).__name__} {_digest(result)}")
        sys.settrace(None)
        effects = _digest([printed.getvalue(), given])
    except (MemoryError, RecursionError):
        raise Endless from None
    except (Exception, SystemExit) as raised:
        effects, error = "", type(raised).__name__
    finally:
        sys.settrace(None)
    return [results, effects, error]


def _digest(value: object) -> str:
    if type(value) is float:
        text = f"{value:.9g}"
    elif type(value) in (set, frozenset, dict):
        items: Any = value
        text = repr(sorted(map(repr, items.items() if type(value) is dict else items)))
    else:
        text = repr(value)
    return str(crc32(text.partition(" at 0x")[0].encode(errors="replace")))


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def _enter(frame: Any, *_: object) -> Any:
    return _step if frame.f_code.co_filename == _FILE else None


def _step(*_: object) -> Any:
    global _steps_left
    _steps_left -= 1
    if _steps_left < 0:
        raise Endless
    return _step


def _interrupt(*_: object) -> None:
    raise Endless


def _set_alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
