"""The questions that hold a mark, and the words that answer them in the marks sheet's column `use`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from fairmark.model.results import Answer, Doubt, SubmissionResult

ZERO, MISSING, IGNORE = "zero", "missing", "ignore"
PASS, FAIL = "pass", "fail"
KEEP, DROP = "keep", "drop"
_MOST_NAMED = 5

SOME_CHECKS = Doubt("Only some of the checks were run. Grade again without -k.", column=None)
OUTDATED = Doubt(
    "The work, the checks or the marks sheet changed since this was graded. Grade again without --only.",
    column=None,
)


def held(result: SubmissionResult, *doubts: Doubt) -> SubmissionResult:
    """Work that is not graded has no mark to hold."""
    if not doubts or result.state == "not_graded":
        return result
    return replace(result, state="provisional", doubts=(*result.doubts, *doubts))


def released(result: SubmissionResult, doubt: Doubt) -> SubmissionResult:
    if doubt not in result.doubts:
        return result
    others = tuple(found for found in result.doubts if found != doubt)
    if others or result.pending_points:
        return replace(result, doubts=others)
    return replace(
        result, doubts=(), state="graded" if result.fingerprint or result.adjustments else "missing"
    )


def is_answered(answer: str, typed: Iterable[str]) -> bool:
    return _plain(answer) in map(_plain, typed)


def _plain(answer: str) -> str:
    return " ".join(answer.casefold().replace("\\", "/").split()).removeprefix("./").strip("/").rstrip(".")


def which_copy(scores: Sequence[tuple[str, float | None]], on_time: Collection[str] = ()) -> Doubt:
    """`on_time` is given where some of them were late."""
    question = "Which copy is the work?"
    if on_time:
        question = f"Which hand-in counts? Only this came on time: {_some(on_time)}."
    return Doubt(question, tuple(Answer(*entry) for entry in scores))


def no_work_found(paths: Collection[str], score: float | None) -> Doubt:
    question = f"None of the work was found, though this was handed in: {_some(paths)}. Is it a zero?"
    return Doubt(question, (Answer(ZERO, score), Answer(MISSING)))


def other_names(paths: Collection[str], score: float | None) -> Doubt:
    question = f"Some checks found nothing under the names that they expect: {_some(paths)}."
    return Doubt(f"{question} Does the mark stand?", (Answer(IGNORE, score),))


def unread_files(paths: Collection[str], score: float | None) -> Doubt:
    question = f"Points were lost, and this could not be read: {_some(paths)}. Does the mark stand?"
    return Doubt(question, (Answer(IGNORE, score),))


def misplaced_work(paths: Collection[str], score: float | None) -> Doubt:
    question = f"Some of the work seems to be where no check runs it: {_some(paths)}. Does the mark stand?"
    return Doubt(question, (Answer(IGNORE, score),))


def second_opinion(checks: Collection[str], if_passed: float | None, if_failed: float | None) -> Doubt:
    question = (
        "These checks fail here, but pass when the tests run beside the student's code, "
        f"where a pass can be forged: {_some(checks)}. Do they pass?"
    )
    return Doubt(question, (Answer(PASS, if_passed), Answer(FAIL, if_failed)))


def about_work(word: str, fingerprint: str) -> str:
    """An answer that names the work, so that it does not settle the next change too."""
    return f"{word} {fingerprint[:4] or 'none'}"


def typed_for_other_work(
    columns: Collection[str], fingerprint: str, if_kept: float | None, if_dropped: float | None
) -> Doubt:
    question = f"The work changed after this was typed in the marks sheet: {_some(columns)}. Does it hold?"
    kept, dropped = about_work(KEEP, fingerprint), about_work(DROP, fingerprint)
    return Doubt(question, (Answer(kept, if_kept), Answer(dropped, if_dropped)))


def is_about_work(answer: str) -> bool:
    return _plain(answer).partition(" ")[0] in (KEEP, DROP)


def needs_no_question(answer: str) -> bool:
    """These may outlive their question. Any other answer must name a copy that is there."""
    return is_about_work(answer) or _plain(answer) in (ZERO, MISSING, IGNORE, PASS, FAIL)


def _some(names: Collection[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(list(names)[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
