"""One submission's result for GitHub Actions: annotations, a job summary and the step's outputs."""

import os
import sys
from pathlib import Path

from fairmark.exports.github.annotations import annotations
from fairmark.exports.github.places import Places
from fairmark.exports.github.summary import job_summary
from fairmark.model.files import Files
from fairmark.model.results import Header, SubmissionResult
from fairmark.model.text import Text
from fairmark.reports.findings import findings
from fairmark.reports.outcomes import in_group_order
from fairmark.reports.redaction import for_student
from fairmark.reports.wording import figure


def publish(header: Header, result: SubmissionResult, verdict: Text | None, path: Path, files: Files) -> None:
    """`files` were read from `path`. `verdict` says whether a minimum score was reached."""
    result = in_group_order(header, for_student(result))
    found = findings(result)
    places = Places(result.sources, files, path, Path(os.environ.get("GITHUB_WORKSPACE") or "."))
    sys.stdout.flush()
    for line in annotations(header, result, found, verdict, places):
        sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()
    _append("GITHUB_STEP_SUMMARY", job_summary(header, result, found, verdict))
    score = "" if result.score is None or result.doubts else figure(result.score)
    _append("GITHUB_OUTPUT", f"score={score}\nmax-score={figure(result.max_score)}\n")


def _append(variable: str, text: str) -> None:
    if file := os.environ.get(variable):
        with open(file, "ab") as stream:
            stream.write(text.encode())
