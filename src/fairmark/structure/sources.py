"""Picks a submission's source files, decodes them, and parses them within a bound."""

import codecs
import re
import time
from functools import cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from fairmark.course.model import LANGUAGES
from fairmark.files import Files

if TYPE_CHECKING:
    from tree_sitter import Language, Tree

MOST_FILE_BYTES = 512 * 1024
_MOST_BYTES = 2 * 1024 * 1024
# Valid code of the largest size parses ten times faster; only error recovery on garbage gets this far.
_PARSE_SECONDS = 3
_CHUNK_BYTES = 1024

_JAVA_FRAMEWORK = re.compile(r"\b(?:org\.junit|junit\.framework|org\.testng)\.")
_JAVA_TEST = re.compile(r"@[\w.]{0,40}(?:Test|RunWith|Suite|Before)|extends\s+[\w.]{0,40}TestCase\b")
_PYTHON_TEST = re.compile(r"^(?:(?:import|from) +(?:pytest|unittest)\b|def test)", re.MULTILINE)


def source_texts(files: Files, language: str) -> tuple[dict[str, str], set[str]]:
    """The text of each source that is not a test, and the names of those cut short for their size."""
    texts: dict[str, str] = {}
    too_large: set[str] = set()
    room = _MOST_BYTES
    # Smallest first, so that a huge file cannot use up the room of the others.
    for name, data in sorted(files.items(), key=lambda item: (len(item[1]), item[0])):
        if not name.endswith(LANGUAGES[language]) or name.endswith("module-info.java"):
            continue
        fits = len(data) <= min(room, MOST_FILE_BYTES)
        text = decoded(data if fits else data[:4096])
        if not _is_test(PurePosixPath(name), text):
            texts[name] = text
            if fits:
                room -= len(data)
            else:
                too_large.add(name)
    return dict(sorted(texts.items())), too_large


def decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def syntax_tree(source: bytes, language: str) -> "Tree":
    """Parse with tree-sitter. When time runs out, the parser is told that the file ends there."""
    from tree_sitter import Parser

    deadline = time.process_time() + _PARSE_SECONDS

    def read(offset: int, _point: object) -> bytes:
        return source[offset : offset + _CHUNK_BYTES] if time.process_time() < deadline else b""

    return Parser(grammar(language)).parse(read)


@cache
def grammar(language: str) -> "Language":
    from importlib import import_module

    from tree_sitter import Language

    return Language(import_module(f"tree_sitter_{language}").language())


def _is_test(path: PurePosixPath, text: str) -> bool:
    # A name alone proves nothing: assignments ask for programs called PrintBoardTest.
    if path.suffix == ".java":
        return bool(_JAVA_FRAMEWORK.search(text) and ("Test" in path.stem or _JAVA_TEST.search(text)))
    if path.stem == "conftest" or path.stem.startswith("test_"):
        return True
    named_so = re.search(r"(?:^|_)tests?(?:_|$)|Test", path.stem) or {"test", "tests"} & set(path.parts)
    return bool(named_so and _PYTHON_TEST.search(text))
