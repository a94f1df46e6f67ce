import io
import re
import zipfile

import openpyxl
import pytest

from fairmark.decoding import decode
from fairmark.model.errors import CourseError
from fairmark.sheets import limits
from manual_pages import manual
from policy.policies import policy_in


def students(tmp_path, roster):
    return [each.id for each in policy_in(tmp_path, roster=roster).enrol([]).missing]


def workbook(far="", old=b"", new=b""):
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "id", "a", far
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return changed.getvalue()


@pytest.mark.parametrize("far", [" ", "x"])
def test_a_stray_cell_in_the_far_corner_changes_nothing(tmp_path, far):
    assert students(tmp_path, workbook(far)) == ["a"]


def test_a_long_cell_is_read(tmp_path):
    assert students(tmp_path, f'id,Online text\na,"{"word " * 40_000}"\nb,\n') == ["a", "b"]


END = b"</sheetData>"
TOO_LARGE = {
    "bytes": lambda: b"id\n" + b"a" * limits.MOST_BYTES,
    "lines": lambda: "id\na" + "\n" * limits.MOST_LINES,
    "filled rows": lambda: "id\n" + "a\n" * limits.MOST_FILLED_ROWS,
    "columns": lambda: "id" + "," * limits.MOST_COLUMNS,
    "characters in a cell": lambda: "id\n" + "a" * (limits.LONGEST_CELL + 1),
    "bytes, unpacked": lambda: workbook(old=END, new=END + b" " * limits.MOST_BYTES),
    "merged or linked cells": lambda: workbook(
        old=END, new=END + b'<mergeCells><mergeCell ref="B1:XFD1048576"/></mergeCells>'
    ),
}


@pytest.mark.parametrize("what", TOO_LARGE)
def test_a_sheet_past_a_limit_is_refused(tmp_path, what):
    with pytest.raises(CourseError, match=rf"roster\.csv.* is too large: it has more than [\d,]+ {what}\."):
        students(tmp_path, TOO_LARGE[what]())


def test_the_manual_states_each_limit():
    page = manual("marks.md#how-sheets-are-read")
    figures = {f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
    assert figures <= set(re.findall(r"\d[\d,]+\d", page))


@pytest.mark.parametrize("text", ["\x1b[34m♜\x1b[0m|\x1b[34m♞\x1b[0m\n", "print('→←↑↓')\n", "a,€", ""])
def test_utf8_stays_utf8_however_little_it_looks_like_prose(text):
    assert decode(text.encode()).text == text
