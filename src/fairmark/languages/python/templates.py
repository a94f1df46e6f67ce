"""The Pythons that a judge keeps started, one for each set of libraries that its submissions import."""

import os
from typing import TYPE_CHECKING

from fairmark.sandbox.backends import Backend
from fairmark.sandbox.view import library_folders

if TYPE_CHECKING:
    from fairmark.sandbox.template import Template

# One with pandas takes about 100 MB.
_MOST_KEPT = 3


class Templates:
    """What a template has imported depends on the submission alone, and not on who came before."""

    def __init__(self, resident: tuple[str, ...]) -> None:
        self._resident = resident
        self._owner = os.getpid()
        self._is_first = True
        # The latest last.
        self._kept: dict[tuple[Backend, tuple[str, ...]], Template] = {}

    def start(self, backend: Backend, libraries: tuple[str, ...]) -> None:
        """Before the judge forks. A bare Python is not worth sharing until there is a second submission."""
        is_first, self._is_first = self._is_first, False
        if os.getpid() != self._owner or (is_first and not libraries):
            return
        preparation = {"shared": list(libraries), "libraries": library_folders()}
        key = backend, libraries
        if template := self._kept.pop(key, None) or backend.template(self._resident, preparation):
            self._kept[key] = template
        if len(self._kept) > _MOST_KEPT:
            self._kept.pop(next(iter(self._kept))).close()

    def find(self, backend: Backend, libraries: tuple[str, ...]) -> "Template | None":
        return self._kept.get((backend, libraries))

    def close(self) -> None:
        while self._kept and os.getpid() == self._owner:
            self._kept.popitem()[1].close()
