"""The Pythons that a judge keeps started, one for each set of libraries that its submissions import."""

import os
import sys
from typing import TYPE_CHECKING

from fairmark.sandbox.backends import Backend
from fairmark.sandbox.view import library_folders

if TYPE_CHECKING:
    from fairmark.sandbox.template import Template

# One with pandas takes about 100 MB, and one with standard modules about 10.
_MOST_WITH_PACKAGES, _MOST_WITHOUT = 3, 6

_Key = tuple[Backend, tuple[str, ...]]


class Templates:
    """A submission gets a template only if it would have imported all that the template has."""

    def __init__(self, resident: tuple[str, ...]) -> None:
        self._resident = resident
        self._owner = os.getpid()
        self._wanted: set[_Key] = set()
        # The latest last.
        self._kept: dict[_Key, Template] = {}

    def start(self, backend: Backend, libraries: tuple[str, ...]) -> None:
        """Before the judge forks. Standard modules are shared once a second submission wants them."""
        if os.getpid() != self._owner:
            return
        if _has_packages(libraries) or (backend, libraries) in self._wanted:
            self._keep(backend, libraries)
        elif self._wanted:
            self._keep(backend, ())
        self._wanted.add((backend, libraries))

    def find(self, backend: Backend, libraries: tuple[str, ...]) -> "Template | None":
        return self._kept.get((backend, libraries)) or self._kept.get((backend, ()))

    def close(self) -> None:
        while self._kept and os.getpid() == self._owner:
            self._kept.popitem()[1].close()

    def _keep(self, backend: Backend, libraries: tuple[str, ...]) -> None:
        preparation = {"shared": list(libraries), "libraries": library_folders()}
        key, is_large = (backend, libraries), _has_packages(libraries)
        if template := self._kept.pop(key, None) or backend.template(self._resident, preparation):
            self._kept[key] = template
        alike = [key for key in self._kept if _has_packages(key[1]) == is_large]
        if len(alike) > (_MOST_WITH_PACKAGES if is_large else _MOST_WITHOUT):
            self._kept.pop(alike[0]).close()


def _has_packages(libraries: tuple[str, ...]) -> bool:
    return any(name.partition(".")[0] not in sys.stdlib_module_names for name in libraries)
