"""Reads the output folders, and writes term.csv and the term's page."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from fairmark.model.errors import CourseError
from fairmark.model.files import write_whole
from fairmark.model.results import Header, SubmissionResult
from fairmark.reports.draft import RECORD
from fairmark.reports.pages import render
from fairmark.reports.record import read_results
from fairmark.reports.spreadsheet import as_csv
from fairmark.reports.wording import figure
from fairmark.reports.writer import write_page
from fairmark.scoring.totals import rounded
from fairmark.spreadsheet_cells import inert
from fairmark.term.totals import Mark, Standing


@dataclass(frozen=True)
class GradedAssignment:
    folder: Path
    header: Header
    # Without their checks and sources.
    results: Sequence[SubmissionResult]

    @property
    def maximum(self) -> Fraction:
        maxima = {
            Fraction(r.exact_max_score or str(r.max_score)) for r in self.results if r.score is not None
        }
        if len(maxima) > 1:
            raise CourseError(
                f"{self.folder}: the marks are out of different maxima. Grade again, without --only."
            )
        return maxima.pop() if maxima else Fraction(str(max((r.max_score for r in self.results), default=0)))


def read_folders(folders: Sequence[Path]) -> dict[str, GradedAssignment]:
    graded: dict[str, GradedAssignment] = {}
    for folder in folders:
        header, results = read_results(folder / RECORD)
        if header.is_partial:
            raise CourseError(f"{folder} holds only some of the checks. Run `fairmark grade` without -k.")
        if header.assignment in ("id", "total"):
            raise CourseError(f"{folder}: term.csv has a column '{header.assignment}' of its own.")
        if earlier := graded.get(header.assignment):
            raise CourseError(
                f"{earlier.folder} and {folder} both hold {header.assignment}. Give one of them."
            )
        brief = [replace(result, checks=(), sources={}, causes=()) for result in results]
        graded[header.assignment] = GradedAssignment(folder, header, brief)
    return graded


def write_term(
    out: Path, graded: Mapping[str, GradedAssignment], standings: Sequence[Standing], maximum: Fraction
) -> None:
    rows = [["id", *map(inert, graded), "total"]]
    for standing in standings:
        total = "" if standing.is_unfinished else _points(standing.total)
        rows.append([inert(standing.student.id), *map(_cell, standing.marks.values()), total])
    write_whole(out / "term.csv", as_csv(rows))
    links = {name: Path(os.path.relpath(one.folder, out)).as_posix() for name, one in graded.items()}
    page = render(
        "term.html", graded=graded, links=links, standings=standings, maximum=maximum, points=_points
    )
    write_page(out / "index.html", page)


def _cell(mark: Mark) -> str:
    if mark.is_unfinished:
        return mark.state
    return _points(mark.score) if mark.state == "graded" or mark.is_zero_by_policy else ""


def _points(points: Fraction) -> str:
    return figure(rounded(points))
