"""Finds the encoding of a text sheet, so that it can be read and written back the same way."""

import codecs
import re
from pathlib import Path

from fairmark.errors import CourseError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
# What Excel means by CSV, Macintosh CSV and MS-DOS CSV in western locales. The first wins a tie.
_LEGACY = ("cp1252", "mac_roman", "cp850")
_COMMON = frozenset("áàâãäåæçéèêëíìîïñóòôõöøúùûüßšžœ¿¡ºª·€£°«»\u00a0")
_WORD_PROCESSOR_PUNCTUATION = re.compile(r"(?<!\w)[“‘]|[”’…](?!\w)|(?<=[a-zA-Z])’|(?<![^\W\d])[–—]")
_CAPITAL_INSIDE_WORD = re.compile(r"(?<=[a-z])[À-ÞŠŽŒ]")
_ANOTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}")
_UTF8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]")


def decode(data: bytes, path: Path) -> tuple[str, str]:
    """The text, with its byte-order mark if it has one, and its encoding."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CourseError(
            f"{path}, line {line}: the encoding is unknown or mixed. Save the sheet as 'CSV UTF-8' or .xlsx."
        ) from None
    if "\0" in text.rstrip("\0"):
        raise CourseError(f"{path} is not a text sheet. Save it as 'CSV UTF-8' or .xlsx.")
    return text.rstrip("\0\x1a"), encoding


def _unmarked(data: bytes) -> str:
    if data[1:200:2].count(0) > len(data[:200]) / 4:
        return "utf-16-le"
    if data[0:200:2].count(0) > len(data[:200]) / 4:
        return "utf-16-be"
    if data.decode("utf-8", "ignore").encode() == data:
        return "utf-8"
    if _ANOTHER_SCRIPT.search(data) or _UTF8_LETTER.search(data):
        return "utf-8"  # It fails there, which is better than names that are silently wrong.
    return min(_LEGACY, key=lambda encoding: _oddities(data.decode(encoding, "replace")))


def _oddities(text: str) -> int:
    text = _WORD_PROCESSOR_PUNCTUATION.sub("", text)
    rare = sum(not letter.isascii() and letter.lower() not in _COMMON for letter in text)
    return rare + len(_CAPITAL_INSIDE_WORD.findall(text))
