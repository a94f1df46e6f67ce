"""The search, through the command line, on one class of Python hand-ins."""

import json
import re
import subprocess
import sys

import pytest

from causes.mends import edited, line_of, mended
from harness import fairmark, lost, make_course, records, write_files

RIGHT = """\
def count_over(limit, marks):
    count = 0
    for mark in marks:
        if mark > limit:
            count += 1
    return count


def has_fail(marks):
    for mark in marks:
        if mark < 5:
            return True
    return False


def digit_sums(numbers):
    sums = []
    at = 0
    while at < len(numbers):
        rest, total = numbers[at], 0
        while rest > 0:
            total += rest % 10
            rest //= 10
        sums.append(total)
        at += 1
    return sums


def best(marks):
    return max(marks)


class Seat:
    def __init__(self, row):
        self.row = row

    def __eq__(self, other):
        return self.row == other.row

    def __hash__(self):
        return hash(self.row)

    def label(self):
        return "Row " + str(self.row)
"""
TESTS = """
import pytest
from marks import Seat, best, count_over, digit_sums, has_fail

@pytest.mark.parametrize("limit, marks, count", [(5, [4, 5, 6], 1), (2, [9, 8, 2, 7], 3), (7, [], 0)])
def test_count(limit, marks, count): assert count_over(limit, marks) == count
@pytest.mark.group("fails")
def test_late_fail(): assert has_fail([7, 8, 3])
@pytest.mark.group("fails")
def test_no_fail(): assert has_fail([5, 9]) is False
def test_sums(): assert digit_sums([12, 305]) == [3, 8]
def test_label(): assert Seat(3).label() == "Row 3"
def test_seats(): assert len({Seat(1), Seat(1), Seat(2)}) == 2
def test_seat_as_key(): assert {Seat(4): 1}[Seat(4)] == 1
"""
HIDDEN = """
import pytest
from marks import best

@pytest.mark.hidden
def test_best(): assert best([31, 4159, 26]) == 4159 and best([2, 7]) == 7
"""
SETTINGS = """
title = "Marks"
[limits]
seconds = 0.3
[groups.fails]
all_or_nothing = true
[feedback]
show = "mend"
"""
BOUNDARY = ("mark > limit", "mark >= limit")
IN_LOOP = (
    "            return True\n    return False",
    "            return True\n        else:\n            return False",
)
STUDENTS = {
    "right": RIGHT,
    "two-slips": edited(RIGHT, BOUNDARY, IN_LOOP),
    "printed": edited(RIGHT, ("return count", "print(count)"), ("def count_over", "# Año\ndef count_over")),
    "outer-loop": edited(RIGHT, ("        at += 1\n", "")),
    "no-colon": edited(RIGHT, ("def has_fail(marks):", "def has_fail(marks)")),
    "misnamed": edited(RIGHT, ("def label", "def lable")),
    "misspelt-field": edited(RIGHT, ("self.row = row", "self.rows = row")),
    "no-hash": edited(
        RIGHT, ("    def __hash__(self):\n        return hash(self.row)\n\n", ""), ('"Row "', '"row "')
    ),
    "hidden-only": edited(RIGHT, ("max(marks)", "min(marks)")),
    # No small edit mends it, though `size - 1` passes one more case.
    "unmendable": edited(
        RIGHT,
        (RIGHT[RIGHT.index("    sums = []") : RIGHT.index("\n\ndef best")], "    pass\n"),
        (
            RIGHT[RIGHT.index("    count = 0") : RIGHT.index("\n\ndef has_fail")],
            "    size = len(marks)\n    return size\n",
        ),
    ),
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("causes")
    graders = {"assignment.toml": SETTINGS, "test_marks.py": TESTS, "test_secret.py": HIDDEN}
    make_course(
        home, {"reference/marks/marks.py": RIGHT, **{f"graders/marks/{n}": t for n, t in graders.items()}}
    )
    write_files(home / "class", {f"{name}/marks.py": text for name, text in STUDENTS.items()})
    as_windows_saves_it = STUDENTS["printed"].replace("\n", "\r\n").encode("cp1252")
    write_files(home / "class", {"printed/marks.py": b"# coding: cp1252\r\n" + as_windows_saves_it})
    return home


def grade(home, out, *options):
    done = fairmark(
        "grade", "marks", home / "class", "--course", home / "course", "--out", home / out, *options
    )
    assert done.returncode == 0 and "No line could be sought" not in done.stdout, done.stdout + done.stderr
    return records(home / out)


@pytest.fixture(scope="module")
def graded(home):
    return grade(home, "out", "--jobs", "2")


@pytest.fixture(scope="module")
def unexplained(home, graded):
    return grade(home, "plain", "--no-explain")


def slip(cause):
    return cause["slip"]["template"]


def test_each_lost_check_is_in_one_cause_and_no_mark_moves(graded, unexplained):
    assert graded["right"]["causes"] == []
    for name, record in graded.items():
        assert (
            record["checks"] == unexplained[name]["checks"] and record["score"] == unexplained[name]["score"]
        )
        for causes in (record["causes"], unexplained[name]["causes"]):
            short = [check["id"] for check in record["checks"] if check["score"] < check["max_score"]]
            assert sorted(check for cause in causes for check in cause["checks"]) == sorted(short)
            points = [cause["points"] for cause in causes]
            assert points == sorted(points, reverse=True)
            assert sum(points) == pytest.approx(record["max_score"] - record["score"], abs=0.02)
        assert not any(cause["proven"] or cause["mend"] for cause in unexplained[name]["causes"])


def test_plain_pytest_bears_out_the_proofs(home, graded, tmp_path):
    names = ["two-slips", "no-colon", "misnamed", "misspelt-field", "no-hash", "outer-loop"]
    for name in names:
        assert all(cause["proven"] for cause in graded[name]["causes"]), name
        module = name.replace("-", "_")
        tests = re.sub("from marks", f"from {module}", TESTS)
        write_files(
            tmp_path,
            {f"{module}.py": mended(STUDENTS[name], *graded[name]["causes"]), f"test_{module}.py": tests},
        )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert f"{9 * len(names)} passed" in done.stdout, done.stdout


def test_two_slips_are_two_causes_and_a_group_falls_with_its_check(graded):
    by_function = {cause["function"]: cause for cause in graded["two-slips"]["causes"]}
    boundary, early = by_function["count_over"], by_function["has_fail"]
    assert (boundary["line"], boundary["written"], boundary["meant"]) == (4, ">=", ">")
    assert boundary["mend"] == [
        {"file": "marks.py", "line": 4, "through": 4, "text": "        if mark > limit:"}
    ]
    assert "returns inside the loop" in slip(early)
    assert early["brought_down"] == ["test_marks.py::test_no_fail"] and len(early["checks"]) == 2


def test_lines_are_those_of_the_file_as_it_was_saved(graded):
    [cause] = graded["printed"]["causes"]
    assert cause["proven"] and "printed, and not returned" in slip(cause)
    assert cause["line"] == line_of(STUDENTS["printed"], "print(count)") + 1


def test_of_two_loops_the_endless_one_is_told_only_by_a_search(graded, unexplained):
    [guess], [cause] = unexplained["outer-loop"]["causes"], graded["outer-loop"]["causes"]
    assert guess["function"] == "digit_sums" and guess["line"] is None
    assert cause["line"] == line_of(RIGHT, "while at")
    assert [entry["text"].strip() for entry in cause["mend"]] == ["at += 1"]


def test_one_mistake_is_one_cause_with_or_without_a_search(graded, unexplained):
    for name, fragment in [("no-colon", "def has_fail"), ("misspelt-field", "self.rows")]:
        [cause], [_] = graded[name]["causes"], unexplained[name]["causes"]
        assert cause["line"] == line_of(STUDENTS[name], fragment)
    # The lines that raise are right.
    assert unexplained["misspelt-field"]["causes"][0]["line"] is None
    assert [len(cause["checks"]) for cause in unexplained["no-hash"]["causes"]] == [2, 1]


def test_an_edit_that_only_fits_the_checks_proves_nothing(graded):
    causes = {cause["function"]: cause for cause in graded["unmendable"]["causes"]}
    assert lost(graded["unmendable"]) and not any(cause["proven"] for cause in causes.values())
    assert "not written yet" in slip(causes["digit_sums"])
    assert causes["digit_sums"]["line"] == line_of(STUDENTS["unmendable"], "    pass")


def test_a_hidden_check_gives_a_student_only_the_line(home, graded):
    [cause] = graded["hidden-only"]["causes"]
    assert cause["mend"][0]["text"] == "    return max(marks)"
    done = fairmark(
        "check", "marks", home / "class/hidden-only", "--course", home / "course", "--out", home / "own"
    )
    [shown] = records(home / "own").popitem()[1]["causes"]
    assert (shown["line"], shown["mend"], shown["slip"]) == (cause["line"], [], None)
    pages = [home / "out/students/hidden-only.html", home / "own/index.html", home / "own/results.json"]
    for text in [done.stdout, *(page.read_text("utf-8") for page in pages)]:
        assert "4159" not in text and "return max" not in re.sub("<[^>]*>", "", text)


def test_a_second_run_finds_the_same_and_rewrites_no_page(home, graded):
    page = home / "out/students/two-slips.html"
    written = page.stat().st_mtime_ns
    again = grade(home, "out", "--jobs", "1")
    assert [record["causes"] for record in again.values()] == [record["causes"] for record in graded.values()]
    assert page.stat().st_mtime_ns == written


def test_a_pack_works_from_operators_alone(home):
    packed = fairmark(
        "pack", "marks", "--for", "student", "--course", home / "course", "--out", home / "pack"
    )
    assert packed.returncode == 0, packed.stderr
    fairmark("check", "marks", home / "class/two-slips", "--course", home / "pack", "--out", home / "packed")
    [record] = json.loads((home / "packed/results.json").read_bytes())["submissions"]
    assert [cause["proven"] for cause in record["causes"]] == [True, True]
    assert mended(STUDENTS["two-slips"], *record["causes"]) == RIGHT


@pytest.mark.parametrize("command", ["grade", "check"])
def test_a_mend_may_give_another_answer_that_a_passed_check_also_takes(tmp_path, command):
    right = "def mean(numbers):\n    return sum(numbers) / len(numbers)\n"
    tests = """from stats import mean
def test_whole(): assert mean([1, 2, 6]) == 3
def test_half(): assert mean([1, 2]) == 1.5
"""
    course = make_course(tmp_path, {"graders/lab/test_stats.py": tests, "reference/lab/stats.py": right})
    work = write_files(tmp_path / "class", {"a/stats.py": right.replace("/", "//")})
    if command == "check":
        assert (
            fairmark("pack", "lab", "--for", "student", "--out", tmp_path / "pack", cwd=course).returncode
            == 0
        )
        course, work = tmp_path / "pack", work / "a"
    fairmark(command, "lab", work, "--course", course, "--out", tmp_path / "out")
    [record] = records(tmp_path / "out").values()
    assert [(cause["line"], cause["proven"]) for cause in record["causes"]] == [(2, True)]
