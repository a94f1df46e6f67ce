"""`verify --mutants` for one assignment, through each of its profiles."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager

from fairmark.course.settings import matches
from fairmark.grading import cache
from fairmark.grading.judges import Judges
from fairmark.grading.recording import require_reference
from fairmark.grading.survey import plan_for
from fairmark.languages import registry
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.spelling import suggestion
from fairmark.mutation.exclusions import Exclusion, load_rules
from fairmark.mutation.model import Mutant
from fairmark.mutation.planting import can_plant_bugs, find_mutants
from fairmark.mutation.running import MutantRunner
from fairmark.mutation.tally import Tally, tally, worth_running
from fairmark.mutation.trials import trials_for

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


class Measurement:
    """Profiles share most checks, so a later one runs little."""

    def __init__(self, assignment: Assignment, files: Sequence[str], use_cache: bool) -> None:
        require_reference(assignment)
        if not can_plant_bugs(assignment):
            title = registry.known(assignment)[assignment.reference_language].title
            raise CourseError(
                f"{assignment.course / 'reference' / assignment.name}: this reference is in {title}, in "
                "which --mutants cannot plant bugs. To try the checks on bugs of your own, put each "
                f"faulty copy in a folder and run: fairmark grade {assignment.name} FOLDER --out DIR"
            )
        self._store = cache.Cache(use_cache)
        self._profiles = assignment.profiles or (None,)
        self._rules = load_rules(assignment)
        self._all = find_mutants(assignment, self._store)
        self._rules.require_matches(self._all)
        self._mutants = _chosen(self._all, files)
        self._runner = MutantRunner(assignment, self._store)
        self._tallies: dict[str | None, Tally] = {}
        self.at_least = None if files else self._rules.at_least

    def take(self, variant: Assignment, judges: Judges, progress: Progress) -> Tally:
        """`variant` is the assignment under one profile."""
        plan = plan_for(variant, judges, self._store)
        trials = trials_for(variant, plan, judges, self._store)
        exclusions = [each for each in self._rules.exclusions if each.applies_to(variant.profile)]
        due = worth_running(self._mutants, exclusions)
        with progress(len(due)) as advance:
            results = self._runner.run(due, trials, plan, judges, advance)
        self._tallies[variant.profile] = tally(self._mutants, results, exclusions)
        return self._tallies[variant.profile]

    def require_exclusions_needed(self) -> None:
        why = (
            "checks catch every mutant that it names, or an earlier entry has them. "
            "Remove it; or, if the point really is free, remove the check that insists on it."
        )
        if complaints := [self._rules.complaint(exclusion, why) for exclusion in self._needless()]:
            raise CourseError("\n".join(complaints))

    def _needless(self) -> Iterator[Exclusion]:
        """An entry is judged only if all that it names was run, under every profile that it is for."""
        not_run = set(self._all) - set(self._mutants)
        for exclusion in self._rules.exclusions:
            tallies = [self._tallies.get(each) for each in self._profiles if exclusion.applies_to(each)]
            unused = all(found and exclusion not in found.left_out for found in tallies)
            if unused and not any(map(exclusion.covers, not_run)):
                yield exclusion


def _chosen(mutants: list[Mutant], files: Sequence[str]) -> list[Mutant]:
    known = {mutant.file for mutant in mutants}
    patterns = [file.replace("\\", "/").removeprefix("./") for file in files]
    for pattern in patterns:
        if not any(matches(pattern, file) for file in known):
            raise CourseError(f"--file {pattern}: no mutant is in such a file. {suggestion(pattern, known)}")
    return [m for m in mutants if not patterns or any(matches(pattern, m.file) for pattern in patterns)]
