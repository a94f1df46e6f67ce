"""Lists the sentences that a catalogue lacks, and the ones that it no longer needs.

python tests/reports/sentences.py
"""

import ast
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import jinja2

PACKAGE = Path(__file__).parents[2] / "src" / "fairmark"
REPORTS = PACKAGE / "reports"


def said_in(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(ast.Name("say") | ast.Attribute(attr="say"), [ast.Constant(str(template)), *_]):
                yield template
            case ast.Call(ast.Name("say") | ast.Attribute(attr="say")):
                raise ValueError(f"{path}:{node.lineno}: say() needs a literal, or it cannot be translated.")


def page_phrases() -> Iterator[str]:
    for path in (REPORTS / "templates").glob("*.html"):
        for call in jinja2.Environment().parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "t":
                yield call.args[0].value


@cache
def all_sentences() -> set[str]:
    return {*page_phrases(), *(sentence for path in PACKAGE.rglob("*.py") for sentence in said_in(path))}


def catalogues() -> dict[str, dict[str, str]]:
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(REPORTS.glob("catalogues/*.json"))}


def main() -> int:
    used = all_sentences()
    problems = [
        f"{locale} {problem}: {json.dumps(sentence, ensure_ascii=False)}"
        for locale, catalogue in catalogues().items()
        for problem, sentences in (("lacks", used - catalogue.keys()), ("unused", catalogue.keys() - used))
        for sentence in sorted(sentences)
    ]
    print("\n".join(problems) or f"Every catalogue holds all {len(used)} sentences.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
