"""grades.csv: one row a submission, in which no student's text can become a formula."""

import csv
import io
from collections.abc import Iterable

from fairmark.reports.summary import Row
from fairmark.reports.wording import figure
from fairmark.spreadsheet_cells import inert

_COLUMNS = "id name members state score max_score raw_score adjustments pending_points late stage language"


def grades_csv(rows: Iterable[Row]) -> bytes:
    buffer = io.StringIO()
    sheet = csv.writer(buffer)
    sheet.writerow(_COLUMNS.split())
    for row in rows:
        final_score = row.score if row.state == "graded" else None
        numbers = (final_score, row.max_score, row.raw_score, row.adjusted_by, row.pending_points)
        sheet.writerow(
            [
                *map(inert, (row.id, row.name, "; ".join(row.members), row.state)),
                *("" if number is None else figure(number) for number in numbers),
                "yes" if row.late else "no",
                *map(inert, (row.stage or "", row.language or "")),
            ]
        )
    text = buffer.getvalue()
    # Excel garbles accents without the byte order mark, and plain scripts are better off without it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
