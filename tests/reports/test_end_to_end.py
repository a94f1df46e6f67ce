"""Faults that users of other graders met in their reports, from a real submission to its pages."""

import csv
import re
from html import unescape

import pytest

from harness import checks, fairmark, grade_files, make_course, read_files, write_files
from reports.made_up import CANARY

LONG_LINE = ", ".join(map(str, range(300)))
PROGRAM = """
    import sys

    def echo(word):
        return word

    if __name__ == "__main__":
        case = input()
        if case == "names":
            for _ in range(3):
                input("Name: ")
            print(", ".join(map(str, range(300))))
        else:
            sys.stdout.buffer.write({"wall": b"#  #\\n", "byte": b"y\\n"}[case])
"""
FAULTY = (
    PROGRAM.replace("return word", "print(word); raise ValueError(word)")
    .replace("#  #", "#  # ")
    .replace('b"y', 'b"\\xff')
    .replace("range(300)))", 'range(300))).replace("250,", "250")')
)
COURSE = {
    "graders/echo/assignment.toml": 'title = "Echo"\nmain = "main"\nlocale = "es"\n',
    "graders/echo/test_hidden.py": f'''
        import pytest
        from main import echo

        @pytest.mark.hidden
        @pytest.mark.hint("Give the word back.")
        @pytest.mark.parametrize("word", ["{CANARY}"])
        def test_echo(word):
            """Echoes any word"""
            assert echo(word) == word
    ''',
    "reference/echo/main.py": PROGRAM,
    "fixtures/echo/wall.in": "wall\n",
    "fixtures/echo/byte.in": "byte\n",
    "fixtures/echo/names.in": "names\na\nb\nc\n",
    "expected_output/echo/wall.out": "#  #\n",
    "expected_output/echo/byte.out": "y\n",
    "expected_output/echo/names.out": "Name: " * 3 + LONG_LINE + "\n",
}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("echo")
    records = grade_files(make_course(folder, COURSE), "echo", {"s": {"main.py": FAULTY}}, folder)
    assert (records["s"]["score"], len(checks(records["s"]))) == (0, 4)
    return read_files(folder / "out")


def test_a_bad_byte_a_trailing_space_and_a_far_comma_are_all_marked(written):
    marks = re.findall("<mark>(.*?)</mark>", written["students/s.html"])
    assert sorted(unescape(re.sub("<.*?>", "", mark)) for mark in marks) == [",", "\\xff", "y", "␣"]


def test_a_hidden_value_that_is_printed_and_raised_reaches_only_the_instructor(written):
    page = written["students/s.html"]
    assert CANARY not in page
    assert "Echoes any word" in page and "Give the word back." in page
    assert CANARY in written["details/s.html"]


def test_the_engines_sentences_reach_the_student_translated(written):
    assert "Tu salida" in written["students/s.html"]
    assert "Your output" in written["details/s.html"]


def test_markup_in_a_name_or_in_output_stays_text(tmp_path):
    markup = "<img src=x>[blink]\x1b[2J\x1b]0;title\x07\u202e"
    student, file = f"=1+1{markup}", "<img src=x>.py"
    program = f"print({markup!r}, '\\n::error::x')\n__import__({file[:-3]!r})"
    work = write_files(tmp_path / "class" / student, {"main.py": program, file: f"raise OSError({markup!r})"})
    course, out = make_course(tmp_path, COURSE), tmp_path / "out"
    graded = fairmark("grade", "echo", work.parent, "--course", course, "--out", out, "--similarity")
    checked = fairmark("check", "echo", work, "--course", course)
    assert (graded.returncode, checked.returncode) == (0, 1), graded.stderr + checked.stderr
    for printed in (graded.stdout, checked.stdout):
        assert "<img src=x>[blink]" in printed
        assert set(printed).isdisjoint("\x1b\x07\u202e")
        assert not re.search(r"^\s*::", printed, re.M)
    assert "\\e[2J" in checked.stdout and f"{file}:1" in checked.stdout
    files = read_files(out)
    for page in (text for path, text in files.items() if path.endswith(".html")):
        assert "<img" not in page and set(page).isdisjoint("\x1b\x07\u202e")
    pages = [text for path, text in files.items() if path.startswith(("students/", "details/"))]
    assert ["&lt;img src=x&gt;" in page for page in pages] == [True, True]
    assert next(csv.DictReader(files["grades.csv"].splitlines()))["id"].startswith("'=1+1<img")
