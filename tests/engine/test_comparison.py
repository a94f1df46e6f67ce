"""What a golden case's comparison lets through, and what it does not."""

from fractions import Fraction

import pytest

from fairmark.attempts.comparison import compare_text
from fairmark.course.loading import load_assignment
from fairmark.judge.declaration import read_declaration
from fairmark.model.assignment import Comparison
from harness import make_course


@pytest.mark.parametrize(
    ("expected", "actual", "passes"),
    [
        ("t =   0.00 s", "t =  -0.00 s", True),
        ("t =  10.00 s", "t =   9.99 s", True),
        ("|10.00  |3|", "|9.99   |3|", True),
        ("t = 0.00", "t =-0.00", True),
        ("  0.00  10.00", " -0.00   9.99", True),
        ("t = 10.00", "t = 9.99", True),
        ("t = 10.00", "t =  10.00", False),
        ("t =  0.00", "t =   -0.00", False),
        ("t = 10.00", "t =    9.99", False),
        ("a b 10.00", "a  b 9.99", False),
        ("t =  10.00", "t =   9.90", False),
    ],
)
def test_padding_may_follow_a_number_within_the_tolerance(expected, actual, passes):
    for in_any_order in (False, True):
        options = Comparison(float_tolerance=Fraction("0.02"), ignore_line_order=in_any_order)
        assert (compare_text(expected.encode(), actual.encode(), options) is None) == passes


@pytest.mark.parametrize("unseen", ["\ufeff", "\x1b[H\x1b[2J\x1b[3J", "\x1b[2J\x1b[H", "\x1bc"])
def test_what_no_reader_sees_is_not_compared(unseen):
    assert compare_text(f"{unseen}Menu\n".encode(), b"Menu\n", Comparison()) is None
    assert compare_text(b"Menu\n", f"{unseen}Menu\n".encode(), Comparison()) is None
    assert compare_text(b"Menu\n", f"{unseen}menu\n".encode(), Comparison()) is not None


def assignment(tmp_path, settings, files=None):
    course = {"graders/w/assignment.toml": f'title = "W"\n{settings}', "reference/w/main.py": ""}
    return load_assignment(make_course(tmp_path, course | (files or {})), "w")


def test_a_data_file_loses_its_byte_order_mark(tmp_path):
    [case] = assignment(tmp_path, "", {"fixtures/w/one.files/data.csv": "1,2".encode("utf-8-sig")}).cases
    assert case.inputs == {"data.csv": b"1,2"}


def test_a_huge_declaration_is_ignored_with_a_note(tmp_path):
    staged = assignment(tmp_path, '[[stages]]\nname = "first"')
    assert read_declaration({"fairmark.toml": b'stage = "first"'}, staged).stage == "first"
    [note] = read_declaration({"fairmark.toml": b"k." * 15_000 + b"k = 1"}, staged).notes
    assert "larger than the limit of 4 KB" in str(note)


def test_each_copy_of_the_work_has_its_own_declaration(tmp_path):
    staged = assignment(tmp_path, '[[stages]]\nname = "first"\n[[stages]]\nname = "second"')
    files = {"v1/fairmark.toml": b"stage = 1", "v2/fairmark.toml": b"stage = 2"}
    assert [read_declaration(files, staged, home).stage for home in ("v1/", "v2/src/")] == ["first", "second"]
