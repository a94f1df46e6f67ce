"""What grading gives the marking desk, and how it takes in the markers' comments and disputes."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fairmark.decoding import source_text
from fairmark.grading.candidates import Candidate
from fairmark.markers.desk_folder import Setup
from fairmark.markers.rubric import Criterion
from fairmark.model.files import Files
from fairmark.model.marks import MarkersComment, Marks
from fairmark.model.results import Answer, Doubt, Frame, LineComment, SubmissionResult
from fairmark.model.text import storable
from fairmark.scoring import doubts

# A student's self-check comes through here too, and has no use for the policy's libraries.
if TYPE_CHECKING:
    from fairmark.policy import Policy


def setup_for(policy: "Policy", criteria: dict[str, Criterion], course: Path, out: Path) -> Setup:
    desk, first = policy.sheets.desk, policy.marker_folders[0].resolve()
    return Setup(
        tuple(_seen_from(out.resolve(), folder.resolve()) for folder in policy.marker_folders),
        criteria,
        dict(sorted(desk.in_sheet.items())),
        tuple(sorted(desk.questions)),
        str(course.resolve()) if first == (course / "marks").resolve() else "",
    )


def _seen_from(out: Path, folder: Path) -> str:
    """Relative, so that a course can be moved together with its output."""
    return Path(os.path.relpath(folder, out) if folder.drive == out.drive else folder).as_posix()


def handed_in(found: Iterable[Candidate]) -> Files:
    """Of several versions, each lies in a folder named after it."""
    versions = {candidate.version: candidate.contents.files for candidate in found}
    if len(versions) == 1:
        return next(iter(versions.values()))
    return {f"{label}/{path}": data for label, files in versions.items() for path, data in files.items()}


def with_comments(result: SubmissionResult, marks: Marks, files: Files) -> SubmissionResult:
    """A comment on earlier work stays if its line reads the same; a general one, if the marks are kept."""
    are_kept = doubts.is_answered(doubts.about_work(doubts.KEEP, result.fingerprint), marks.use)
    general, on_lines = [result.comment], []
    for comment in marks.comments:
        is_current = comment.work == result.fingerprint
        if comment.line and (is_current or _still_fits(comment, files)):
            on_lines.append(LineComment(Frame(comment.file, comment.line, "", comment.source), comment.text))
        elif not comment.line and (is_current or are_kept):
            general.append(comment.text)
    on_lines.sort(key=lambda comment: (comment.at.file, comment.at.line))
    return replace(result, comment="\n".join(filter(None, general)), line_comments=tuple(on_lines))


def _still_fits(comment: MarkersComment, files: Files) -> bool:
    data = next((data for path, data in files.items() if storable(path) == comment.file), None)
    lines = source_text(data).split("\n") if data else []
    return lines[comment.line - 1 : comment.line] == [comment.source]


def with_disputes(scored: Callable[[Marks], SubmissionResult], marks: Marks) -> SubmissionResult:
    result = scored(marks)
    if not marks.disputes or marks.total is not None:
        return result
    open_ones = []
    for dispute in marks.disputes:
        answers = tuple(
            Answer(answer, scored(replace(marks, checks={**marks.checks, dispute.check: points})).score)
            for answer, points in dispute.answers.items()
        )
        open_ones.append(Doubt(dispute.question, answers, "use" if answers else None))
    disputed = {dispute.check for dispute in marks.disputes}
    checks = tuple(
        replace(check, in_doubt=True) if check.id in disputed and check.status == "pending" else check
        for check in result.checks
    )
    return doubts.held(replace(result, checks=checks), *open_ones)
