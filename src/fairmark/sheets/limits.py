"""How large a sheet may be. docs/marks.md states the same figures."""

from pathlib import Path

from fairmark.model.errors import CourseError

MOST_BYTES = 50_000_000
# Blank ones included, as in a spreadsheet.
MOST_LINES, MOST_COLUMNS = 1_048_576, 16_384
MOST_FILLED_ROWS = 100_000
# Counted to the last cell of each row.
MOST_CELLS = 10_000_000
MOST_MERGED_CELLS = 200_000
LONGEST_CELL = 5_000_000


def refuse_past(limit: int, count: int, what: str, place: Path | str) -> None:
    if count > limit:
        raise CourseError(
            f"{place} is too large: it has more than {limit:,} {what}. Delete what fairmark does not need."
        )
