"""A hand-in that holds the work more than once: which copy is likelier, and how that is told."""

import re
from collections.abc import Iterable

from fairmark.text import Text, say

_SET_ASIDE = re.compile(
    r"(?<![a-z])(backups?|bak|old|older|copy|c[oò]pia|antigu[oa]|antic|viejo|vell|draft|borrador|starter|"
    r"template|skeleton|plantilla|tmp|temp)(?![a-z])"
)


def looks_set_aside(root: str) -> int:
    """A count, since a wrapper folder around every copy may have such a name too."""
    return len(_SET_ASIDE.findall(root.lower()))


def note(used: str, others: Iterable[str]) -> Text:
    return say(
        "Your work is there more than once. The copy in {used} was graded, not {others}.",
        used=used or "./",
        others=", ".join(sorted({root or "./" for root in others})[:5]),
    )


def warnings(ids: Iterable[str]) -> list[str]:
    """For the instructor, about the hand-ins that have the note."""
    listed = ", ".join(ids)
    return [f"The work is there more than once, so check which copy was graded: {listed}."] if listed else []


def are_noted(notes: Iterable[Text]) -> bool:
    return any(found.template == _TEMPLATE for found in notes)


_TEMPLATE = note("", ()).template
