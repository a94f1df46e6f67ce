"""What the compiler gives back: classes, and numbered problems for the code that it had to cut out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class CompiledClass:
    # In Base64, as both JVMs want it.
    code: str
    path: str
    uses: list[str]


@dataclass(frozen=True)
class Problem:
    path: str
    line: int
    column: int
    message: str
    # A second file for a class that compiled: it was left out, and nothing is lost.
    spare: bool = False


@dataclass(frozen=True)
class Compiled:
    classes: Mapping[str, CompiledClass] = field(default_factory=dict)
    problems: Mapping[int, Problem] = field(default_factory=dict)
    # The problem that removed each `pkg.Type` or `pkg.Type#member`.
    lost: Mapping[str, int] = field(default_factory=dict)
    # The student's classes that this code was compiled to see as public, whether or not they are.
    made_public: Sequence[str] = ()

    @property
    def next_problem(self) -> int:
        return max(self.problems, default=-1) + 1

    @property
    def class_names(self) -> list[str]:
        """Those that did not compile too."""
        return [*self.classes, *(name for name in self.lost if "#" not in name)]

    def needed_by(self, names: Iterable[str]) -> "Compiled":
        """Only these classes and those that they use, so that no check carries another's hidden code."""
        wanted = list(names)
        for name in wanted:
            if name in self.classes:
                wanted += [used for used in self.classes[name].uses if used not in wanted]
        classes = {name: self.classes[name] for name in wanted if name in self.classes}
        owners = {*wanted, *(name.partition("$")[0] for name in wanted)}
        lost = {name: number for name, number in self.lost.items() if name.partition("#")[0] in owners}
        paths = {compiled.path for compiled in classes.values()}
        problems = {n: p for n, p in self.problems.items() if p.path in paths or n in lost.values()}
        return Compiled(classes, problems, lost, self.made_public)

    def for_host(self) -> dict[str, Any]:
        code = {name: compiled.code for name, compiled in self.classes.items()}
        return {"code": code, "lost": self.lost, "made_public": list(self.made_public)}
