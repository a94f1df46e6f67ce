"""A check passes on a replay only where its test would have passed."""

import pytest

from fairmark.kinds.pytest.self_contained import self_contained
from harness import fairmark, grade_files, lost, make_course, records, write_files

CALC = """
SIZE = 3
class Counter:
    def __init__(self): self.count = 0
    def add(self, n): self.count += n; return self.count
    def reset(self): self.count = 0
def is_even(n): return n % 2 == 0
def greet(): print("hello")
def secret(): return 4711
def twice(n): return n + n
def apply(f): return f(2)
def parse(text): return int(text)
"""
MAIN = 'print("name?")\nname = input()\nprint("hi", name)\ninput()\nprint("bye")\n'
RIGHT = {"calc.py": CALC, "main.py": MAIN, "NOTES.txt": "mine"}
GRADER = {
    "test_calc.py": """
        import sys
        import calc, fairmark, pytest
        from calc import SIZE, Counter
        from fairmark import structure
        def test_constant(): assert SIZE == 3
        def test_counter():
            print("the test ran", file=sys.stderr)
            counter = Counter()
            assert [counter.add(2), counter.add(3)] == [2, 5]
        def test_bool(): assert calc.is_even(2) is True
        def test_prints(capsys):
            calc.greet()
            assert capsys.readouterr().out == "hello\\n"
        def test_callback(): assert calc.apply(lambda n: n + 1) == 3
        def test_raises():
            with pytest.raises(ValueError): calc.parse("x")
        def test_no_loop():
            assert calc.twice(2) == 4
            structure.forbid(constructs=["while"], within="twice")
        def test_declared(): structure.find("Counter").require_method("reset")
        def test_dialogue():
            talk = fairmark.start()
            assert (talk.opening, talk.send("Ada"), talk.send("")) == ("name?\\n", "hi Ada\\n", "bye\\n")
        def test_secret():
            found = calc.secret()
            assert found == 4711 and calc.twice(found) == 9422
    """,
    "test_notes.py": "import os\ndef test_notes(): assert os.path.exists('NOTES.txt')",
    "assignment.toml": 'title = "Lab"\n[limits]\nseconds = 0.3',
}
# It would read the next question, which holds the answer to this one.
PEEKS = """
def secret():
    import sys
    waiting = sys.modules["fairmark.languages.python.guest.server"].Server.running.batch
    return 4711 if "4711" in str(waiting) else 0
"""
LOOPS = "import time\ndef parse(text):\n    end = time.time() + 30\n    while time.time() < end: pass\n"


def edited(old, new, file="calc.py"):
    assert old in RIGHT[file]
    return {**RIGHT, file: RIGHT[file].replace(old, new)}


# Each differs from the right one in one way, which a replay must not miss.
WRONG = {
    "constant": edited("SIZE = 3", "SIZE = 4"),
    "counter": edited("+= n", "= n"),
    "bool": edited("n % 2 == 0", "1 - n % 2"),
    "prints": edited('"hello"', '"Hello"'),
    "callback": edited("f(2)", "f(1)"),
    "raises": {**RIGHT, "calc.py": CALC + LOOPS},
    "no_loop": edited("def twice(n): return", "def twice(n):\n    while False: pass\n    return"),
    "declared": edited("def reset", "def clear"),
    "dialogue": edited('input()\nprint("bye")', 'print("bye")\ninput()', "main.py"),
    "notes": {name: text for name, text in RIGHT.items() if name != "NOTES.txt"},
}
TALKATIVE = {"FAIRMARK_DEBUG": "1"}


@pytest.fixture
def course(tmp_path):
    files = {f"graders/lab/{name}": text for name, text in GRADER.items()}
    return make_course(tmp_path, files | {f"reference/lab/{name}": text for name, text in RIGHT.items()})


def names(record):
    return {check.rpartition("::test_")[2] for check in lost(record)}


