"""Knows a mistake in a test that only a submission, and not the reference, has led to."""

import ast
import traceback
from pathlib import Path

from fairmark.model.faults import Fault
from fairmark.model.text import say


def mistake_in_test(error: BaseException, graders: Path) -> Fault | None:
    """`error` was raised outside the sandbox. Only what no value of a student's can explain counts."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(Path(file), line) for file, line in places if Path(file).is_relative_to(graders)]
    if not own:
        return None
    file, line = own[-1]
    if type(error) is not ModuleNotFoundError and (type(error) is not NameError or _binds(file, error.name)):
        return None
    sentence = say(
        "The test itself has a mistake ({file}, line {line}): {error}",
        file=file.relative_to(graders).as_posix(),
        line=line,
        error=f"{type(error).__name__}: {error}",
    )
    return Fault("not_graded", sentence)


def _binds(file: Path, name: str | None) -> bool:
    """Whether the name could have had a value, had the student's code behaved otherwise."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name:
            return True
        if isinstance(node, ast.alias) and (node.asname or node.name.partition(".")[0]) in (name, "*"):
            return True
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and node.name == name:
            return True
    return False
