"""Whose marks moved since the last run into the same folder, and why."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass

from fairmark.model.results import SubmissionResult

_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class _Before:
    score: float | None
    max_score: float
    state: str
    fingerprint: str
    # Shared between students, so that a large class stays small.
    check_ids: tuple[str, ...]
    check_scores: "array[float]"
    adjustments: tuple[tuple[str, float], ...]


class Changes:
    def __init__(self, earlier: Iterator[SubmissionResult]) -> None:
        self.lines: list[str] = []
        # Those whose share of the maximum fell because a check that they passed was voided.
        self.lowered_by_voiding: list[str] = []
        self._before: dict[str, _Before] = {}
        ids: tuple[str, ...] = ()
        for result in earlier:
            if (own := tuple(check.id for check in result.checks)) != ids:
                ids = own
            scores = array("d", (check.score for check in result.checks))
            self._before[result.id] = _Before(
                result.score,
                result.max_score,
                result.state,
                result.fingerprint,
                ids,
                scores,
                _adjustments(result),
            )
        self.is_regrade = bool(self._before)

    def last_graded(self, student: str) -> str | None:
        """The fingerprint of the student's work as it was, which is empty for none."""
        before = self._before.get(student)
        return before.fingerprint if before and (before.fingerprint or before.state != "not_graded") else None

    def see(self, result: SubmissionResult) -> None:
        before = self._before.pop(result.id, None)
        now = _mark(result.score, result.max_score, result.state)
        if before is None:
            self.lines += [f"{result.id}: {now} (new)"] * self.is_regrade
        elif (then := _mark(before.score, before.max_score, before.state)) != now:
            self.lowered_by_voiding += [result.id] * _is_lowered_by_voiding(before, result)
            self.lines.append(
                f"{result.id}: {then} -> {now} ({'; '.join(_causes(before, result)) or 'regraded'})"
            )

    def finish(self) -> list[str]:
        return self.lines + [f"{name}: no longer in the class" for name in self._before]


def _mark(score: float | None, most: float, state: str) -> str:
    return (
        state.replace("_", " ")
        if score is None
        else f"{score:g}/{most:g}" + " provisional" * (state == "provisional")
    )


def _is_lowered_by_voiding(before: _Before, result: SubmissionResult) -> bool:
    if before.score is None or result.score is None:
        return False
    earned = dict(zip(before.check_ids, before.check_scores, strict=True))
    has_fallen = result.score * before.max_score < before.score * result.max_score
    return has_fallen and any(check.voided and earned.get(check.id) for check in result.checks)


def _adjustments(result: SubmissionResult) -> tuple[tuple[str, float], ...]:
    return tuple((adjustment.kind, adjustment.points) for adjustment in result.adjustments)


def _causes(before: _Before, result: SubmissionResult) -> Iterator[str]:
    if before.score is None or result.score is None:
        yield from map(str, result.notes[-1:] if result.score is None else ["it has now been graded"])
        return
    then = dict(zip(before.check_ids, before.check_scores, strict=True))
    now = {check.id: check for check in result.checks}
    moved = [name for name in {**now, **then} if name not in now or then.get(name) != now[name].score]
    marked = [name for name in moved if name in now and now[name].typed]
    voided = [name for name in moved if name in now and now[name].voided]
    moved = [name for name in moved if name not in (*marked, *voided)]
    if before.fingerprint != result.fingerprint:
        yield "the submission changed" + (f": {_some(moved)}" if moved else "")
    elif moved or (before.max_score != result.max_score and not any(c.voided for c in result.checks)):
        yield "the checks or their points changed" + (f": {_some(moved)}" if moved else "")
    if voided:
        yield f"voided: {_some(voided)}"
    if marked:
        yield f"the marks sheet changed: {_some(marked)}"
    names = {
        "late": "the late penalty",
        "override": "the override",
        "adjust": "the adjustment",
        "cap": "the cap",
        "salvage": "the penalty for salvage",
        "gate": "the compile gate",
    }
    for kind in sorted({kind for kind, _ in set(before.adjustments) ^ set(_adjustments(result))}):
        yield f"{names[kind]} changed"


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (
        len(names) > _MOST_NAMED
    )