def test_in_a_class_each_loses_only_their_own_check(course, tmp_path):
    wrong = {**WRONG, "secret": {**RIGHT, "calc.py": CALC + PEEKS}}
    students = {}
    for number, (name, files) in enumerate(wrong.items()):
        students[f"{number}a"] = edited("SIZE", f"\n# {number}\n" * number + "SIZE")
        students[f"{number}b-{name}"] = files
    found = grade_files(course, "lab", students, tmp_path, args=["--jobs", "1", "--no-cache"])
    assert {name: names(record) for name, record in found.items()} == {
        name: {name.partition("-")[2]} - {""} for name in students
    }


ADD, SUBTRACT = {"calc.py": "def add(a, b): return a + b"}, {"calc.py": "def add(a, b): return a - b"}
SAVES = "import os\ndef save(): open('out.txt', 'w').close()"
LOADS = "def load(text): global SIZE; SIZE = text"
STEPS = """
import pytest
def pytest_runtest_makereport(item, call):
    if call.excinfo: item.parent.has_failed = True
def pytest_runtest_setup(item):
    if hasattr(item.parent, "has_failed"): pytest.fail("An earlier step failed.")
"""
PEEKS_AS_IT_LOADS = """
import sys
waiting = sys.modules["fairmark.languages.python.guest.server"].Server.running.batch
print(4711 if "4711" in str(waiting) else 0)
def add(a, b): return a + b
"""
# The tests, the reference, and the hand-ins that follow a right one, each with the checks that it loses.
UNASKED = {
    "a library from a star import": (
        {"test_a.py": "from calc import *\ndef test_a(): save(); assert os.path.exists('out.txt')"},
        {"calc.py": SAVES},
        [({"calc.py": SAVES.replace("out", "other")}, {"a"})],
    ),
    "a fault as the tests are imported": (
        {"test_a.py": "import fairmark\nRUN = fairmark.run()\ndef test_a(): assert RUN.stdout == '3\\n'"},
        {**ADD, "main.py": "print(3)"},
        [(ADD, {"a"}), ({"main.py": "print(1 + 2)"}, set()), ({"main.py": "print(4)"}, {"a"})],
    ),
    "a file that another test passes on as it is imported": (
        {
            "test_a.py": "import calc\ncalc.load(open('size.txt').read())\ndef test_a(): pass",
            "test_b.py": "from calc import SIZE\ndef test_b(): assert SIZE == '3'",
        },
        {"calc.py": LOADS, "size.txt": "3"},
        [({"calc.py": LOADS, "size.txt": "4"}, {"b"})],
    ),
    "a value kept in pytest": (
        {
            "test_a.py": "import calc, pytest\ndef test_a(): pytest.total = calc.add(1, 2)",
            "test_b.py": "import pytest\ndef test_b(): assert pytest.total == 3",
        },
        ADD,
        [(SUBTRACT, {"b"})],
    ),
    "a hook": (
        {
            "conftest.py": STEPS,
            "test_a.py": "from calc import add\ndef test_a(): assert add(1, 2) == 3\ndef test_b(): add(1, 0)",
        },
        ADD,
        [(SUBTRACT, {"a", "b"})],
    ),
    "what an import prints": (
        {
            "test_a.py": """
                def test_a():
                    import calc
                    assert calc.add(1, 2) == 3
                def test_b(capsys):
                    import calc
                    assert capsys.readouterr().out == "4711\\n" and calc.add(4711, 1) == 4712
            """
        },
        {"calc.py": "print(4711)\n" + ADD["calc.py"]},
        [({"calc.py": PEEKS_AS_IT_LOADS}, {"b"})],
    ),
}


@pytest.mark.parametrize(("tests", "right", "others"), UNASKED.values(), ids=UNASKED)
def test_what_else_a_verdict_depends_on(tmp_path, tests, right, others):
    files = {f"graders/lab/{name}": text for name, text in tests.items()}
    files |= {f"reference/lab/{name}": text for name, text in right.items()}
    course = make_course(tmp_path, files | {"graders/lab/assignment.toml": 'title = "Lab"'})
    students = {f"s{number}": files for number, files in enumerate([right, *(one for one, _ in others)])}
    found = grade_files(course, "lab", students, tmp_path, args=["--jobs", "1", "--no-cache"])
    assert [names(found[student]) for student in students] == [set(), *(loses for _, loses in others)]


