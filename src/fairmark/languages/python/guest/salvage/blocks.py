"""Divides source that does not compile into statements, by its strings, brackets and indentation alone."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""\#[^\n]* | \\\n | [][(){}\n]
      | "{3}(?:[^"\\]|\\.|"(?!""))*+(?:"{3})? | '{3}(?:[^'\\]|\\.|'(?!''))*+(?:'{3})?
      | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?""",
    re.VERBOSE | re.DOTALL,
)
_INDENT = re.compile(r"[ \t\f]*")
_DEFINITION = re.compile(r"[ \t]*(?:async +)?(?:def|class)\b")
_CONTINUATION = re.compile(r"[ \t]*(?:else|elif|except|finally)\b")
_HOLDS_A_HEADER = re.compile(r"\n[ \t]*(?:async +)?(?:def|class) \w+ *[(:]")
_ENDS_UNDER_A_COLON = re.compile(r":[ \t]*\n[ \t]+\w?(?:'''|\"\"\")\Z")


class Line(NamedTuple):
    """A logical line. `number` is that of its first row, counted from 0."""

    number: int
    indent: str
    text: str

    @property
    def depth(self) -> int:
        return len(self.indent.expandtabs())

    @property
    def is_definition(self) -> bool:
        return bool(_DEFINITION.match(self.text))


def logical_lines(source: str) -> list[Line]:
    """`source` ends with a line end. Comments and blank rows are skipped."""
    lines, start, number = [], 0, 0
    while start < len(source):
        end = _end_of_line(source, start)
        text = source[start:end]
        if text.strip()[:1] not in ("", "#"):
            lines.append(Line(number, _indent(source, start), text))
        start, number = end, number + text.count("\n")
    return lines


def without_prose(text: str) -> str:
    """Without strings and comments."""
    return _TOKEN.sub(lambda token: "" if token[0][0] in "#'\"" else token[0], text)


def _indent(source: str, start: int) -> str:
    return source[start : found.end()] if (found := _INDENT.match(source, start)) else ""


def _end_of_line(source: str, start: int) -> int:
    """A bracket or string that is never closed takes only the rows that are indented under it."""
    depth, fallback, own_indent = 0, 0, len(_indent(source, start))
    for token in _TOKEN.finditer(source, start):
        text = token[0]
        if text[:3] in ('"""', "'''"):
            if _is_unclosed(text):
                return source.index("\n", token.start()) + 1
        elif text != "\n":
            depth += (text in "([{") - (text in ")]}")
        elif depth <= 0:
            return token.end()
        elif _DEFINITION.match(source, token.end()):
            return fallback or token.end()
        elif not fallback:
            indent = len(_indent(source, token.end()))
            first = source[token.end() + indent : token.end() + indent + 1]
            fallback = token.end() if indent <= own_indent and (first.isalpha() or first in "@_") else 0
    return fallback or len(source)


def _is_unclosed(string: str) -> bool:
    """What looks like its end may be the start of a later function's docstring."""
    if len(string) < 6 or not string.endswith(string[:3]):
        return True
    return bool(_ENDS_UNDER_A_COLON.search(string) and _HOLDS_A_HEADER.search(string))


def statements(lines: list[Line], depth: int) -> list[list[Line]]:
    """The statements of a module or a class body, each with its decorators and all that is under it."""
    blocks: list[list[Line]] = []
    for line in lines:
        if blocks and _belongs(line, blocks[-1], depth):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _belongs(line: Line, block: list[Line], depth: int) -> bool:
    if _is_decorator(block[-1]):
        return line.is_definition or _is_decorator(line) or line.depth > depth
    if line.depth <= depth:
        return bool(_CONTINUATION.match(line.text))
    if not line.is_definition:
        return True
    # A function that is indented by mistake is no part of the one before it.
    first = header(block)
    body = next((later for later in block if later.number > first.number), line)
    has_a_body = first.is_definition or first.text.partition("#")[0].rstrip().endswith(":")
    return has_a_body and line.depth > first.depth and (line.depth >= body.depth or is_class(first))


def _is_decorator(line: Line) -> bool:
    return line.text.lstrip().startswith("@")


def is_class(line: Line) -> bool:
    return line.text.split()[0] == "class"


def header(block: list[Line]) -> Line:
    return next((line for line in block if not _is_decorator(line)), block[0])
