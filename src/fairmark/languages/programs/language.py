"""What the languages that run only as whole programs share."""

from abc import abstractmethod
from pathlib import Path

from fairmark.languages.base import Build, Language
from fairmark.languages.programs.host import RESIDENT
from fairmark.languages.programs.runtime import ProgramRuntime
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.sandbox.backends import NONE, Backend
from fairmark.sandbox.base import compiled


class ProgramLanguage(Language):
    def __init__(self) -> None:
        for module in RESIDENT:
            compiled(module)

    def modules(self, reference: Files) -> tuple[str, ...]:
        return ()

    @abstractmethod
    def open(self, build: Build, assignment: Assignment, backend: Backend) -> ProgramRuntime: ...

    def play_command(self, build: Build, assignment: Assignment, folder: Path) -> list[str]:
        with self.open(build, assignment, Backend(NONE)) as runtime:
            return runtime.play_command(folder)
