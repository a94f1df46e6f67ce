"""Tells a test that needs a name from one that only asks whether it is there."""

import ast
import itertools
import linecache
import opcode
import sys
from functools import cache
from pathlib import Path
from types import FrameType

_OURS = str(Path(__file__).parent)
# Every file of the instructor's has this global.
BRIDGE = "@bridge"
_PATCHERS = ("unittest.mock", "_pytest.monkeypatch")
# Python 3.12 made LOAD_METHOD a bit of the argument of LOAD_ATTR.
_LOAD_METHOD, _METHOD_BIT = (
    (opcode.opmap["LOAD_ATTR"], 1) if sys.version_info >= (3, 12) else (opcode.opmap["LOAD_METHOD"], 0)
)
_GENTLE_ERRORS = {"ImportError", "ModuleNotFoundError"}


def caller() -> FrameType:
    """The nearest frame that is neither the boundary's nor the import system's."""
    frame = sys._getframe(1)
    while frame.f_back and (
        frame.f_code.co_filename.startswith((_OURS, "<frozen importlib"))
        or frame.f_globals.get("__name__") == "importlib"
    ):
        frame = frame.f_back
    return frame


def spells_out(frame: FrameType, name: str) -> bool:
    """Whether a test asks for this special name itself, rather than Python or a library on its behalf."""
    if BRIDGE not in frame.f_globals:
        return False
    code = frame.f_code
    return name in code.co_names or name in code.co_consts or (name == "__dict__" and "vars" in code.co_names)


def is_named_by_the_test(error: type) -> bool:
    """Whether the instructor's code that is running names this exception, or holds it, as a parameter say."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if BRIDGE in frame.f_globals:
            names = frame.f_code.co_names
            held = [*frame.f_locals.values(), *map(frame.f_globals.get, names)]
            rows = (value if type(value) is tuple else (value,) for value in held)
            if error.__name__ in names or any(item is error for row in rows for item in row):
                return True
            # `except Exception` catches no exit, so any mention will do, such as one in a helper.
            if not issubclass(error, Exception) and error.__name__ in _words_of(frame.f_code.co_filename):
                return True
        frame = frame.f_back
    return False


@cache
def _words_of(path: str) -> set[str]:
    tree = ast.parse("".join(linecache.getlines(path)))
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def calls_at_once(frame: FrameType, name: str) -> bool:
    """Whether a test is at `x.name(...)`, so that nothing but that call will see the member."""
    code, at = frame.f_code.co_code, frame.f_lasti
    if code[at] != _LOAD_METHOD or code[at + 1] & _METHOD_BIT != _METHOD_BIT or BRIDGE not in frame.f_globals:
        return False
    return code[at - 2] != opcode.EXTENDED_ARG and frame.f_code.co_names[code[at + 1] >> _METHOD_BIT] == name


def is_patcher(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in _PATCHERS


def only_asks(graders: Path) -> bool:
    """True for `hasattr`, `getattr` with a default, an import with a fallback, and a library's probing."""
    frame = caller()
    if not frame.f_code.co_filename.startswith(str(graders)):
        return True
    line, last_line, column, last_column = next(
        itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None)
    )
    return (line, last_line, column, last_column) in _questions(frame.f_code.co_filename)


@cache
def _questions(path: str) -> set[tuple[int, int | None, int, int | None]]:
    found: list[ast.stmt | ast.expr] = []
    for node in ast.walk(ast.parse("".join(linecache.getlines(path)))):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            if node.func.id == "hasattr" or (node.func.id == "getattr" and len(node.args) == 3):
                found.append(node)
        elif isinstance(node, ast.Try) and any(map(_is_fallback, node.handlers)):
            found += [step for step in node.body if isinstance(step, ast.Import | ast.ImportFrom)]
    return {(node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) for node in found}


def _is_fallback(handler: ast.ExceptHandler) -> bool:
    """It tries another import or binds the name to something else, rather than give up or carry on."""
    caught = {node.id for node in ast.walk(handler.type or handler) if isinstance(node, ast.Name)}
    steps = [node for step in handler.body for node in ast.walk(step)]
    rebinds = any(isinstance(node, ast.Import | ast.ImportFrom | ast.Assign) for node in steps)
    return bool(caught & _GENTLE_ERRORS) and rebinds and not any(isinstance(n, ast.Raise) for n in steps)


def importing_files(graders: Path) -> set[str]:
    """The instructor's files whose top level is running now."""
    files = set()
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if frame.f_code.co_name == "<module>" and frame.f_code.co_filename.startswith(str(graders)):
            files.add(frame.f_code.co_filename)
        frame = frame.f_back
    return files
