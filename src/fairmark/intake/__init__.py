"""Turns a download, as it comes, into hand-ins. It trusts nothing in it and never changes it."""

from typing import TYPE_CHECKING

from fairmark.intake.single import single_handin
from fairmark.model.handins import Contents, Download, Handin

if TYPE_CHECKING:
    from fairmark.intake.discovery import find_handins

__all__ = ["Contents", "Download", "Handin", "find_handins", "single_handin"]


def __getattr__(name: str) -> object:
    """The layouts load only for a whole download."""
    if name != "find_handins":
        raise AttributeError(name)
    from fairmark.intake.discovery import find_handins

    return find_handins
