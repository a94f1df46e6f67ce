"""File names for students' pages, safe on every disk whatever an id holds."""

import hashlib
import re
import unicodedata

_FORBIDDEN = frozenset('<>:"/\\|?*')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
_LONGEST_BYTES = 200


def page_name(id: str) -> str:
    """ID.html for an ordinary id. Use `PageNames` for a class, where two ids may differ only in case."""
    ordinary = (
        id[:1] not in ("", ".")
        and all(map(_allowed, id))
        and len(id.encode()) <= _LONGEST_BYTES
        and not _WINDOWS_DEVICE.match(id)
    )
    return f"{id}.html" if ordinary else _marked_name(id)


class PageNames:
    """Gives each student of a class, taken in the order of results.json, a name of their own."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, id: str) -> str:
        name = page_name(id)
        while folded(name) in self._taken:
            id += "~"
            name = _marked_name(id)
        self._taken.add(folded(name))
        return name


def folded(name: str) -> str:
    """What a disk that ignores case and Unicode composition takes the name for."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())


def _allowed(character: str) -> bool:
    return character.isprintable() and character not in _FORBIDDEN


def _marked_name(id: str) -> str:
    stem = "".join(c if _allowed(c) and c != "." else "_" for c in id.rstrip("~")[:40])
    digest = hashlib.sha256(id.encode("utf-8", "surrogatepass")).hexdigest()
    return f"{stem}~{digest[:12]}.html"
