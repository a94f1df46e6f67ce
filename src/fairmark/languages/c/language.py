"""C's side of the language interface."""

from fairmark.languages.base import Build
from fairmark.languages.c import sources
from fairmark.languages.c.compiler import Compiler, find_compiler
from fairmark.languages.c.config import CTables
from fairmark.languages.c.info import INFO
from fairmark.languages.c.runtime import CRuntime
from fairmark.languages.finding.readings import Reading
from fairmark.languages.programs.language import ProgramLanguage
from fairmark.languages.programs.layout import ProgramBuild, arrange
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.sandbox.backends import Backend


class C(ProgramLanguage):
    info = INFO
    compilers = ("gcc", "clang")

    def toolchain(self, assignment: Assignment) -> str:
        compiler = self._compiler(assignment)
        _ = compiler.watcher
        return compiler.tool.version

    def build(
        self, files: Files, assignment: Assignment, reading: Reading | None = None, *, backend: Backend
    ) -> Build:
        markers = sources.MAKEFILES if self._compiler(assignment).options.make else ()
        return sources.as_on_their_computer(arrange(files, assignment, self.info, reading, *markers))

    def open(self, build: Build, assignment: Assignment, backend: Backend) -> CRuntime:
        assert isinstance(build, ProgramBuild)
        return CRuntime(build, assignment, backend, self._compiler(assignment))

    def _compiler(self, assignment: Assignment) -> Compiler:
        return find_compiler(self.compilers, assignment.extension(CTables).by_language[self.info.name])
