"""Parses a Python file around its syntax errors, leaving out as little as will do."""

import ast
import re
import warnings

from fairmark.languages.declarations import Damage

# Each error costs a few parses of the whole file.
_MOST_ERRORS = 20
_DEF = re.compile(r"([ \t]*)(?:async +)?def +(\w+)")
_CLASS = re.compile(r"[ \t]*class\b")


def parsed(text: str) -> tuple[ast.Module, dict[int, Damage]]:
    """The tree, and the damaged functions by their lines. Raises the first error if one cannot be passed."""
    lines = text.split("\n")
    damaged: dict[int, Damage] = {}
    first_error = None
    for _ in range(_MOST_ERRORS):
        try:
            return _parse(lines), damaged
        except SyntaxError as error:
            first_error = first_error or error
            at = min(error.lineno or 1, len(lines)) - 1
        start = _function_around(lines, at, damaged)
        if start is not None:
            damaged[start + 1] = Damage(at + 1, _replace_body(lines, start))
        elif not _drop_statement(lines, at):
            break
    assert first_error
    raise first_error


def _parse(lines: list[str]) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse("\n".join(lines))


def _parses(lines: list[str]) -> ast.Module | None:
    try:
        return _parse(lines)
    except SyntaxError:
        return None


def _indent(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#", ")")


def _block_end(lines: list[str], start: int) -> int:
    later = (n for n in range(start + 1, len(lines)) if _is_code(lines[n]))
    return next((n for n in later if _indent(lines[n]) <= _indent(lines[start])), len(lines))


def _function_around(lines: list[str], at: int, damaged: dict[int, Damage]) -> int | None:
    """The outermost function that holds the line, or whose missing body the line is blamed for."""
    start = 0
    while start <= at:
        if _DEF.match(lines[start]):
            end = _block_end(lines, start)
            is_empty = lines[start].rstrip().endswith(":") and not any(map(_is_code, lines[start + 1 : end]))
            if start + 1 not in damaged and (at < end or (at == end and is_empty)):
                return start
            start = end
        else:
            start += 1
    return None


def _replace_body(lines: list[str], start: int) -> bool:
    """Keep the header and the docstring if they parse. Says whether the header was lost."""
    end = _block_end(lines, start)
    header = _DEF.match(lines[start])
    assert header
    margin, name = header.groups()
    own = [lines[start].lstrip(), *lines[start + 1 : end]]
    closed = next((n + 1 for n in range(min(len(own), 30)) if _parses([*own[: n + 1], " 0"])), None)
    head = own[:closed] if closed else [f"def {name}(self, *args):"]
    has_docstring = any(line.lstrip().startswith(('"', "'")) for line in _first_code(own[len(head) :]))
    signature = ast.unparse(_parse([*head, " 0"])).rpartition("\n")[0]
    body = "'Documented.'" if has_docstring else "..."
    lines[start:end] = [f"{margin}{signature} {body}"] + [""] * (end - start - 1)
    return closed is None


def _first_code(lines: list[str]) -> list[str]:
    return [line for line in lines if _is_code(line)][:1]


def _drop_statement(lines: list[str], at: int) -> bool:
    """Leave out a statement of the program's own, unless it may declare something."""
    start = next((n for n in range(at, -1, -1) if _is_code(lines[n]) and not _indent(lines[n])), None)
    if start is None:
        return False
    end = _block_end(lines, start)
    if at >= end or any(_DEF.match(line) or _CLASS.match(line) for line in lines[start:end]):
        return False
    lines[start:end] = [""] * (end - start)
    return True
