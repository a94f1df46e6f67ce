"""Takes one hand-in from its files to its record. Where readings of it differ in score, the mark is held."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from fairmark.grading.cached_findings import CachedFindings
from fairmark.grading.candidates import Candidate, candidates, work_fingerprint
from fairmark.grading.for_the_desk import handed_in, with_comments, with_disputes
from fairmark.grading.grouping import with_causes
from fairmark.grading.translating import translated_findings
from fairmark.grading.typed_marks import TypedMarks, without
from fairmark.markers.desk_folder import DeskFolderWriter
from fairmark.model.assignment import Assignment
from fairmark.model.cells import by_cells
from fairmark.model.checks import Findings
from fairmark.model.errors import InternalError, MachineError
from fairmark.model.files import Files
from fairmark.model.handins import Handin
from fairmark.model.marks import Marks
from fairmark.model.results import SubmissionResult
from fairmark.model.text import say
from fairmark.scoring import doubts
from fairmark.scoring.totals import Scorer

# A self-check has no policy, and is spared the import of the sheets and their libraries.
if TYPE_CHECKING:
    from fairmark.policy import Policy


@dataclass(frozen=True)
class Marked:
    result: SubmissionResult
    ran: bool = False
    from_cache: bool = False
    # What kept the machine from grading it.
    error: MachineError | None = None

    @property
    def problem(self) -> str:
        """For the instructor: why it was not graded."""
        if self.result.state != "not_graded":
            return ""
        causes = (check.message for check in self.result.checks if check.status == "not_graded")
        return str(self.error or next(causes, ""))


class Marker:
    def __init__(
        self,
        assignment: Assignment,
        scorer: Scorer,
        findings: CachedFindings,
        policy: "Policy | None" = None,
        typed: TypedMarks | None = None,
        desk: DeskFolderWriter | None = None,
    ) -> None:
        self._assignment = assignment
        self._scorer = scorer
        self._findings = findings
        self._policy = policy
        self._typed = typed
        self._desk = desk

    def mark(self, handin: Handin) -> Marked:
        found = candidates(handin, self._assignment)
        runs = _Runs(self._findings)
        work, files = work_fingerprint(found), handed_in(found)
        if self._desk:
            self._desk.keep(work, files)
        result = self._with_marks(handin, work, files, partial(self._chosen, found, runs))
        result = by_cells(result, self._assignment.locale)
        return Marked(result, runs.ran, bool(runs.done) and not runs.ran and not runs.error, runs.error)

    def mark_missing(self, handin: Handin) -> Marked:
        return Marked(self._with_marks(handin, "", {}, partial(self._scorer.unscored, handin, "missing")))

    def _with_marks(
        self, handin: Handin, work: str, files: Files, scored: Callable[[Marks], SubmissionResult]
    ) -> SubmissionResult:
        marks = self._policy.marks_for(handin) if self._policy else Marks()
        result = self._with_typed_marks(handin, work, marks, partial(with_disputes, scored))
        return with_comments(result, marks, files)

    def _with_typed_marks(
        self, handin: Handin, work: str, marks: Marks, scored: Callable[[Marks], SubmissionResult]
    ) -> SubmissionResult:
        outdated = self._typed.outdated(handin.id, marks, work) if self._typed else []
        if not outdated:
            return replace(scored(marks), fingerprint=work)
        result = scored(without(marks, outdated))
        if not doubts.is_answered(doubts.about_work(doubts.DROP, work), marks.use):
            # An answer may name a copy that is gone.
            kept = scored(replace(marks, use=tuple(filter(partial(_still_fits, result), marks.use))))
            if (_mark_of(kept), kept.doubts) != (_mark_of(result), result.doubts):
                doubt = doubts.typed_for_other_work(outdated, work, kept.score, result.score)
                shown = kept if result.state == "not_graded" else result
                result = doubts.held(replace(shown, doubts=()), doubt)
        return replace(result, fingerprint=work)

    def _chosen(self, found: list[Candidate], runs: "_Runs", marks: Marks) -> SubmissionResult:
        if named := self._named(found, marks):
            return self._scored(named, runs, marks)
        is_late = self._policy.is_late if self._policy else lambda _: False
        found = [one for one in found if not one.superseded or is_late(found[0].handin)]
        results = [self._scored(candidate, runs, marks) for candidate in found]
        if runs.error:
            return next((result for result in results if result.state == "not_graded"), results[0])
        likeliest = results[0]
        rivals = [
            (candidate, result)
            for candidate, result in zip(found, results, strict=True)
            if not candidate.matters_only_if_better or (result.score or 0) > (likeliest.score or 0)
        ]
        if all(_mark_of(result) == _mark_of(likeliest) for _, result in rivals):
            return likeliest
        on_time = [candidate.label for candidate, _ in rivals if not is_late(candidate.handin)]
        scores = [(candidate.label, result.score) for candidate, result in rivals]
        shown = next((result for _, result in rivals if result.score is not None), likeliest)
        # What is open about one copy is asked once that copy is chosen.
        shown = replace(shown, doubts=())
        if self._policy and self._policy.can_split(found[0].handin):
            from fairmark.policy.sharing import ALONE

            scores.append((ALONE, None))
        return doubts.held(shown, doubts.which_copy(scores, on_time if len(on_time) < len(rivals) else ()))

    def _named(self, found: list[Candidate], marks: Marks) -> Candidate | None:
        """The candidate that the marks sheet chooses."""
        if not self._policy:
            return None
        handin, labels = found[0].handin, [candidate.label for candidate in found]
        others = self._policy.own_answers(handin)
        named = [candidate for candidate in found if doubts.is_answered(candidate.label, marks.use)]
        # Lab/ and lab/ may both be there.
        if all(doubts.is_answered(candidate.label, [named[0].label]) for candidate in named):
            named = [candidate for candidate in named if candidate.label in marks.use] or named
        for answer in marks.use:
            fits = doubts.needs_no_question(answer) or doubts.is_answered(answer, [*labels, *others])
            if not fits or (len(named) > 1 and doubts.is_answered(answer, [named[1].label])):
                raise self._policy.refuse_answer(handin, answer, labels)
        return named[0] if named else None

    def _scored(self, candidate: Candidate, runs: "_Runs", marks: Marks) -> SubmissionResult:
        handin, contents, reading = candidate.handin, candidate.contents, candidate.reading
        unscored = partial(self._scorer.unscored, handin, marks=marks)
        if contents.problem:
            return unscored("not_graded", notes=(*contents.notes, contents.problem))
        findings = runs.of(candidate)
        if isinstance(findings, MachineError):
            # A traceback of ours may hold a hidden check's values.
            why = "fairmark itself failed." if isinstance(findings, InternalError) else findings
            notes = (*contents.notes, say("This could not be graded: {why}", why=why))
            return unscored("not_graded", notes=notes, language=reading.language if reading else None)
        findings = translated_findings(findings, self._assignment)
        result = self._scorer.score(handin, findings, marks, contents.notes)
        result = with_causes(result, findings, self._findings.plan.checks, self._assignment)
        if marks.total is not None or doubts.is_answered(doubts.IGNORE, marks.use):
            return result
        unrecognised = [] if reading and reading.holds_work else list(contents.files)
        # Neither a person's points, nor those that empty work earns, show that the work was found.
        tried = [check for check in result.checks if check.id not in {*marks.checks, *self._scorer.credited}]
        is_blocked = bool(unrecognised) and any(check.status == "blocked" for check in tried)
        earns_nothing = bool(tried) and not any(check.score for check in tried)
        if (is_blocked or earns_nothing) and (unread := [*contents.passed_over, *unrecognised]):
            if doubts.is_answered(doubts.MISSING, marks.use):
                return unscored("missing")
            is_settled = doubts.is_answered(doubts.ZERO, marks.use)
            ask = doubts.other_names if reading and not earns_nothing else doubts.no_work_found
            return result if is_settled else doubts.held(result, ask(unread, result.score))
        has_lost = any(c.score + c.pending_points < c.max_score for c in result.checks if not c.optional)
        if contents.passed_over and has_lost:
            return doubts.held(result, doubts.unread_files(contents.passed_over, result.score))
        if reading and reading.misplaced and has_lost:
            return doubts.held(result, doubts.misplaced_work(reading.misplaced, result.score))
        return result


class _Runs:
    """The findings for one student's candidates, each asked for once."""

    def __init__(self, findings: CachedFindings) -> None:
        self._findings = findings
        self.done: dict[str, Findings | MachineError] = {}
        self.ran = False
        self.error: MachineError | None = None

    def of(self, candidate: Candidate) -> Findings | MachineError:
        if candidate.label not in self.done:
            try:
                self.done[candidate.label], cached = self._findings.of(
                    candidate.contents.files, candidate.reading
                )
                self.ran = self.ran or not cached
            except MachineError as error:
                self.done[candidate.label] = self.error = error
        return self.done[candidate.label]


def _mark_of(result: SubmissionResult) -> tuple[str | None, float, bool]:
    return result.exact_score, result.pending_points, result.state == "not_graded"


def _still_fits(result: SubmissionResult, answer: str) -> bool:
    offered = [choice.answer for doubt in result.doubts for choice in doubt.answers]
    return doubts.needs_no_question(answer) or doubts.is_answered(answer, offered)
