"""A mutant, and what became of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mutant:
    """One small bug, as the lines that it changes."""

    # As in reference/NAME, so a stage's own file starts with stages/STAGE/.
    file: str
    line: int
    # Such as Board.hit; empty at the top level of the file.
    function: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    # Which it is among the mutants that make the same change in one function.
    twin: int = 0

    @property
    def identity(self) -> tuple[object, ...]:
        """It stays the same when lines move."""
        return self.file, self.function, self.before, self.after, self.twin

    def planted_in(self, source: str) -> str:
        lines = source.split("\n")
        lines[self.line - 1 : self.line - 1 + len(self.before)] = self.after
        return "\n".join(lines)


@dataclass(frozen=True)
class MutantResult:
    mutant: Mutant
    # The status of the first check that it failed; None if it survived.
    failure: str | None = None
    from_cache: bool = False
