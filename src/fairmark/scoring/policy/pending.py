"""Makes room in the marks sheet for what waits for a person. It only ever writes to empty cells."""

from collections.abc import Collection, Sequence
from pathlib import Path

from fairmark.files import write_whole
from fairmark.intake import Handin
from fairmark.scoring.policy.marks import MarksSheet
from fairmark.sheets.people import id_column, name_column
from fairmark.sheets.sheet import CannotRewrite, Changes
from fairmark.sheets.storage import new_sheet

_WAITING = "?"

Pending = Sequence[tuple[Handin, Sequence[str]]]


def update(path: Path, pending: Pending, check_ids: Collection[str]) -> list[str]:
    """Returns warnings. The sheet is read again, since someone may have typed in it during the run."""
    wanted = list(dict.fromkeys(check for _, checks in pending for check in checks))
    try:
        if not path.exists():
            write_whole(path, new_sheet(path, _first_cells(pending, wanted)))
            return []
        marks = MarksSheet(path, None)
        if changes := _additions(marks, pending, wanted, check_ids):
            data, mode = marks.sheet.rewritten(changes), path.stat().st_mode
            write_whole(path.resolve(), data)
            path.chmod(mode)
    except (CannotRewrite, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        waiting = "; ".join(f"{handin.id}: {', '.join(checks)}" for handin, checks in pending)
        return [f"{path} was not changed ({cause}). Give it a row and a column for each of these: {waiting}."]
    return []


def _first_cells(pending: Pending, wanted: list[str]) -> Changes:
    rows = [["id", "name", *wanted, "total", "reason", "comment"]]
    for handin, checks in pending:
        waiting = [_WAITING if check in checks else "" for check in wanted]
        rows.append([_inert(handin.id), _inert(handin.name), *waiting, "", "", ""])
    return {(row, column): text for row, cells in enumerate(rows) for column, text in enumerate(cells)}


def _additions(marks: MarksSheet, pending: Pending, wanted: list[str], check_ids: Collection[str]) -> Changes:
    sheet = marks.sheet
    changes: dict[tuple[int, int], str] = {}
    width, height = max(map(len, sheet.grid)), len(sheet.grid)

    def new_column(heading: str) -> int:
        nonlocal width
        changes[sheet.header_row, width] = heading
        width += 1
        return width - 1

    columns = marks.check_columns({*wanted, *check_ids})
    columns |= {check: new_column(check) for check in wanted if check not in columns}
    ids, names = id_column(sheet), name_column(sheet)
    for handin, checks in pending:
        rows = [person.row for person in marks.people_of(handin)]
        waiting = [check for check in checks if not any(sheet.cell(row, columns[check]) for row in rows)]
        if not rows:
            ids = new_column("id") if ids is None else ids
            rows, height = [height], height + 1
            changes[rows[0], ids] = _inert(handin.id)
            if names is not None:
                changes[rows[0], names] = _inert(handin.name)
        changes |= {(rows[0], columns[check]): _WAITING for check in waiting}
    return changes


def _inert(text: str) -> str:
    """Students choose their own names, and a spreadsheet would run one that looks like a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text
