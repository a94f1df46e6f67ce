"""Takes one marked submission through the search and the proofs, or finds that done in the cache."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache as memoised

from fairmark.causes import donors
from fairmark.causes.examples import RecordExamples
from fairmark.causes.leads import leads_of
from fairmark.causes.own_sources import OwnSources, own_sources
from fairmark.causes.proving import Prover
from fairmark.causes.records import Examples, Explanation
from fairmark.causes.regrouping import regrouped
from fairmark.causes.search import Search
from fairmark.decoding import source_text
from fairmark.grading import cache
from fairmark.grading.cached_findings import CachedFindings
from fairmark.grading.candidates import Candidate, candidates
from fairmark.grading.judges import Judges
from fairmark.judge.experiments import ExperimentJob
from fairmark.languages import registry
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.mending import Mending
from fairmark.languages.editing.donation import Donation
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.errors import FairmarkError
from fairmark.model.files import fingerprint
from fairmark.model.handins import Handin
from fairmark.model.marks import Marks
from fairmark.model.results import SubmissionResult
from fairmark.scoring.totals import Scorer


@dataclass(frozen=True)
class _Entry:
    explanation: Explanation
    # A digest of the classmates' statements, if the search came to need them.
    classmates: str | None


def is_worth_a_search(result: SubmissionResult) -> bool:
    """While it is in doubt which copy is the work, so are its lines."""
    is_open = any(cause.kind != "rule" for cause in result.causes)
    return is_open and not result.doubts and bool(result.language and capability(result.language, Mending))


class Explainer:
    """Several threads may use it at once."""

    def __init__(
        self,
        assignment: Assignment,
        plan: Plan,
        judges: Judges,
        store: cache.Cache,
        classmates: Callable[[], Iterable[SubmissionResult]] = tuple,
    ) -> None:
        self._assignment, self._plan, self._judges, self._store = assignment, plan, judges, store
        self._classmates = classmates
        self._scorer = Scorer(assignment, plan)
        self._requests = {request.key: request for request in plan.requests}
        self._grader = cache.grader_digest(assignment) if store.enabled else ""
        self._checks = cache.digest(plan.outside, plan.requests)
        self._ids = {check.key: check.id for check in plan.checks}
        self._recalled: dict[str, tuple[str, str | None]] = {}
        self._lock = threading.RLock()
        self._donations = memoised(self._find_donations)
        self._examples = memoised(self._find_examples)
        # What kept a search from finishing, for the instructor. The marks do not depend on it.
        self.problems: dict[str, str] = {}

    def recalled(self, result: SubmissionResult, handin: Handin) -> SubmissionResult:
        """With what an earlier search found, if any. Its proofs hold whoever the classmates are now."""
        try:
            work = self._work(result, handin) if self._store.enabled else None
        except FairmarkError:
            return result
        if not (work and (entry := self._store.get(self._key_of(result, work), _Entry))):
            return result
        self._recalled[result.id] = result.language or "", entry.classmates
        return regrouped(result, entry.explanation, self._ids)

    def is_settled(self, student: str) -> bool:
        """Whether a new search would find just what was recalled."""
        if student not in self._recalled:
            return False
        language, classmates = self._recalled[student]
        return classmates is None or classmates == self._donations(language)[2]

    def explained(self, result: SubmissionResult, handin: Handin) -> SubmissionResult:
        try:
            work = self._work(result, handin)
            return regrouped(result, self._search(result, work), self._ids) if work else result
        except (FairmarkError, UnicodeError) as error:
            self.problems[result.id] = str(error)
            return result

    def _search(self, result: SubmissionResult, work: Candidate) -> Explanation:
        language, leads, plan = result.language or "", leads_of(result, self._plan), self._plan
        sources = own_sources(result.sources, work.contents.files, self._assignment.provided)
        if not (leads and sources.texts):
            return Explanation()
        with self._lock:
            from_reference, from_classmates, digest = self._donations(language)
            examples = self._examples(language)
        statuses = {
            check.key: scored.status for check, scored in zip(plan.checks, result.checks, strict=True)
        }
        passed = tuple(key for key in self._requests if statuses[key] == "passed")
        search = Search(sources, self._requests, leads, passed, examples, from_reference, from_classmates)
        job = ExperimentJob(
            work.contents.files, plan.requests, plan.import_allowances, search, reading=work.reading
        )
        found = self._judges.examine(job)
        explanation = Prover(result, work, sources, leads, plan, self._scorer, self._judges).explanation(
            found
        )
        self._store.put(
            self._key_of(result, work), _Entry(explanation, digest if found.asked_classmates else None)
        )
        return explanation

    def _key_of(self, result: SubmissionResult, work: Candidate) -> str:
        statuses = [(check.id, check.status) for check in result.checks]
        leads = [lead.checks for lead in leads_of(result, self._plan)]
        return self._key(
            result.language or "", fingerprint(work.contents.files), repr(work.reading), statuses, leads
        )

    def _key(self, language: str, *parts: object) -> str:
        if not self._store.enabled:
            return ""
        machine = self._judges.toolchain(language), self._judges.sandbox
        return cache.digest("causes", self._grader, self._checks, machine, parts)

    def _work(self, result: SubmissionResult, handin: Handin) -> Candidate | None:
        """The copy that was marked."""
        found = [
            one
            for one in candidates(handin, self._assignment)
            if one.reading and one.reading.language == result.language
        ]
        if len(found) == 1:
            return found[0]
        findings = CachedFindings(self._plan, self._judges, self._store, self._grader)
        for one in found:
            scored = self._scorer.score(handin, findings.of(one.contents.files, one.reading)[0], Marks())
            pairs = zip(result.checks, scored.checks, strict=True)
            if scored.sources == result.sources and all(
                a.by_a_person or a.status == b.status for a, b in pairs
            ):
                return one
        return None

    def _reference(self, language: str) -> OwnSources:
        assignment = self._assignment
        files = assignment.reference if assignment.reference_language == language else {}
        texts = {
            path: source_text(data) for path, data in files.items() if registry.is_source(path, assignment)
        }
        return own_sources(texts, files, assignment.provided)

    def _find_donations(self, language: str) -> tuple[tuple[Donation, ...], tuple[Donation, ...], str]:
        mending = capability(language, Mending)
        assert mending
        own = donors.offered_by((text.decode() for text in self._reference(language).texts.values()), mending)
        theirs = donors.from_classmates(donors.right_solutions(self._classmates(), language), own, mending)
        return tuple(own), theirs, cache.digest(theirs)

    def _find_examples(self, language: str) -> Examples:
        if not (sources := self._reference(language)).texts:
            return Examples()
        key, plan = self._key(language, "examples"), self._plan
        if (examples := self._store.get(key, Examples)) is None:
            conduct = RecordExamples(sources, self._requests)
            job = ExperimentJob(self._assignment.reference, plan.requests, plan.import_allowances, conduct)
            self._store.put(key, examples := self._judges.examine(job))
        return examples
