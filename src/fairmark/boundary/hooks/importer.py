"""Makes `import model` in a test reach the submission."""

import os
import sys
from collections.abc import Collection, Sequence
from importlib.abc import Loader, MetaPathFinder, PathEntryFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from fairmark.boundary.session import running_session
from fairmark.boundary.surroundings.from_host import EmptyFolder


def never_import_from(scratch: Path) -> None:
    """A test that puts its working folder on `sys.path` must not make the judge run the student's files."""

    def finder(entry: str) -> PathEntryFinder:
        if os.path.isabs(entry) and not Path(os.path.realpath(entry)).is_relative_to(scratch):
            raise ImportError(entry)
        return EmptyFolder()

    sys.path_hooks.insert(0, finder)


class SubmissionImporter(MetaPathFinder, Loader):
    def __init__(self, roots: Collection[str]) -> None:
        self._roots = frozenset(roots)
        self._served: set[str] = set()

    def install(self) -> None:
        # The submission's `calendar` wins over the library's, which keeps serving whoever has it already.
        for name in [name for name in sys.modules if name.partition(".")[0] in self._roots]:
            del sys.modules[name]
        sys.meta_path.insert(0, self)

    def forget(self) -> None:
        """So that an `import` inside a test really loads the module, and fails if that does."""
        for name in self._served:
            sys.modules.pop(name, None)
        self._served.clear()

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] in self._roots else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = running_session().import_module(spec.name, again=spec.name in self._served)
        self._served.add(spec.name)
        return module

    def exec_module(self, module: ModuleType) -> None:
        """The host has run it."""
