"""Turns the bytes of a file that a person saved into text."""

import math
from typing import NamedTuple

# The last three are what Excel means by CSV, Macintosh CSV and MS-DOS CSV in western locales.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "mac_roman", "cp850"]


class Decoded(NamedTuple):
    # Without a byte order mark.
    text: str
    # Writes the text back as it came, with the mark if there was one.
    encoding: str


def decode(data: bytes) -> Decoded:
    """Any bytes give some text."""
    from charset_normalizer import from_bytes

    # Names and code are in no language: guessing one only turns Windows-1252 into the rarer two.
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, language_threshold=1, preemptive_behaviour=False
    )
    # The library ranks by how much a reading looks like prose, which a chess board in UTF-8 does not.
    found = max(matches, key=lambda match: match.encoding == "utf_8" and "\0" not in str(match).rstrip("\0"))
    return Decoded(str(found), "utf_8_sig" if found.bom and found.encoding == "utf_8" else found.encoding)


def source_text(data: bytes) -> str:
    """As its author saw it, with one kind of line end."""
    return decode(data).text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
