"""A submission's findings: from the cache, or else from a judge."""

import functools
from dataclasses import dataclass, replace

from fairmark.grading import cache
from fairmark.grading.judges import Judges
from fairmark.judge import file_use
from fairmark.judge.jobs import GradeJob, Waiting
from fairmark.languages.reading import Reading
from fairmark.model.checks import Findings, Plan
from fairmark.model.files import Files, fingerprint


@dataclass(frozen=True)
class _Entry:
    requests: frozenset[str]
    findings: Findings
    # The files that the tests read for this submission, which they may not have for the reference.
    read: dict[str, str]


class CachedFindings:
    def __init__(
        self, plan: Plan, judges: Judges, store: cache.Cache, grader: str, waiting: Waiting | None = None
    ) -> None:
        self.plan = plan
        self._judges = judges
        self._store = store
        self._grader = cache.digest(grader, plan.outside, plan.import_allowances)
        self._job = GradeJob({}, plan.requests, plan.import_allowances, store.enabled, waiting)
        self._content = functools.cache(lambda path: cache.outside_digest([path]))
        self._requests = frozenset(map(cache.signature, plan.requests if store.enabled else ()))

    def of(self, files: Files, reading: Reading | None) -> tuple[Findings, bool]:
        """The findings, and whether they came from the cache."""
        key = ""
        if self._store.enabled:
            toolchain = self._judges.toolchain(reading.language) if reading else ""
            key = cache.digest(
                fingerprint(files), repr(reading), self._grader, toolchain, self._judges.sandbox
            )
        entry = self._store.get(key, _Entry)
        # A superset serves too, so that voiding a check runs nothing again.
        if entry and self._requests <= entry.requests and self._is_current(entry):
            return entry.findings, True
        result = self._judges.examine(replace(self._job, files=dict(files), reading=reading))
        read = {path: self._content(path) for path in file_use.lasting(result.opened)}
        findings = result.findings
        if all(outcome.status != "not_graded" for outcome in findings.outcomes.values()):
            self._store.put(key, _Entry(self._requests, findings, read))
        return findings, False

    def _is_current(self, entry: _Entry) -> bool:
        return all(self._content(path) == content for path, content in entry.read.items())
