"""Sentences for students, kept translatable, and untrusted bytes turned into safe text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

# JSON cannot hold a byte that is not UTF-8, so byte B travels as this private-use code point plus B.
BAD_BYTE_BASE = 0x10FF00
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Text:
    """A sentence whose English template is its key in the message catalogues."""

    template: str
    values: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.template.format_map(self.values)


def say(template: str, /, **values: object) -> Text:
    """Build a sentence. The template must be a literal, so that the catalogues can be checked."""
    return Text(template, {name: storable(str(value)) for name, value in sorted(values.items())})


def in_english(sentences: Iterable[Text]) -> str:
    return " ".join(map(str, sentences))


def storable(text: str) -> str:
    """Replace lone surrogates, which no UTF-8 file can hold."""
    return text if text.isascii() else _SURROGATE.sub(_stand_in, text)


def from_bytes(data: bytes) -> str:
    """Decode UTF-8 and keep every bad byte recognisable."""
    return storable(data.decode("utf-8", "surrogateescape"))


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _stand_in(match: re.Match[str]) -> str:
    point = ord(match[0])
    return chr(BAD_BYTE_BASE + point - 0xDC00) if 0xDC80 <= point <= 0xDCFF else "\ufffd"
