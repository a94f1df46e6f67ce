"""Golden cases: what is compared, and what each option forgives."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairmark.attempts.comparison import compare_text
from fairmark.model.assignment import Comparison
from harness import checks, fairmark, grade_files, lost, make_course

TOLERANT = {"float_tolerance": Fraction("0.01")}


@pytest.mark.parametrize(
    ("expected", "actual", "options", "same"),
    [
        (b"5\n", b"5\r\n", {}, True),
        (b"5\r\n", b"5\n", {}, True),
        (b"5\n", b"5\r\n", {"strict_line_ends": True}, False),
        (b"5\n", b"5", {}, False),
        (b"a.c\n", b"abc\n", {}, False),
        (b"\xff\n", b"\xfe\n", {}, False),
        (b"#  #\n", b"#  # \n", {}, False),
        (b"#  #\n", b"#  # \t\n\n", {"ignore_trailing_space": True}, True),
        (b"#  #\n", b" #  #\n", {"ignore_trailing_space": True}, False),
        (b"x\n", b"\x1b[33mx\x1b[0m\n", {}, False),
        (b"x\n", b"\x1b[1;33mx\x1b[0m\n", {"ignore_colour": True}, True),
        (b"a\nb\n", b"b\na", {"ignore_line_order": True}, True),
        (b"a\nb\n", b"b\na\na\n", {"ignore_line_order": True}, False),
        (b"x = 1.00\n", b"x = 1.01\n", TOLERANT, True),
        (b"x = 1.00\n", b"x = 1e0\n", TOLERANT, True),
        (b"x = 1.00\n", b"x = 1.011\n", TOLERANT, False),
        (b"x = 1.00\n", b"y = 1.00\n", TOLERANT, False),
        (b"x = 1.00\n", b"x = nan\n", TOLERANT, False),
        (b"1 2\n", b"1\n", TOLERANT, False),
        (b"9.999\n5\n", b"5\n10.0\n", {**TOLERANT, "ignore_line_order": True}, True),
    ],
)
def test_options(expected, actual, options, same):
    assert (compare_text(expected, actual, Comparison(**options)) is None) == same


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.binary(max_size=20), st.binary(max_size=20))
def test_strict_comparison_is_equality(expected, actual):
    assert (compare_text(expected, actual, Comparison(strict_line_ends=True)) is None) == (expected == actual)


def test_a_long_output_is_cut_to_the_region_that_differs():
    lines = [f"line {n}" for n in range(5000)]
    long_line = "Name: " * 3000 + "a, b"
    expected = "\n".join([*lines, long_line, *lines]).encode()
    difference = compare_text(expected, expected.replace(b"a, b", b"a b"), Comparison())
    assert "Name: a, b\n" in difference.expected
    assert "Name: a b\n" in difference.actual
    assert difference.first_line + difference.actual.split("Name")[0].count("\n") == 5001
    assert len(difference.actual) < 5000


MAIN = """
    import sys

    if sys.argv[1:] == ["copy"]:
        out = open("out.txt", "w")
        out.write(open("in.txt").read().upper() + open("data/tail.txt").read())
    elif sys.argv[1:]:
        print("no such option", file=sys.stderr)
        sys.exit(2)
    else:
        print("warning", file=sys.stderr)
        print(repr(sys.stdin.read()))
