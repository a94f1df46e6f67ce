"""Classroom 50's result.json, for one submission."""

import json
import os
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import accumulate, islice, pairwise

from fairmark.exports.entries import Export
from fairmark.model.errors import CourseError, MachineError
from fairmark.model.results import SubmissionResult
from fairmark.reports.visible import legible

_VARIABLES = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}


def result_json(results: Iterable[SubmissionResult]) -> Export:
    found = list(islice(results, 2))
    if len(found) != 1:
        raise CourseError("Classroom 50's file is for one student. Export the folder of `check --out`.")
    result = found[0]
    if result.score is None or result.doubts:
        raise MachineError("This work has no final mark, and the file must hold one. None was written.")
    if unset := [name for name in _VARIABLES.values() if not os.environ.get(name)]:
        raise CourseError(f"{', '.join(unset)} is not set. Run this from Classroom 50's autograder.py.")
    scores = [check.score for check in result.checks]
    maxima = [0 if check.optional else check.max_score for check in result.checks]
    # Its points are whole numbers.
    scale = 1 if all(float(points).is_integer() for points in (*scores, *maxima, result.score)) else 100
    earned, possible = _parts(scores, result.score, scale), _parts(maxima, result.max_score, scale)
    tests = [
        {"test-name": legible(c.title, keep=""), "passed": c.status == "passed", "score": s, "max-score": m}
        for c, s, m in zip(result.checks, earned, possible, strict=True)
    ]
    document = {
        "schema": "classroom50/result/v1",
        **{field: os.environ[name] for field, name in _VARIABLES.items()},
        "review": os.environ.get("REVIEW_URL") or os.environ["COMMIT_URL"],
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "score": sum(earned),
        "max-score": sum(possible),
        "tests": tests,
    }
    summary = f"{sum(earned)} of {sum(possible)}" + ", in hundredths of a point" * (scale > 1)
    return Export(json.dumps(document, indent=1).encode(), summary)


def _parts(points: Sequence[float], total: float, scale: int) -> list[int]:
    """Whole numbers that add up to the total, after its cap or penalty."""
    whole = round(total * scale)
    running = [min(round(so_far * scale), whole) for so_far in accumulate(points, initial=0)]
    return [after - before for before, after in pairwise([*running[:-1], whole])]
