"""Imports the instructor's files from code that the judge compiled once, and writes nothing beside them."""

import contextlib
import sys
from collections.abc import Iterator, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from fairmark.boundary.surroundings.needs import needs_of
from fairmark.kinds.pytest import assertions, rewriting
from fairmark.kinds.pytest.compiling import compiled_tests
from fairmark.kinds.pytest.finding import python_files


class GraderImporter(MetaPathFinder):
    def __init__(self, graders: Path) -> None:
        self._graders = graders
        self.names = {part.removesuffix(".py") for path in python_files(graders) for part in path.parts}
        self._loaded: dict[str, str] = {}
        sources = {str(path): path.read_bytes() for path in python_files(graders)}
        settings = graders / "pytest.ini"
        self.text = b"\n".join([*sources.values(), settings.read_bytes() if settings.is_file() else b""])
        self.needs = needs_of(self.text)
        self.code = compiled_tests(graders, sources)

    def install(self) -> None:
        sys.path.insert(0, str(self._graders))
        sys.meta_path.insert(0, self)

    @contextlib.contextmanager
    def anew(self) -> Iterator[None]:
        """Whatever is imported meanwhile runs again, except a conftest.py. The rest stays as it was."""
        names = [name for name, file in self._loaded.items() if not file.endswith("conftest.py")]
        before = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        try:
            yield
        finally:
            for name, module in before.items():
                sys.modules.setdefault(name, module)

    def modules(self) -> list[ModuleType]:
        return [sys.modules[name] for name in self._loaded if name in sys.modules]

    @contextlib.contextmanager
    def forgetting(self) -> Iterator[None]:
        """A helper that a test imports as it runs is imported anew by the next."""
        before = {name for name in self._loaded if name in sys.modules}
        try:
            yield
        finally:
            for name in self._loaded.keys() - before:
                sys.modules.pop(name, None)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.rpartition(".")[2] in self.names else None
        if spec is None or spec.origin not in self.code:
            return None
        self._loaded[name] = spec.origin
        spec.loader = _Loader(name, spec.origin, self.code[spec.origin])
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, code: CodeType) -> None:
        super().__init__(name, path)
        self._code = code

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(rewriting.GLOBALS, **{assertions.FAILURE: assertions.failure})
        exec(self._code, vars(module))
