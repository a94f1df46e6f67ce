"""Turns a download, as it comes, into hand-ins. It trusts nothing in it and never changes it."""

from fairmark.intake.discovery import find_handins, single_handin
from fairmark.model.handins import Contents, Download, Handin

__all__ = ["Contents", "Download", "Handin", "find_handins", "single_handin"]
