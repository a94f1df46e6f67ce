"""Turns a cell's text into plain Python. No line moves, and what is skipped stays as a comment."""

import re

# Their cells hold Python that is run, or saved as a module.
_OF_PYTHON = re.compile(r"%%(?:time|capture|prun|python3?)\b|%%(?:write)?file\b.*\.py\W*$")
_ONE_LINE = r"(?:\\\n|[^\n])*"
_OF_IPYTHON = re.compile(
    rf"""(?P<indent>[ \t]*)(?:
        %time[ \t]+(?P<timed>[^\n]*)
        | from[ ]+IPython(?:\.core)?\.display[ ]+import[ ]+(?P<shown>\w[\w, ]*|\*)(?:\#[^\n]*)?$
        | (?:[%!?] | [\w., ]+=[ ]*[%!] | get_ipython\(\)\.[^\n]*\)$ | (?:pip3?|conda)[ ]+install\b){_ONE_LINE}
        | [\w.*]+\?\??[ ]*$
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    r'''\#[^\n]* | ("""|\'\'\')(?:\\.|.)*?(?:\1|\Z) | (["'])(?:\\.|[^\n])*?(?:\2|$) | \\\n | [][(){}\n]''',
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def as_python(cell: str) -> str:
    first = cell.lstrip().partition("\n")[0]
    if first.startswith("%%") and not _OF_PYTHON.match(first):
        return _commented(cell)
    cell, pieces, start = _dedented(cell), [], 0
    while start < len(cell):
        special = _OF_IPYTHON.match(cell, start)
        end = special.end() + 1 if special else _end_of_statement(cell, start)
        pieces.append(f"{_replacement(special)}\n" if special else cell[start:end])
        start = end
    return "".join(pieces)


def _dedented(cell: str) -> str:
    """As IPython does: by the indent of the first line."""
    indent = cell[: len(cell) - len(cell.lstrip())].rpartition("\n")[2]
    return "\n".join(line.removeprefix(indent) for line in cell.split("\n"))


def _end_of_statement(cell: str, start: int) -> int:
    """A `%` or `!=` that starts a line inside brackets or a string is Python's."""
    depth = 0
    for token in _TOKEN.finditer(cell, start):
        if token[0] == "\n" and depth <= 0:
            return token.end()
        depth += (token[0] in "([{") - (token[0] in ")]}")
    return len(cell)


def _replacement(special: re.Match[str]) -> str:
    indent = special["indent"]
    names = [item.split()[-1] for item in (special["shown"] or "").split(",") if item.strip(" *")]
    # What IPython would draw is nothing here.
    drawn = "".join(f"{name} = " for name in names if name != "display")
    code = special["timed"] or (drawn and f'{drawn}lambda *_, **__: ""') or (indent and "pass")
    return f"{indent}{code}{'  ' * bool(code)}{_commented(special[0].lstrip())}"


def _commented(text: str) -> str:
    return "\n".join(line and f"# {line}" for line in text.split("\n"))
