"""Sorts one profile's mutants into caught, left out and surviving."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from fairmark.mutation.exclusions import Exclusion
from fairmark.mutation.model import Mutant, MutantResult


@dataclass(frozen=True)
class Tally:
    caught: list[MutantResult]
    survivors: list[Mutant]
    left_out: dict[Exclusion, list[Mutant]]
    from_cache: int

    @property
    def counted(self) -> int:
        return len(self.caught) + len(self.survivors)

    @property
    def planted(self) -> int:
        return self.counted + sum(map(len, self.left_out.values()))

    def reaches(self, per_cent: Fraction | None) -> bool:
        return per_cent is None or 100 * len(self.caught) >= per_cent * self.counted


def worth_running(mutants: Sequence[Mutant], exclusions: Sequence[Exclusion]) -> list[Mutant]:
    """A file that is left out whole is no part of the assignment. Any other exclusion is put to the test."""
    whole = [exclusion for exclusion in exclusions if exclusion.is_whole_file]
    return [mutant for mutant in mutants if not any(exclusion.covers(mutant) for exclusion in whole)]


def tally(
    mutants: Sequence[Mutant], results: Sequence[MutantResult], exclusions: Sequence[Exclusion]
) -> Tally:
    caught = {result.mutant: result for result in results if result.failure}
    survivors = []
    left_out: dict[Exclusion, list[Mutant]] = {}
    for mutant in mutants:
        if mutant in caught:
            continue
        if exclusion := next((exclusion for exclusion in exclusions if exclusion.covers(mutant)), None):
            left_out.setdefault(exclusion, []).append(mutant)
        else:
            survivors.append(mutant)
    return Tally(list(caught.values()), survivors, left_out, sum(result.from_cache for result in results))
