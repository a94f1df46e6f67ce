"""A Python host has the tests' libraries."""

from fairmark.languages.capabilities.mirroring import Mirroring
from fairmark.model.files import Files


class PythonMirroring(Mirroring):
    def helper_modules(self, helper: str) -> tuple[str, ...]:
        shared = ("fairmark.languages.wire.library_state",) if helper == "mirror" else ()
        return *shared, f"fairmark.languages.python.guest.{helper}"

    def mentions(self, files: Files, word: bytes) -> bool:
        return any(word in data for path, data in files.items() if path.endswith(".py"))


CAPABILITY = PythonMirroring()
