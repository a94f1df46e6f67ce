"""A host that runs the tests' own language: it has their libraries, and can be patched as they are."""

from typing import Protocol

from fairmark.model.files import Files


class Mirroring(Protocol):
    def helper_modules(self, helper: str) -> tuple[str, ...]:
        """The modules, in the order of loading, of a helper that a host is sent when it first needs it."""

    def mentions(self, files: Files, word: bytes) -> bool:
        """Whether a submission's source holds `word`."""
