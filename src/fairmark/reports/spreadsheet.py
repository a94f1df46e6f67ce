"""grades.csv: one row a submission, in which no student's text can become a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain

from fairmark.reports.summary import Row
from fairmark.reports.wording import figure
from fairmark.spreadsheet_cells import inert

_COLUMNS = "id name members state score max_score raw_score adjustments pending_points late stage language"


def grades_csv(rows: Sequence[Row]) -> bytes:
    has_sections = any(row.section for row in rows)
    headings = _COLUMNS.split() + ["section"] * has_sections
    return as_csv(chain([headings], (_cells(row) + [inert(row.section)] * has_sections for row in rows)))


def _cells(row: Row) -> list[str]:
    final_score = row.score if row.state in ("graded", "missing") else None
    numbers = (final_score, row.max_score, row.raw_score, row.adjusted_by, row.pending_points)
    return [
        *map(inert, (row.id, row.name, "; ".join(row.members), row.state)),
        *("" if number is None else figure(number) for number in numbers),
        "yes" if row.late else "no",
        *map(inert, (row.stage or "", row.language or "")),
    ]


def as_csv(rows: Iterable[Sequence[str]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    text = buffer.getvalue()
    # Excel garbles accents without the byte order mark, and plain scripts are better off without it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
