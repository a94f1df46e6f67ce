"""Opens a sheet by its content, whatever its extension, and makes new ones."""

from pathlib import Path

from fairmark.model.errors import CourseError
from fairmark.sheets.delimited import BOM, as_text, changed_rows, read_delimited
from fairmark.sheets.limits import MOST_BYTES, refuse_past
from fairmark.sheets.sheet import Changes, HeaderTest, Sheet

_OLD_OR_ENCRYPTED_EXCEL = b"\xd0\xcf\x11\xe0"


def read_sheet(path: Path, is_header: HeaderTest, wanted: str) -> Sheet:
    """`wanted` describes the header row, for the error when there is none."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
    refuse_past(MOST_BYTES, len(data), "bytes", path)
    if data.startswith(_OLD_OR_ENCRYPTED_EXCEL):
        raise CourseError(f"{path} is an old .xls file, or has a password. Save it as plain .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        from fairmark.sheets.workbook import read_workbook

        sheet = read_workbook(path, data, is_header)
    else:
        sheet = read_delimited(path, data, is_header)
    if sheet is None:
        raise CourseError(f"{path} has no header row. It needs {wanted}.")
    return sheet


def new_sheet(path: Path, cells: Changes) -> bytes:
    if path.suffix.lower() == ".xlsx":
        from fairmark.sheets.workbook import new_workbook

        return new_workbook(cells)
    rows = [row for _, row in sorted(changed_rows([], cells).items())]
    return (BOM + as_text(rows, "\t" if path.suffix.lower() == ".tsv" else ",")).encode()
