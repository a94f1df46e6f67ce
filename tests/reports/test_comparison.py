import random

import pytest

from fairmark.model.results import Difference
from fairmark.model.text import from_bytes
from fairmark.reports.comparison import compare
from fairmark.reports.visible import PLAIN, Ink, legible, output_lines
from reports.made_up import board


def drawn(side):
    return side and "".join(f"[{s.text}]" if s.differs else s.text for s in side.line).replace("][", "")


def differing(expected, actual, **fields):
    rows = compare(Difference("stdout", expected, actual, **fields)).rows
    return [(drawn(row.expected), drawn(row.actual)) for row in rows if row.differs]


@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        ("#  #\n", "#  # \n", [("#  #", "#  #[␣]")]),
        ("5\n", "5", [("5[↵]", "5")]),
        ("5\n", "5\r\n", [("5", "5[\\r]")]),
        ("a b\n", "a\tb\n", [("a[␣]b", "a[→]b")]),
        ("a b\n", "a\u00a0b\n", [("a[␣]b", "a[\\u00a0]b")]),
        ("ok\n", "\ufeffok\n", [("ok", "[\\ufeff]ok")]),
        ("é\n", "e\u0301\n", [("[é]", "[e\\u0301]")]),
        ("y\n", from_bytes(b"\xff\n"), [("[y]", "[\\xff]")]),
        ("a\nb\n", "a\n\nb\n", [(None, "[↵]")]),
        ("a\nb\nc\n", "a\nc\n", [("[b]", None)]),
        ("a\nend\n", "a\ndebug\nend", [(None, "[debug]"), ("end[↵]", "end")]),
        ("yes\n", "", [("[yes]", None)]),
        ("x\n", "\x1b[2Jx\n", [("x", "[\\e[2J]x")]),
        ("\x1b[33mR\x1b[0m", "\x1b[33mR\x1b[m", [("\\e[33mR\\e[[0]m", "\\e[33mR\\e[m")]),
    ],
)
def test_the_differing_characters_are_marked_and_visible(expected, actual, shown):
    assert differing(expected, actual) == shown


def test_a_board_keeps_its_rows_and_columns():
    empty, piece = ". . . .\n", ". P . .\n"
    assert differing(empty + piece + empty * 2, empty * 2 + piece + empty) == [
        (". [P] . .", ". [.] . ."),
        (". [.] . .", ". [P] . ."),
    ]


def test_a_wrong_colour_is_marked_and_named():
    assert differing(board(0), board(0, colour=34)) == [("1 [♜] - - - - - - -",) * 2]
    notes = compare(Difference("text", board(0), board(0, colour=34))).notes
    assert list(map(str, notes)) == ["Only the colours differ."]


def test_prompts_and_a_long_line_do_not_hide_the_difference():
    line = "Name: " * 3 + ", ".join(map(str, range(400))) + "\n"
    [(expected, actual)] = differing(line, line.replace("250, ", "250 "))
    assert "249, 250[,] 251" in expected
    assert "249, 250 251" in actual
    assert expected.startswith("…") and len(expected) < 320


def test_a_long_output_is_cut_to_the_region_that_differs():
    lines = [f"line {number}\n" for number in range(5000)]
    changed = [*lines[:4000], "oops\n", *lines[4001:]]
    rows = compare(Difference("stdout", "".join(lines), "".join(changed), first_line=11)).rows
    assert len(rows) < 30
    assert [row.actual.number for row in rows if row.differs] == [4011]


def test_lines_within_a_tolerance_are_not_marked():
    assert differing("0.3\n1\n", "0.30001\n2\n", accepted_lines=(0,)) == [("[1]", "[2]")]


def test_any_two_different_texts_show_a_mark_and_nothing_unprintable():
    pieces = ["a", "b", " ", "  ", "\n", "\r", "\t", "♜", "\x1b[31m", "\x1b[0m", "\x1b", "\u200b", "\x85"]
    chance = random.Random(1)
    for _ in range(1500):
        expected, actual = ("".join(chance.choices(pieces, k=chance.randrange(9))) for _ in "ea")
        rows = compare(Difference("text", expected, actual)).rows
        spans = [span for row in rows for side in (row.expected, row.actual) if side for span in side.line]
        assert any(span.differs for span in spans) == (expected != actual), (expected, actual)
        assert all(span.text.replace("\t", "").isprintable() for span in spans)


def test_colours_last_until_they_are_reset():
    lines = output_lines("\x1b[1;91ma\nb\x1b[0;48;5;200;38;2;1;2;3mc\x1b[md")
    assert [[span.ink for span in line] for line in lines] == [
        [Ink(9, bold=True)],
        [Ink(9, bold=True), Ink("#010203", 200), PLAIN],
    ]


def test_text_cannot_turn_a_line_around():
    assert legible("a\u202eb\nñ") == "a\\u202eb\nñ"


@pytest.mark.parametrize(
    ("expected", "actual", "note"),
    [
        ("5 \u03a9", "5 \u2126", "These characters only look alike: yours is U+2126, and not U+03A9."),
        ("5 \u03a9", "5 \u03c9", "Only upper and lower case differ."),
        ("stra\u00dfe", "strasse", None),
        (" OO \n    \n", "    \n OO \n", None),
        (" OO \n    \n", "  OO\n    \n", None),
        (" OO\n\n", "\n OO\n", None),
        ("a b\nc\n", "a  b\nc\n", "Only spaces or line ends differ"),
    ],
)
def test_a_note_is_true_or_absent(expected, actual, note):
    notes = [str(one).partition(": ␣")[0] for one in compare(Difference("text", expected, actual)).notes]
    assert [one for one in notes if not one.startswith("In the marked parts")] == ([note] if note else [])
