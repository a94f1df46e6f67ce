"""Takes one hand-in from its files to its record, through the cache."""

from dataclasses import dataclass, replace

from fairmark.checks.model import Plan
from fairmark.course.model import Assignment
from fairmark.errors import InternalError, MachineError
from fairmark.files import fingerprint
from fairmark.grading import cache
from fairmark.grading.cached_findings import CachedFindings
from fairmark.grading.judges import Judges
from fairmark.intake.model import Handin
from fairmark.languages.locating import readings
from fairmark.results import SubmissionResult
from fairmark.scoring.totals import Scorer
from fairmark.text import say


@dataclass(frozen=True)
class Marked:
    result: SubmissionResult
    from_cache: bool = False
    # For the instructor: why it was not graded.
    problem: str = ""


class Marker:
    def __init__(
        self,
        assignment: Assignment,
        plan: Plan,
        scorer: Scorer,
        judges: Judges,
        store: cache.Cache,
        grader: str = "",
        cores: int = 1,
    ) -> None:
        self._assignment = assignment
        self._scorer = scorer
        self._findings = CachedFindings(plan, judges, store, grader, cores)

    def mark(self, handin: Handin) -> Marked:
        contents = handin.load()
        if contents.problem:
            result = self._scorer.unscored(handin, "not_graded", (*contents.notes, contents.problem))
            return Marked(result, problem=str(contents.problem))
        reading = next(iter(readings(contents.files, self._assignment)), None)
        language = reading.language if reading else None
        content = fingerprint(contents.files)
        try:
            findings, from_cache = self._findings.of(contents.files, reading)
        except MachineError as error:
            # A traceback of ours may hold a hidden check's values.
            why = "fairmark itself failed." if isinstance(error, InternalError) else error
            notes = (*contents.notes, say("This could not be graded: {why}", why=why))
            return Marked(self._scorer.unscored(handin, "not_graded", notes, language), problem=str(error))
        result = replace(self._scorer.score(handin, findings, contents.notes), fingerprint=content[:16])
        problem = next((check.message for check in result.checks if check.status == "not_graded"), "")
        return Marked(result, from_cache, problem)
