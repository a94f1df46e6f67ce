"""Makes room in the marks sheet for what waits for a person. It only ever writes to empty cells."""

from collections.abc import Collection, Sequence
from pathlib import Path

from fairmark.intake import Handin
from fairmark.model.files import write_whole
from fairmark.policy.marks_sheet import MarksSheet
from fairmark.sheets.people import id_column, name_column
from fairmark.sheets.sheet import CannotRewrite, Changes
from fairmark.sheets.storage import new_sheet
from fairmark.spreadsheet_cells import inert

_WAITING = "?"

Pending = Sequence[tuple[Handin, Sequence[str]]]


def update(paths: Sequence[Path], pending: Pending, check_ids: Collection[str]) -> list[str]:
    """Returns warnings. The sheets are read again, since someone may have typed in them during the run."""
    sheets = {path: MarksSheet(path) for path in paths if path.exists()}
    columns = {*check_ids, *(name for _, names in pending for name in names)}
    for marks in sheets.values():
        marks.columns |= marks.check_columns(columns)
    shares: dict[Path, dict[str, tuple[Handin, list[str]]]] = {path: {} for path in paths}
    for handin, names in pending:
        homes = [path for path, marks in sheets.items() if marks.people_of(handin)] or [paths[0]]
        for name in names:
            if not any(cell.text for marks in sheets.values() for cell in marks.cells(handin, name)):
                # Markers share out either the students or the questions.
                home = next(
                    (path for path in homes if path in sheets and name in sheets[path].columns), homes[0]
                )
                shares[home].setdefault(handin.id, (handin, []))[1].append(name)
    updates = (
        _update(path, sheets.get(path), list(share.values())) for path, share in shares.items() if share
    )
    return [warning for warnings in updates for warning in warnings]


def _update(path: Path, marks: MarksSheet | None, pending: Pending) -> list[str]:
    wanted = list(dict.fromkeys(check for _, checks in pending for check in checks))
    try:
        if marks is None:
            write_whole(path, new_sheet(path, _first_cells(pending, wanted)))
        else:
            data, mode = marks.sheet.rewritten(_additions(marks, pending, wanted)), path.stat().st_mode
            write_whole(path.resolve(), data)
            path.chmod(mode)
    except (CannotRewrite, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        waiting = "; ".join(f"{handin.id}: {', '.join(checks)}" for handin, checks in pending)
        return [f"{path} was not changed ({cause}). Give it a row and a column for each of these: {waiting}."]
    return []


def _first_cells(pending: Pending, wanted: list[str]) -> Changes:
    sections = ["section"] * any(handin.section for handin, _ in pending)
    rows = [["id", "name", *sections, *wanted, "total", "reason", "comment"]]
    for handin, checks in pending:
        waiting = [_WAITING if check in checks else "" for check in wanted]
        identity = [handin.id, handin.name, *(handin.section for _ in sections)]
        rows.append([*map(inert, identity), *waiting, "", "", ""])
    return {(row, column): text for row, cells in enumerate(rows) for column, text in enumerate(cells)}


def _additions(marks: MarksSheet, pending: Pending, wanted: list[str]) -> Changes:
    sheet = marks.sheet
    changes: dict[tuple[int, int], str] = {}
    # A spreadsheet may save thousands of empty rows and columns after the table.
    rows = list(sheet.rows())
    width = max(max(sheet.filled(row), default=0) for row in (sheet.header_row, *rows)) + 1
    height = max(row for row, cells in enumerate(sheet.grid) if any(cells)) + 1

    def new_column(heading: str) -> int:
        nonlocal width
        changes[sheet.header_row, width] = heading
        width += 1
        return width - 1

    columns = marks.columns | {check: new_column(check) for check in wanted if check not in marks.columns}
    ids, names = id_column(sheet), name_column(sheet)
    for handin, checks in pending:
        rows = [person.row for person in marks.people_of(handin)]
        if not rows:
            ids = new_column("id") if ids is None else ids
            rows, height = [height], height + 1
            changes[rows[0], ids] = inert(handin.id, sheet.delimiter)
            for column, text in ((names, handin.name), (sheet.column({"section"}), handin.section)):
                if column is not None:
                    changes[rows[0], column] = inert(text, sheet.delimiter)
        changes |= {(rows[0], columns[check]): _WAITING for check in checks}
    return changes