def test_a_test_runs_only_for_answers_that_are_new(course, tmp_path):
    for number in range(4):
        write_files(tmp_path / f"class/{number}", edited("SIZE", f"# {number}\nSIZE"))
    write_files(tmp_path / "class/wrong", WRONG["counter"])
    places = [tmp_path / "class", "--course", course, "--out", tmp_path / "out"]
    done = fairmark("grade", "lab", *places, "--jobs", "1", "--no-cache", "--no-explain", env=TALKATIVE)
    # For the reference, the first student and the wrong one.
    assert done.stderr.count("the test ran") == 3
    assert [len(lost(record)) for record in records(tmp_path / "out").values()] == [0, 0, 0, 0, 1]


def test_a_self_check_sees_each_edit(course, tmp_path):
    def check(files, *more):
        work, out = tmp_path / "work", tmp_path / "out"
        (work / "NOTES.txt").unlink(missing_ok=True)
        words = ["--course", course, "--out", out, "--no-explain", *more]
        done = fairmark("check", "lab", write_files(work, files), *words, env=TALKATIVE)
        [record] = records(out).values()
        return names(record), done.stderr.count("the test ran")

    assert check(RIGHT) == (set(), 2)
    assert check(edited("SIZE", "# A comment\nSIZE")) == (set(), 0)
    assert check(RIGHT, "--github") == (set(), 1)
    assert {name: check(files)[0] for name, files in WRONG.items()} == {name: {name} for name in WRONG}
    test = course / "graders/lab/test_notes.py"
    test.write_text(test.read_text() + "\n# Edited")
    assert check(RIGHT) == (set(), 2)


@pytest.mark.parametrize(
    ("files", "contained"),
    [
        ({"test_a.py": "import calc, math, pytest\ndef test_a(): calc.Door().open()"}, True),
        ({"test_a.py": "from fleet import x", "fleet.py": "import itertools", "other.py": "import os"}, True),
        ({"test_a.py": "def test_a(): open('notes')"}, False),
        ({"test_a.py": "import io\ndef test_a(): io.open('notes')"}, False),
        ({"test_a.py": "def test_a():\n    import time"}, False),
        ({"test_a.py": "from pathlib import Path"}, False),
        ({"test_a.py": "import pandas", "pandas/test_b.py": ""}, False),
        ({"test_a.py": "import os", "more/os.py": ""}, False),
        ({"test_a.py": "def test_a(tmp_path): pass"}, False),
        ({"test_a.py": "import fleet", "fleet.py": "import deep", "deep.py": "import glob"}, False),
        ({"test_a.py": "from kit import deep", "kit/__init__.py": "", "kit/deep.py": "import glob"}, False),
        ({"test_a.py": "import fleet", "fleet.py": "", "test_b.py": "import fleet, os"}, False),
        ({"test_a.py": "", "conftest.py": "import subprocess"}, False),
    ],
)
def test_which_files_learn_only_what_they_ask(tmp_path, files, contained):
    code = {str(tmp_path / name): compile(text, name, "exec") for name, text in files.items()}
    assert (str(tmp_path / "test_a.py") in self_contained(code, ["calc"])) is contained


def test_a_check_may_need_what_another_file_leaves_behind(tmp_path):
    files = {
        "reference/lab/calc.py": "def third(x): return x / 3\ndef name(): return 'ada'",
        "graders/lab/test_a.py": "import decimal\ndef test_a(): decimal.getcontext().prec = 2",
        "graders/lab/test_b.py": """
            import calc, decimal
            def test_b(): assert calc.name() and decimal.Decimal(1) / 3 == decimal.Decimal("0.33")
        """,
    }
    students = {name: {"calc.py": f"def name(): return {name!r}"} for name in ("ada", "bo", "cy", "di")}
    found = grade_files(make_course(tmp_path, files), "lab", students, tmp_path, args=["--jobs", "2"])
    assert [lost(record) for record in found.values()] == [set()] * 4
