"""`--only`: whether the results that stay in the output folder fit beside the new ones."""

from collections.abc import Collection, Mapping
from pathlib import Path

from fairmark.errors import CourseError
from fairmark.grading.changes import earlier_results
from fairmark.reports.record import read_results
from fairmark.results import Header

_MOST_NAMED = 8


def warnings_on_kept(
    out: Path, header: Header, maxima: Mapping[str, float], regraded: Collection[str]
) -> tuple[str, ...]:
    """The record has one header, so a part of the checks can never stand beside all of them."""
    outdated = [
        result.id
        for result in earlier_results(out, header.assignment)
        if result.id not in regraded and result.score is not None
        if {check.id: check.max_score for check in result.checks} != maxima
    ]
    if not outdated:
        return ()
    if header.is_partial or read_results(out / "results.json")[0].is_partial:
        raise CourseError(
            f"--only would keep the other results in {out}, but -k makes their checks differ from this "
            "run's. Leave out --only, or choose another --out folder."
        )
    names = ", ".join(outdated[:_MOST_NAMED]) + ", …" * (len(outdated) > _MOST_NAMED)
    return (
        f"Kept with the checks and points of an earlier run: {names}. Grade without --only to update them.",
    )
