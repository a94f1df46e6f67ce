"""A notebook serves wherever a script would."""

import json
import re
import sys

import pytest

from fairmark.course.loading import load_assignment
from fairmark.languages import registry
from fairmark.languages.finding.readings import readings
from fairmark.languages.parsing import source_texts
from fairmark.languages.python.notebooks.magics import as_python
from fairmark.languages.python.notebooks.reading import problem_with, script_of
from fairmark.model.errors import CourseError
from harness import checks, grade_files, lost, make_course
from manual_pages import manual
from notebooks import Markdown, notebook

AREA, SIDE = "def area(side):\n    return side * side", "def side(area):\n    return math.isqrt(area)"
PROGRAM = "if __name__ == '__main__':\n    print(area(int(input())))"
CELLS = (Markdown("# Squares"), "%matplotlib inline\n!echo hello\nimport math", AREA, SIDE, PROGRAM)
SCRIPT = f"import math\n{AREA}\n{SIDE}\n{PROGRAM}\n"
EXPORT = SCRIPT.replace("import math", "# In[1]:\n\nget_ipython().system('echo hello')\nimport math")
COURSE = {
    "reference/squares/squares.ipynb": notebook(*CELLS),
    "reference/squares/musings.ipynb": b"not even JSON",
    "graders/squares/assignment.toml": 'title = "Squares"\nmain = "squares"',
    "graders/squares/test_squares.py": """
        from squares import area, side
        def test_area(): assert area(3) == 9
        def test_side(): assert side(16) == 4
    """,
    "fixtures/squares/five.in": "5\n",
    "expected_output/squares/five.out": "25\n",
}
TEST_SIDE, GOLDEN = "test_squares.py::test_side", "golden::five"
RAISES = "def side(area):\n    root = 0\n    return area // root"
CLASS = {
    "script": {"squares.py": SCRIPT},
    "notebook": {"squares.ipynb": notebook(*CELLS)},
    "untitled": {"Untitled1.ipynb": notebook(*CELLS)},
    "exported": {"squares.ipynb": notebook(*CELLS), "squares.py": EXPORT},
    "tried-out": {"squares.py": SCRIPT, "squares.ipynb": notebook("from squares import *", "area(2)")},
    "two-notebooks": {
        "squares.ipynb": notebook("from roots import side", AREA, PROGRAM),
        "roots.ipynb": notebook("import math", SIDE),
    },
    "pasted-outputs": {"squares.ipynb": notebook(*CELLS[:3], RAISES, printed="25\n")},
    "raising-cell": {"squares.ipynb": notebook("display(1)", "1 / 0", *CELLS)},
    "unfinished-cell": {"squares.ipynb": notebook("import math", "def side(area:\n    pass", AREA)},
    "stale-export": {"squares.ipynb": notebook(*CELLS), "squares.py": EXPORT.replace("math.isqrt", "abs")},
    "cut-short": {"squares.ipynb": notebook(*CELLS)[:-40]},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    return grade_files(make_course(folder, COURSE), "squares", CLASS, folder, args=["--no-cache"])


@pytest.mark.parametrize("student", list(CLASS)[:6])
def test_right_work_gets_full_marks_and_no_doubt(graded, student):
    assert (graded[student]["state"], graded[student]["score"]) == ("graded", 3)


def test_saved_outputs_count_for_nothing(graded):
    assert lost(graded["pasted-outputs"]) == {TEST_SIDE, GOLDEN}


def test_a_cell_that_fails_costs_only_what_needs_it(graded):
    assert lost(graded["raising-cell"]) == {GOLDEN}
    assert lost(graded["unfinished-cell"]) == {TEST_SIDE, GOLDEN}


def test_messages_name_the_cell_and_its_line(graded):
    [frame] = checks(graded["pasted-outputs"])[TEST_SIDE]["evidence"]["frames"]
    assert (frame["file"], frame["line"]) == ("squares.ipynb, cell 4", 3)
    assert graded["pasted-outputs"]["sources"][frame["file"]] == RAISES + "\n"
    assert "squares.ipynb, cell 2, line 1" in checks(graded["raising-cell"])[GOLDEN]["message"]


def test_an_export_that_differs_from_its_notebook_is_a_doubt(graded):
    [doubt] = graded["stale-export"]["doubts"]
    assert sorted(answer["score"] for answer in doubt["answers"]) == [1, 3]


def test_a_broken_notebook_is_the_students_fault(graded):
    assert (graded["cut-short"]["state"], graded["cut-short"]["score"]) == ("graded", 0)
    for check in checks(graded["cut-short"]).values():
        assert check["status"] == "blocked" and "squares.ipynb is damaged" in check["message"]


def test_the_manuals_example(tmp_path):
    section = manual("handins.md#notebooks")
    files = {
        "reference/calc/calc.py": "limit = 10\ndef double(x): return x + x",
        "graders/calc/test_calc.py": """
            import calc
            def test_double(): assert calc.double(4) == 8
            def test_limit(): assert calc.limit == 10
        """,
    }
    work = notebook(Markdown("# Title"), *re.findall(r"```python\n(.*?)```", section, re.S))
    [record] = grade_files(
        make_course(tmp_path, files), "calc", {"a": {"calc.ipynb": work}}, tmp_path
    ).values()
    [check] = lost(record)
    assert check == "test_calc.py::test_limit"
    assert re.search(r"the place: `(.*?)`", section)[1] in checks(record)[check]["message"]


def test_a_broken_reference_is_the_instructors(tmp_path):
    course = make_course(tmp_path, {**COURSE, "reference/squares/squares.ipynb": b"{}"})
    with pytest.raises(CourseError, match=r"reference.squares.squares\.ipynb is damaged"):
        load_assignment(course, "squares")


def test_structure_checks_and_similarity_see_the_work_alone(tmp_path):
    assignment, python = load_assignment(make_course(tmp_path, COURSE), "squares"), registry.load("python")
    files = {"squares.ipynb": notebook(*CELLS), "scribbles.ipynb": notebook("import numpy", "def (")}
    assert len(readings(files, assignment)) == 1
    assert list(python.build(files, assignment).work) == ["squares.py"]
    texts, _ = source_texts(files, registry.built_in()["python"])
    assert AREA in texts["squares.ipynb"] and "Squares" not in texts["squares.ipynb"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("x = 1\n%who\n!ls -l \\\n  /tmp\nlen?\n??len\npip install numpy", 1),
        ("x = 1\nfiles = !ls\nt = %timeit -o x\nget_ipython().system('ls')", 1),
        ("x = 0\nfor n in (1, 2):\n    !echo $n\nx = n", 2),
        ("x = (7\n% 4\n!= 0)", True),
        ("x = 7 \\\n% 4", 3),
        ("x = '''it's (\n%d\n!'''\n%who", "it's (\n%d\n!"),
        ("x = '(' # it's [\n%who", "("),
        ("%time x = 5", 5),
        ("%%time\nx = 5", 5),
        ("%%writefile squares.py\nx = 5", 5),
        ("%%writefile squares.py\nimport squares\nx = squares.__name__", "__main__"),
        ("\n%%bash\nx=5; echo 'a", None),
        ("  x = 1\n  if x:\n      x = 2", 2),
        ("from IPython.display import display, HTML as H\nx = H('<b>')", ""),
        ("from IPython.display import (\n  Image,\n  HTML)\nx = HTML('<b>')", ""),
        ("from IPython.display import *\nx = clear_output(wait=True)", ""),
        ("import IPython.display as shown\nx = shown.Audio([], rate=1)", ""),
        ("from IPython import display\nx = display.clear_output()", ""),
        ("x = %time 2 + 3", 5),
        ("from google.colab import drive\ndrive.mount('/content/drive')\ncd data\nls\npip list\nx = 1", 1),
    ],
)
def test_what_only_ipython_understands_is_skipped_and_no_line_moves(cell, value):
    python, scope = as_python(cell), {"__name__": "__main__"}
    exec(python, scope)
    sys.modules.pop("squares", None)
    assert (scope.get("x"), len(python.splitlines())) == (value, len(cell.splitlines()))


