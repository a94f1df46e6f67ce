"""Takes one hand-in from its files to its record, through the cache."""

from dataclasses import dataclass, replace

from fairmark.checks.model import Findings, Job, Plan
from fairmark.course.model import Assignment
from fairmark.errors import InternalError, MachineError
from fairmark.files import Files, fingerprint
from fairmark.grading import cache
from fairmark.grading.judges import Judges
from fairmark.intake.model import Handin
from fairmark.languages import registry
from fairmark.results import SubmissionResult
from fairmark.scoring.totals import Scorer
from fairmark.text import say


@dataclass(frozen=True)
class _Entry:
    orders: frozenset[str]
    findings: Findings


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
        self._judges = judges
        self._store = store
        self._grader = grader + plan.outside
        self._job = Job({}, plan.orders, plan.import_allowances, cores=cores)
        self._orders = frozenset(map(cache.signature, plan.orders if store.enabled else ()))

    def mark(self, handin: Handin) -> Marked:
        contents = handin.load()
        if contents.problem:
            result = self._scorer.unscored(handin, "not_graded", (*contents.notes, contents.problem))
            return Marked(result, problem=str(contents.problem))
        language, _ = registry.detect(contents.files, self._assignment)
        content = fingerprint(contents.files)
        try:
            findings, from_cache = self._findings(contents.files, content, language)
        except MachineError as error:
            # A traceback of ours may hold a hidden check's values.
            why = "fairmark itself failed." if isinstance(error, InternalError) else error
            notes = (*contents.notes, say("This could not be graded: {why}", why=why))
            return Marked(self._scorer.unscored(handin, "not_graded", notes, language), problem=str(error))
        result = replace(self._scorer.score(handin, findings, contents.notes), fingerprint=content[:16])
        problem = next((check.message for check in result.checks if check.status == "not_graded"), "")
        return Marked(result, from_cache, problem)

    def _findings(self, files: Files, content: str, language: str | None) -> tuple[Findings, bool]:
        key = ""
        if self._store.enabled:
            toolchain = self._judges.toolchain(language) if language else ""
            key = cache.digest(content, self._grader, toolchain, self._judges.sandbox)
        entry = self._store.get(key, _Entry)
        # A superset serves too, so that voiding a check runs nothing again.
        if entry and self._orders <= entry.orders:
            return entry.findings, True
        findings = self._judges.examine(replace(self._job, files=dict(files)))
        if all(outcome.status != "not_graded" for outcome in findings.outcomes.values()):
            self._store.put(key, _Entry(self._orders, findings))
        return findings, False
