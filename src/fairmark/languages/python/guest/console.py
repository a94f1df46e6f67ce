"""What a whole program finds at its console: every way of reading works, and a last pause is free."""

from __future__ import annotations

import _ast
import builtins
import io
import os
import sys

from fairmark.languages.python.guest import streams
from fairmark.languages.wire.pauses import asks_for_a_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from fairmark.languages.python.guest.sources import Sources

_input, _open, _read = builtins.input, io.open, os.read


class Console:
    """`skips_pause` asks the judge whether a last prompt is only there to keep the window open."""

    def __init__(self, sources: Sources, is_dialogue: bool, skips_pause: Callable[[str], bool]) -> None:
        self._sources, self._is_dialogue, self._skips_pause = sources, is_dialogue, skips_pause
        self._stdin: Any = sys.stdin
        self._rows: dict[str, list[bytes]] = {}
        self._trees: dict[str, Any] = {}

    def install(self) -> None:
        vars(builtins)["input"] = self.input
        self._sources.when_imported("getpass", _without_a_terminal)
        if self._is_dialogue:
            vars(builtins)["open"] = vars(io)["open"] = self.open
            vars(os)["read"] = self.read

    def input(self, prompt: object = "", /) -> str:
        caller = sys._getframe(1)
        is_bare = self._row(caller).lstrip().startswith(b"input(")
        is_candidate = is_bare or asks_for_a_key(str(prompt))
        handlers = self._handlers_if_last(caller) if is_candidate and sys.stdin is self._stdin else None
        if handlers is None:
            return _asking(prompt)
        if self._skips_pause(str(prompt)):
            return ""
        if self._is_dialogue or handlers:
            return _asking(prompt)
        # Whatever the prompt says, nothing would have been done with the answer.
        line: str = self._stdin.readline()
        sys.stdout.write(str(prompt) if line else "")
        return line.removesuffix("\n")

    def open(self, file: Any, mode: str = "r", *args: Any, **named: Any) -> Any:
        """In a dialogue, each line comes from the judge, and descriptor 0 is empty."""
        if type(file) not in (int, str) or file not in (0, "/dev/stdin") or "r" not in mode:
            return _open(file, mode, *args, **named)
        binary = io.BufferedReader(self._stdin.buffer.raw.another())
        return binary if "b" in mode else io.TextIOWrapper(binary, "utf-8", "surrogateescape")

    def read(self, descriptor: int, size: int, /) -> bytes:
        data: bytes = self._stdin.buffer.raw.read(size) if descriptor == 0 else _read(descriptor, size)
        return data

    def _row(self, frame: FrameType) -> bytes:
        path = frame.f_code.co_filename
        if path not in self._rows:
            self._rows[path] = self._sources.compiled.get(path, (b"",))[0].splitlines()
        return b"".join(self._rows[path][frame.f_lineno - 1 : frame.f_lineno])

    def _handlers_if_last(self, frame: FrameType | None) -> list[Any] | None:
        """The `except` clauses around a call. None if the program has more to do after it."""
        handlers: list[Any] = []
        innermost, has_exited = frame, False
        while frame and (path := frame.f_code.co_filename) in self._sources.compiled:
            if path not in self._trees:
                source = self._sources.compiled[path][0]
                self._trees[path] = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
            chain = _enclosing(self._trees[path], frame.f_lineno)
            if not chain or (frame is innermost and _callee(chain[-1][0]) != "input"):
                return None
            handlers += [handler for node, _ in chain for handler in getattr(node, "handlers", ())]
            if not has_exited:
                if not (ending := _ending(chain)):
                    return None
                has_exited = ending == "exits"
            frame = frame.f_back
        return None if frame is innermost else handlers


def _asking(prompt: object) -> str:
    streams.prompt[:] = [text := str(prompt)]
    try:
        return _input(text)
    finally:
        streams.prompt.clear()


def _without_a_terminal(getpass: Any) -> None:
    getpass.getpass = lambda prompt="Password: ", stream=None, **_: _asking(prompt)


def _enclosing(node: Any, line: int) -> list[tuple[Any, list[Any]]]:
    """The statements around a line, from the outermost, each with those that follow it."""
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    suites = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
    for suite in (*suites, *(clause.body for clause in clauses)):
        for number, statement in enumerate(suite):
            if statement.lineno <= line <= statement.end_lineno:
                return [(statement, suite[number + 1 :]), *_enclosing(statement, line)]
    return []


def _callee(statement: Any) -> str | None:
    """The function of a statement that is one call."""
    is_simple = isinstance(statement, _ast.Expr | _ast.Assign | _ast.Return | _ast.Raise)
    value = getattr(statement, "value", None) or getattr(statement, "exc", None)
    if not is_simple or not isinstance(value, _ast.Call):
        return None
    return str(getattr(value.func, "id", None) or getattr(value.func, "attr", ""))


def _ending(chain: list[tuple[Any, list[Any]]]) -> str | None:
    """Whether the code exits or returns after the innermost statement. None if it does more."""
    if _callee(chain[-1][0]) is None:
        return None
    is_breaking = False
    for statement, following in reversed(chain):
        if isinstance(statement, _ast.FunctionDef | _ast.Return):
            break
        if isinstance(statement, _ast.For | _ast.While):
            if not is_breaking:
                return None
            is_breaking = False
        for later in () if is_breaking else following:
            if _callee(later) in ("exit", "quit", "_exit", "SystemExit"):
                return "exits"
            if isinstance(later, _ast.Return) and _callee(later) is None:
                return "returns"
            if is_breaking := isinstance(later, _ast.Break):
                break
            if not isinstance(later, _ast.Pass | _ast.FunctionDef | _ast.ClassDef):
                return None
    return "returns"
