"""Which mutants a source gives, and which of them an exclusion names."""

import pytest

from fairmark.course.loading import load_assignment
from fairmark.course.planted_bugs import load_planted_bugs
from fairmark.languages.python.edits import CAPABILITY as EDITS
from fairmark.model.errors import CourseError
from fairmark.mutation.exclusions import load_rules
from fairmark.mutation.planting import mutants_in, planted
from harness import ROOT, make_course

SOURCE = '''\
class Box:
    def fits(self, size: Literal[1]) -> bool:
        """Whether it is below 10."""
        if size < 10:
            self.log.append(size.copy())
        return all(self.sides)
'''
ENTRY = '[[leave_out]]\nfile = "box.py"\nreason = "Free."\n'


def assignment_with(tmp_path, rules="", source=SOURCE):
    files = {"graders/box/mutants.toml": rules, "reference/box/box.py": source}
    return load_assignment(make_course(tmp_path, files), "box")


def test_code_is_changed_but_neither_annotations_nor_docstrings():
    assert {(m.line, m.function, m.after[0].strip()) for m in mutants_in("box.py", SOURCE, EDITS)} == {
        (4, "Box.fits", "if size <= 10:"),
        (4, "Box.fits", "if size < 11:"),
        (4, "Box.fits", "if True:"),
        (4, "Box.fits", "if False:"),
        (5, "Box.fits", "pass"),
        (5, "Box.fits", "self.log.append(size)"),
        (6, "Box.fits", "pass"),
        (6, "Box.fits", "return any(self.sides)"),
    }


def test_a_file_keeps_its_encoding(tmp_path):
    text = "# coding: cp1252\r\nÑ = 1\r\n"
    assignment = assignment_with(tmp_path, source=text.encode("cp1252"))
    mutant = next(m for m in mutants_in("box.py", text.replace("\r", ""), EDITS) if m.after == ("Ñ = 2",))
    assert planted(mutant, assignment, None)["box.py"].decode("cp1252") == "# coding: cp1252\nÑ = 2\n"


def test_an_exclusion_outlives_moved_lines_and_new_spacing(tmp_path):
    rules = load_rules(assignment_with(tmp_path, ENTRY + 'function = "fits"\nbecomes = "size <= 10"'))
    moved = "import os\n\n" + SOURCE.replace("size < 10", "size<10")
    assert [m.line for m in mutants_in("box.py", moved, EDITS) if rules.exclusions[0].covers(m)] == [6]


@pytest.mark.parametrize(
    "rules, words",
    [
        (ENTRY + 'code = "size < 9"', r"number 1 \(Free.\) is stale: no mutant has that 'code'"),
        (ENTRY + 'function = "Box.fit"', "Did you mean 'Box.fits'"),
        (ENTRY + 'function = ["fits", "gone"]', "no mutant is in the function 'gone'"),
        (ENTRY.replace("box.py", "bax.py"), "Did you mean 'box.py'"),
        (ENTRY.replace("Free.", " "), "'leave_out.reason' is missing"),
        (ENTRY + 'code = ""', "is empty"),
        (ENTRY + "line = 4", "is unknown"),
        (ENTRY + "at_least = 90", "Move it above"),
        ("at_least = 0.9", "is a percentage"),
    ],
)
def test_a_wrong_or_stale_exclusion_is_named(tmp_path, rules, words):
    with pytest.raises(CourseError, match=words):
        load_rules(assignment_with(tmp_path, rules)).require_matches(
            list(mutants_in("box.py", SOURCE, EDITS))
        )


@pytest.mark.parametrize("name", ["battleship-p2", "battleship-p3"])
@pytest.mark.parametrize("language", ["python", "java"])
def test_each_bundled_fault_changes_one_file(name, language):
    versions = load_planted_bugs(load_assignment(ROOT, name)).versions(language)
    correct = versions.pop(None)
    assert [sum(files[path] != correct[path] for path in correct) for files in versions.values()] == [1] * 5