def test_a_cell_may_await():
    scope, slow = {}, "import asyncio\nasync def slow(n): return await asyncio.sleep(0, n)"
    uses = "x = 'é', [await slow(n) for n in (1, 2)], await asyncio.gather(\n  slow(await slow(3)))"
    exec(script_of(notebook(slow, uses)), scope)
    scope["_event_loop"].close()
    assert scope["x"] == ("é", [1, 2], [3])


def test_a_later_cell_may_import_from_the_future():
    exec(script_of(notebook("x = 1", "from __future__ import annotations\ndef f(a: Later): pass")), {})


def test_a_notebook_of_the_previous_format_is_read():
    cell = {"cell_type": "code", "input": ["x = 1"], "language": "python", "metadata": {}, "outputs": []}
    old = {"metadata": {}, "nbformat": 3, "nbformat_minor": 0, "worksheets": [{"cells": [cell]}]}
    assert b"\nx = 1\n" in script_of(json.dumps(old).encode())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"def area(): pass", "damaged"),
        (b"[" * 100_000, "damaged"),
        (notebook("x").replace(b'"x"', b"7"), "damaged"),
        (notebook("x").replace(b' "cells"', b'<<<<<<< HEAD\n "cells"'), "merge conflict"),
        (notebook("x <- 1", language="R"), "in R, not in Python"),
        (b"[" + b"0," * 6_000_000 + b"0]", "Clear its outputs"),
    ],
    ids=range(6),
)
def test_an_unreadable_notebook_names_its_cause(data, words):
    assert words in str(problem_with("a.ipynb", data))