"""
COURSE = {
    "graders/io/assignment.toml": """
        title = "Files"
        provided = ["data/tail.txt"]
        [cases.copy]
        args = ["copy"]
        outputs = ["out.txt"]
        [cases.usage]
        args = ["--what"]
        stderr = "nonempty"
        points = 2.5
        [cases.driven]
        driver = "use_it"
        hidden = true
    """,
    "graders/io/drivers/use_it.py": "from words import last_word\nprint(last_word('a b'))",
    "reference/io/main.py": MAIN,
    "reference/io/words.py": "def last_word(text): return text.split()[-1]",
    "reference/io/data/tail.txt": "!",
    "fixtures/io/echo.in": b"a\r\nb\r\n",
    "fixtures/io/copy.files/in.txt": "hi",
}
RIGHT = {"main.py": MAIN, "words.py": "def lastWord(text): return text.split()[-1]", "data/tail.txt": "mine"}


def edited(old, new, **more):
    assert old in MAIN
    return {**RIGHT, "main.py": MAIN.replace(old, new), **more}


def test_recording_and_then_each_stream_by_itself(tmp_path):
    course = make_course(tmp_path, COURSE)
    unrecorded = fairmark("verify", "--course", course)
    assert (unrecorded.returncode, "fairmark record io" in unrecorded.stdout) == (1, True)
    assert fairmark("record", "io", "--course", course).returncode == 0
    goldens = course / "expected_output/io"
    assert (goldens / "echo.out").read_text() == "'a\\nb\\n'\n"
    assert (goldens / "echo.err").read_text() == "warning\n"
    assert (goldens / "usage.exit").read_text() == "2\n"
    assert (goldens / "copy.files/out.txt").read_text() == "HI!"
    submissions = {
        "right": {f"lab/src/{path}": text for path, text in RIGHT.items()},
        "own-words": edited("no such option", "What?"),
        "silent": edited('print("no such option", file=sys.stderr)', "pass"),
        "status": edited("exit(2)", "exit(1)"),
        "stderr": edited("warning", "Warning"),
        "wrong-file": edited(".upper()", ""),
        "brings-the-file": edited('"out.txt", "w"', '"other.txt", "w"', **{"out.txt": "HI!"}),
        "no-function": {**RIGHT, "words.py": "def last_wrd(text): pass"},
        "asks-twice": edited("sys.stdin.read()", "input() + input() + input()"),
    }
    graded = grade_files(course, "io", submissions, tmp_path)
    found = {
        name: {key: checks(record)[key]["message"] for key in lost(record)} for name, record in graded.items()
    }
    assert found == {
        "right": {},
        "own-words": {},
        "silent": {
            "golden::usage": "Your program must write an error message to stderr here, but it wrote none."
        },
        "status": {"golden::usage": "Your program's exit status was 1, not 2."},
        "stderr": {"golden::echo": "What your program wrote to stderr differs at line 1."},
        "wrong-file": {"golden::copy": "The file out.txt differs at line 1."},
        "brings-the-file": {"golden::copy": "Your program did not write the file out.txt."},
        "no-function": {
            "golden::driven": "words has nothing called last_word. "
            "Did you mean last_wrd? If so, rename it to last_word."
        },
        "asks-twice": {
            "golden::echo": "Your program crashed with EOFError: EOF when reading a line. "
            "See main.py, line 12. It asks for more input than this check gives it."
        },
    }
    assert (graded["status"]["score"], graded["status"]["max_score"]) == (3, 5.5)


def test_a_stale_golden_file_stops_grading(tmp_path):
    files = {"reference/a/main.py": "print(2)", "fixtures/a/one.in": "", "expected_output/a/one.out": "1\n"}
    course = make_course(
        tmp_path, {**files, "graders/a/assignment.toml": 'title = "A"', "class/x/main.py": "print(2)"}
    )
    assert fairmark("verify", "a", "--course", course).returncode == 1
    done = fairmark("grade", "a", course / "class", "--course", course, "--out", tmp_path / "out")
    assert (done.returncode, "golden::one" in done.stderr, "fairmark record a" in done.stderr) == (
        2,
        True,
        True,
    )
    assert not (tmp_path / "out/results.json").exists()


@pytest.mark.parametrize(
    ("main", "words"),
    [
        ("raise ValueError('oops')", "ValueError: oops"),
        ("import time; print(time.time_ns())", "from run to run"),
    ],
)
def test_nothing_is_recorded_from_a_bad_reference(tmp_path, main, words):
    files = {"reference/a/main.py": main, "fixtures/a/one.in": "", "expected_output/a/one.out": "kept"}
    course = make_course(tmp_path, {**files, "graders/a/assignment.toml": 'title = "A"'})
    done = fairmark("record", "a", "--course", course)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert (course / "expected_output/a/one.out").read_text() == "kept"
