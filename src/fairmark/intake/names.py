"""File names as other systems write them, and the ones that nobody meant to hand in."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache
from pathlib import PurePosixPath

from fairmark.languages import registry
from fairmark.model import cells

_ARCHIVE = re.compile(
    # Browsers and Canvas put their clash suffix inside the extension: work.tar-1.gz, work.tar (1).gz.
    r"(?<=.)\.(zip|tgz|tbz2?|txz|rar|7z|tar|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz|zst))$",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_JUNK = frozenset(
    {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".hg", ".svn", ".gitkeep"}
    | {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".ipynb_checkpoints"}
    | {".idea", ".vscode", ".settings", ".metadata", ".history", ".gradle", ".tox"}
    | {"node_modules", "site-packages", ".fairmark"}
)
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_ENVIRONMENT_PARTS = _ENVIRONMENT_MARKS | {"bin", "etc", "include", "lib", "lib64", "scripts", "share"}
_LANGUAGES = registry.built_in().values()
_SOURCES = tuple(each for language in _LANGUAGES for each in language.suffixes + language.header_suffixes)
_WORK = _SOURCES + tuple(each for language in _LANGUAGES for each in language.other_suffixes)
_COMPILED = tuple(each for language in _LANGUAGES for each in language.compiled_suffixes)
# What gets saved under a source file's name: documents, a web page, a notebook, a console, Git LFS's pointer.
_OTHER_FORMAT = re.compile(
    rb"""%PDF-|\{\\rtf|PK\x03\x04|\s*(?i:<!doctype|<html)|\{\s*"(?:cells|metadata|nbformat)"|Python 3\.\d"""
    rb"|version https://git-lfs"
)


def repaired(name: str, legacy_encoding: str = "cp1252") -> str:
    """Composed Unicode with forward slashes. Bytes that were not UTF-8 arrive as surrogates."""
    if not name.isascii():
        raw = name.encode("utf-8", "surrogateescape")
        try:
            name = raw.decode("utf-8")
        except UnicodeDecodeError:
            name = raw.decode(legacy_encoding, "replace")
    return _CONTROL.sub("_", unicodedata.normalize("NFC", name)).replace("\\", "/")


def parts_of(path: str) -> list[str]:
    return [part for part in path.split("/") if part not in ("", ".")]


def escapes(path: str) -> bool:
    return path.startswith("/") or bool(re.match(r"[A-Za-z]:", path)) or ".." in path.split("/")


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def is_disguised_archive(name: str, data: bytes) -> bool:
    """Such as an exported .jar, or a zip that lost its extension. Office documents are zips too."""
    packed = data.startswith((b"PK\x03\x04", b"\x1f\x8b", b"Rar!", b"7z\xbc\xaf"))
    return packed and not name.lower().endswith((".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages"))


def without_archive_extension(name: str) -> str:
    return _ARCHIVE.sub("", name)


def is_source(name: str, expected: Collection[str] = ()) -> bool:
    """`expected` are the reference's paths."""
    return name.lower().endswith(_SOURCES + _declared_suffixes(tuple(expected)))


@cache
def _declared_suffixes(expected: tuple[str, ...]) -> tuple[str, ...]:
    """A reference in none of the built-in languages shows how the work's files end."""
    suffixes = {PurePosixPath(path).suffix.lower() for path in expected}
    return tuple(suffixes - {"", ".txt", ".md"}) if suffixes.isdisjoint(_SOURCES) else ()


def is_misnamed_source(name: str, data: bytes) -> bool:
    is_a_notebook = name.lower().endswith(cells.SUFFIX) and data.lstrip().startswith(b"{")
    return is_source(name) and not is_a_notebook and bool(_OTHER_FORMAT.match(data))


def is_compiled(name: str) -> bool:
    return name.lower().endswith(_COMPILED)


def is_junk(name: str) -> bool:
    return name.lower() in _JUNK or name.startswith("._")


def environment_parts(names: Collection[str]) -> set[str]:
    """The names in one folder that belong to a virtual environment, which may share it with the code."""
    if _ENVIRONMENT_MARKS.isdisjoint(names):
        return set()
    return {name for name in names if name.lower() in _ENVIRONMENT_PARTS}


def last_part(path: str) -> str:
    return path.rpartition("/")[2]


def may_be_work(name: str, expected: Collection[str] = ()) -> bool:
    """Wider than a source file: one that an editor gave a further .txt may be the work too."""
    return name.lower().removesuffix(".txt").endswith(_WORK + _declared_suffixes(tuple(expected)))


def may_hold_work(name: str, expected: Collection[str]) -> bool:
    return may_be_work(name, expected) or is_archive(name)
