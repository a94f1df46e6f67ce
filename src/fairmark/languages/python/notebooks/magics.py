"""Turns a cell's text into plain Python. No line moves, and what is skipped stays as a comment."""

import ast
import re
import warnings

# Their cells hold Python that is run, or saved as a module.
_OF_PYTHON = re.compile(r"%%(?:time|capture|prun|python3?)\b|%%(?:write)?file\b.*\.py\W*$")
_ONE_LINE = r"(?:\\\n|[^\n])*"
_OF_IPYTHON = re.compile(
    rf"""(?P<indent>[ \t]*)(?:
        (?P<assigned>\w[\w., ]*=[ ]*)?%time[ \t]+(?P<timed>[^\n]*)
        | %%(?:write)?file[ ]+(?P<written>\w+)\.py[ ]*$
        | from[ ]+IPython(?:\.core)?\.display[ ]+import[ ]+
            (?P<shown>\w[\w, ]*|\*|\([\w,\s]*\))[ ]*(?:\#[^\n]*)?$
        | (?:import[ ]+IPython\.|from[ ]+IPython[ ]+import[ ]+(?=(?P<bare>d)))
            display(?:[ ]+as[ ]+(?P<alias>\w+))?[ ]*$
        | (?:[%!?] | [\w., ]+=[ ]*[%!] | get_ipython\(\)\.[^\n]*\)$
            | (?:pip3?|conda)[ ]+(?:install|list|show)\b
            | from[ ]+google\.colab[ ]+import[ ]+drive$ | drive\.mount\(["']/content[^\n]*\)$){_ONE_LINE}
        | (?:ls|pwd|(?:cd|ls)[ ]+[\w./~]+)[ ]*$
        | [\w.*]+\?\??[ ]*$
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    r'''\#[^\n]* | ("""|\'\'\')(?:\\.|.)*?(?:\1|\Z) | (["'])(?:\\.|[^\n])*?(?:\2|$) | \\\n | [][(){}\n]''',
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DRAWING = "Audio HTML IFrame Image JSON Latex Markdown Math SVG Video YouTubeVideo clear_output"
# It takes any arguments. What IPython would draw is nothing here.
_NOTHING = '"".format'
_SPACE = '__import__("types").SimpleNamespace'
# One event loop serves all the cells, as in Jupyter.
AWAIT = "_event_loop.run_until_complete(anext("
LOOP = '_event_loop = __import__("asyncio").new_event_loop()'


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
    return _awaiting("".join(pieces))


def _awaiting(cell: str) -> str:
    """Outside a function, only a generator expression may await."""
    try:
        with warnings.catch_warnings(action="ignore"):
            waiting: list[ast.AST] = [ast.parse(cell)] if "await" in cell else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return cell
    found = []
    for node in waiting:
        if isinstance(node, ast.Await):
            found += [(node.lineno, node.col_offset, AWAIT)]
            found += [(node.end_lineno or 0, node.end_col_offset or 0, ' for _ in "1"))')]
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            waiting += ast.iter_child_nodes(node)
    lines = cell.encode(errors="replace").split(b"\n")
    for line, column, text in sorted(found, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + text.encode() + lines[line - 1][column:]
    return b"\n".join(lines).decode()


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
    code = _stand_in(special) or (indent and "pass")
    return f"{indent}{code}{'  ' * bool(code)}{_commented(special[0].lstrip())}"


def _stand_in(special: re.Match[str]) -> str:
    if special["timed"]:
        return f"{special['assigned'] or ''}{special['timed']}"
    if special["written"]:
        # The cell's code becomes part of this module, where a later import must find it.
        return f'__import__("sys").modules.setdefault("{special["written"]}", __import__(__name__))'
    if special["shown"]:
        listed = _DRAWING.split() if special["shown"] == "*" else special["shown"].strip("()").split(",")
        names = [item.split()[-1] for item in listed if item.strip() not in ("", "display")]
        return " = ".join([*names, _NOTHING]) if names else ""
    if not special[0].lstrip().startswith(("import IPython", "from IPython")):
        return ""
    module = f"{_SPACE}(display=print, **dict.fromkeys({_DRAWING.split()}, {_NOTHING}))"
    name = special["alias"] or (special["bare"] and "display")
    return f"{name} = {module}" if name else f"IPython = {_SPACE}(display={module})"


def _commented(text: str) -> str:
    return "\n".join(line and f"# {line}" for line in text.split("\n"))
