"""Blanks what no declaration depends on, so that syntax which the grammar lacks does not hide a class."""

import re

_TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?(?:\*/|\Z)
    | \"\"\"(?:\\.|[^\\])*?(?:\"\"\"|\\?\Z) | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'?
    | (?P<header> \b(?:class|interface|enum|record)\s+(?!instanceof\b)[\w$] ) | [\w$]+ | [{}();]""",
    re.DOTALL | re.VERBOSE,
)
_MODULE_IMPORT = re.compile(r"\bimport\s+module\s+[\w.]+\s*;")


def without_bodies(text: str) -> str:
    """The same lines, with no module imports, and nothing between any braces but those of a named type."""
    text = _MODULE_IMPORT.sub(lambda found: _blank(found[0]), text)
    kept: list[str] = []
    copied = body_depth = brackets = 0
    in_header = False
    for token in _TOKEN.finditer(text):
        word = token[0]
        if body_depth:
            body_depth += (word == "{") - (word == "}")
            if not body_depth:
                kept.append(_blank(text[copied : token.start()]))
                copied = token.start()
        elif word == "{" and (brackets or not in_header):
            kept.append(text[copied : token.end()])
            copied, body_depth = token.end(), 1
        elif word in ("(", ")"):
            brackets += 1 if word == "(" else -1
        elif word in ("{", "}", ";"):
            in_header = False
        elif token["header"]:
            in_header = True
    return "".join(kept) + text[copied:]


def _blank(text: str) -> str:
    return "\n" * text.count("\n")
