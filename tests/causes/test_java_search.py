"""The search on Java hand-ins, under tests that are written in Python."""

import pytest

from causes.mends import edited, line_of, mended
from fairmark.languages.java import jdk
from fairmark.model.errors import MachineError
from harness import grade_files, make_course

RIGHT = """\
public class Words {
    public static int count(String wanted, String text) {
        int found = 0;
        for (String word : text.split(" "))
            if (word.equals(wanted)) found++;
        return found;
    }

    public static int digits(int number) {
        int digits = 1;
        while (number >= 10) {
            number /= 10;
            digits++;
        }
        return digits;
    }
}
"""
TESTS = """
from words import Words
count, digits = Words.count, Words.digits

def test_twice(): assert count("to", "to be or not to be") == 2
def test_never(): assert count("be", "a bee") == 0
def test_small(): assert digits(7) == 1
def test_ten(): assert digits(10) == 2
"""
STUDENTS = {
    "identity": edited(RIGHT, ("word.equals(wanted)", "word == wanted")),
    "semicolon": edited(RIGHT, ("int digits = 1;", "int digits = 1")),
    "loop": edited(RIGHT, ("            number /= 10;\n", "")),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    try:
        jdk.find()
    except MachineError as error:
        pytest.skip(str(error))
    home = tmp_path_factory.mktemp("java-causes")
    files = {
        "graders/words/assignment.toml": 'title = "Words"\nlanguages = ["java"]\n[limits]\nseconds = 1\n',
        "graders/words/test_words.py": TESTS,
        "reference/words/Words.java": RIGHT,
    }
    students = {name: {"Words.java": text} for name, text in STUDENTS.items()}
    return grade_files(make_course(home, files), "words", students, home, explain=True)


@pytest.mark.parametrize("name", STUDENTS)
def test_the_mend_gives_back_the_right_program(graded, name):
    [cause] = graded[name]["causes"]
    assert cause["proven"] and cause["file"] == "Words.java"
    assert sorted(mended(STUDENTS[name], cause).split("\n")) == sorted(RIGHT.split("\n"))


def test_lines_and_slips(graded):
    identity, semicolon, loop = (graded[name]["causes"][0] for name in STUDENTS)
    assert identity["line"] == 5 and "compared with ==" in identity["slip"]["template"]
    assert semicolon["line"] == line_of(RIGHT, "int digits = 1")
    assert loop["line"] == line_of(RIGHT, "while")
