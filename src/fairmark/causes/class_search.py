"""Explains a class whose marks are already written, and writes its reports again with what was found."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from fairmark.grading.cache import Cache
from fairmark.grading.classroom import Graded, Progress, Request
from fairmark.grading.judges import Judges
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.handins import Handin
from fairmark.model.results import Cause, SubmissionResult
from fairmark.reports.draft import RECORD
from fairmark.reports.record import read_at, read_results
from fairmark.reports.writer import ClassReport

if TYPE_CHECKING:
    from fairmark.causes.explainer import Explainer


class ClassSearch:
    def __init__(self, assignment: Assignment, judges: Judges, request: Request) -> None:
        self._assignment, self._judges, self._request = assignment, judges, request
        self._record = request.out / RECORD
        self._explainer: Explainer | None = None
        self._lock = threading.Lock()
        # By student: the hand-in, and its causes before any search.
        self._open: dict[str, tuple[Handin, tuple[Cause, ...]]] = {}

    def recall(self, plan: Plan, result: SubmissionResult, handin: Handin) -> SubmissionResult:
        """What an earlier search found goes in as each is marked, so that no page is written twice."""
        if not result.causes:
            return result
        from fairmark.causes.explainer import Explainer, is_worth_a_search

        if not is_worth_a_search(result):
            return result
        with self._lock:
            store = Cache(self._request.use_cache)
            self._explainer = self._explainer or Explainer(
                self._assignment, plan, self._judges, store, lambda: read_results(self._record)[1]
            )
            self._open[result.id] = handin, result.causes
        return self._explainer.recalled(result, handin)

    def finish(self, graded: Graded, progress: Progress) -> Graded:
        if not (explainer := self._explainer):
            return graded
        rows = [
            row for row in graded.summary.rows if row.id in self._open and not explainer.is_settled(row.id)
        ]
        found: dict[str, tuple[Cause, ...]] = {}
        with progress(len(rows)) as advance, ThreadPoolExecutor(self._judges.size) as threads:
            try:
                for changed in threads.map(partial(self._search, explainer), (row.position for row in rows)):
                    found |= changed
                    advance()
            except BaseException:
                threads.shutdown(wait=False, cancel_futures=True)
                self._judges.close()
                raise
        notices = [
            f"No line could be sought for {who}: {why}" for who, why in sorted(explainer.problems.items())
        ]
        graded = replace(graded, notices=[*graded.notices, *notices])
        if not found:
            return graded
        with ClassReport(self._request.out, graded.header) as report:
            for result in read_results(self._record)[1]:
                report.add(replace(result, causes=found.get(result.id, result.causes)))
            return replace(graded, summary=report.finish(self._request.links))

    def _search(self, explainer: "Explainer", position: int) -> dict[str, tuple[Cause, ...]]:
        written = read_at(self._record, position)
        handin, causes = self._open[written.id]
        causes = explainer.explained(replace(written, causes=causes), handin).causes
        return {} if causes == written.causes else {written.id: causes}
