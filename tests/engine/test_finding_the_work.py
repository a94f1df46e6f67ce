"""Which copy of the work is graded, and when a person has to choose. Nothing here runs student code."""

import random
from pathlib import Path

import pytest

from fairmark.languages import registry
from fairmark.languages.finding.readings import MOST_READINGS, readings
from fairmark.languages.java import sources as java
from fairmark.languages.python import layout
from fairmark.languages.source_files import own_tests
from fairmark.model.assignment import Assignment
from notebooks import notebook

DONE = "def add(a, b):\n    return a + b\ndef half(a):\n    return a / 2\n"
WRONG = DONE.replace("+", "-")
STARTER = (
    'def add(a, b):\n    """The sum."""\n    pass  # TODO\ndef half(a):\n    raise NotImplementedError\n'
)
JAVA = (
    "class Calc { static int add(int a, int b) { return a + b; } static int half(int a) { return a / 2; } }"
)
JAVA_WRONG = JAVA.replace("+", "-")
JAVA_STARTER = JAVA.replace("a + b", "0").replace("a / 2", "0")
MAIN = "class Main { public static void main(String[] words) { Calc.add(1, 2); } }"


def encoded(files):
    return {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}


def assignment(reference=None, name="calc", **settings):
    files = encoded(reference or {"calc.py": DONE})
    settings = {"languages": ("python", "java")} | settings
    return Assignment(name, Path("/absent"), name, reference=files, reference_paths=tuple(files), **settings)


def labels(files, task=None):
    return [one.label for one in readings(encoded(files), task or assignment()) if not one.is_spare]


@pytest.mark.parametrize(
    "aside",
    [
        "old",
        "OldVersion",
        "previous",
        "backup_2",
        "BACKUP",
        "starter",
        "build/lib",
        ".ipynb_checkpoints",
        "tests",
        "src/old",
        "src-copy",
    ],
)
@pytest.mark.parametrize("wrapper", ["", "My old lab/"])
def test_a_copy_that_was_set_aside_is_no_rival(aside, wrapper):
    assert labels({f"{wrapper}{aside}/calc.py": WRONG, f"{wrapper}src/calc.py": DONE}) == [f"{wrapper}src/"]
    assert labels({f"{wrapper}{aside}/Calc.java": JAVA_WRONG, f"{wrapper}src/Calc.java": JAVA}) == [
        f"{wrapper}src/"
    ]


HAND_INS = {
    "numbered": ({"v1/calc.py": WRONG, "v2/calc.py": DONE}, ["v2/", "v1/"]),
    "identical": ({"v1/calc.py": DONE, "v2/calc.py": DONE.replace("\n", "\r\n")}, ["v2/"]),
    "other helpers": (
        {"a/calc.py": DONE, "a/aid.py": "N = 1", "b/calc.py": DONE, "b/aid.py": "N = 2"},
        ["a/", "b/"],
    ),
    "starter beside the work": ({"calc.py": STARTER, "mine/calc.py": DONE}, ["mine/"]),
    "java starter": ({"src/Calc.java": JAVA_STARTER, "mine/Calc.java": JAVA}, ["mine/"]),
    "empty file beside the work": ({"calc.py": "# to do\n", "mine/calc.py": DONE}, ["mine/"]),
    "work only in the starter's folder": ({"starter/calc.py": DONE}, ["starter/"]),
    "only the backup is written": ({"calc.py": STARTER, "backup/calc.py": DONE}, ["./", "backup/"]),
    "whole term": ({"calc/calc.py": DONE, "lab1/calc.py": WRONG, "lab1/main.py": "print()"}, ["calc/"]),
    "named, beside a final one": ({"calc/calc.py": WRONG, "final/calc.py": DONE}, ["calc/", "final/"]),
    "downloaded twice": ({"calc.py": WRONG, "calc (1).py": DONE}, ["./", "calc (1).py"]),
    "final": ({"calc.py": WRONG, "calc_final.py": DONE}, ["./", "calc_final.py"]),
    "old file": ({"calc.py": DONE, "calc_old.py": WRONG, "Copy of calc.py": WRONG}, ["./"]),
    "starter and own name": ({"calc.py": STARTER, "lab1_ana.py": DONE}, ["lab1_ana.py"]),
    "helper with a like name": ({"calc.py": "from calc2 import *", "calc2.py": DONE}, ["./"]),
    "unrelated script": ({"calc.py": DONE, "calc_gui.py": "def window(): print()"}, ["./"]),
    "forwarding module": ({"calc.py": "from src.calc import *", "src/calc.py": DONE}, ["./"]),
    "package for a module": ({"calc/__init__.py": "from .calc import *", "calc/calc.py": DONE}, ["./"]),
    "both languages": ({"calc.py": DONE, "Calc.java": JAVA}, ["python", "java"]),
    "starter in the other language": ({"calc.py": STARTER, "Calc.java": JAVA}, ["./"]),
    "script in the other language": ({"main.py": "print()", "src/Calc.java": JAVA}, ["src/"]),
    "java packages": (
        {"v1/Calc.java": f"package v1; {JAVA_WRONG}", "v2/Calc.java": f"package v2; {JAVA}"},
        ["v2/", "v1/"],
    ),
    "another java class": ({"Calc.java": JAVA, "Calc2.java": JAVA_WRONG.replace("Calc", "Calc2")}, ["./"]),
    "semicolon": ({"a;1/calc.py": WRONG, "b/calc.py": DONE}, ["b/", "a,1/"]),
    "no source": ({"notes.txt": DONE, "calc.pyc": ""}, []),
}


@pytest.mark.parametrize("name", HAND_INS)
def test_the_readings(name):
    files, expected = HAND_INS[name]
    assert labels(files) == expected


@pytest.mark.parametrize(
    "name", ["Calc (1).py", "calc-2.py", "calc.PY", "calc.py.txt", "calc.py.py", "calc.txt", "lab1_ana.py"]
)
def test_a_lone_file_under_another_name_is_the_work(name):
    files = encoded({f"lab/{name}": DONE, "lab/test_it.py" if name.endswith("py") else "a.md": ""})
    [reading] = readings(files, assignment())
    assert reading.holds_work and name in str(reading.notes[0])
    assert layout.arrange(files, assignment()).work["lab/calc.py"] == DONE.encode()


@pytest.mark.parametrize("name", ["Calc (1).java", "Calc.JAVA", "Calc.java.txt", "lab1.java"])
def test_a_lone_java_file_too(name):
    [source] = java.arrange(encoded({name: JAVA}), assignment({"Calc.java": JAVA})).sources
    assert source.path == "Calc.java"


def test_what_may_not_be_the_work_says_so():
    many = {f"try{n}/calc.py": DONE + f"N = {n}" for n in range(500)}
    for files, count in [
        ({"hello.py": "print()"}, 1),
        ({"Hi.java": "class Hi {}"}, 1),
        (many, MOST_READINGS),
    ]:
        assert [one.holds_work for one in readings(encoded(files), assignment())] == [False] * count


def test_starter_code_is_not_the_work_if_another_file_fills_it_in():
    found = [
        readings(encoded({"calc.py": STARTER, "main.py": main}), assignment()) for main in (DONE, "print()")
    ]
    assert [reading.misplaced for [reading] in found] == [("main.py",), ()]


ADD, HALF = DONE[: DONE.index("def half")], DONE[DONE.index("def half") :]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"calc.py": ADD, "part_b.ipynb": notebook(HALF).decode()}, ["part_b.ipynb"]),
        ({"calc.py": "", "my answer.txt": DONE}, ["my answer.txt"]),
        ({"q1.py": ADD, "q2.py": HALF}, ["q1.py"]),
        ({"calc.py": ADD, "part_b.py": HALF}, ["part_b.py"]),
        ({"calc.py": ADD, "handout.ipynb": notebook(STARTER).decode(), "broken.ipynb": "{"}, []),
        ({"calc.py": ADD, "README.txt": DONE, "starter/calc.py": STARTER}, []),
        ({"calc.py": DONE, "calc.ipynb": notebook(DONE).decode()}, []),
        ({"calc.py": ADD + "from aid import half", "aid.py": HALF}, []),
        ({"calc.py": ADD, "main.py": "import aid", "aid.py": HALF}, []),
    ],
)
def test_work_that_no_check_will_run(files, expected):
    assert list(readings(encoded(files), assignment())[0].misplaced) == expected


@pytest.mark.parametrize("other", ["practice.py", "examples/calc.py", "calc - Copy.py", "out/calc.py"])
def test_a_spare_copy_matters_only_if_it_is_better(other):
    found = readings(encoded({"calc.py": DONE, other: WRONG}), assignment())
    assert [reading.is_spare for reading in found] == [False, True]


@pytest.mark.parametrize("name", ["main.py", "demo.py"])
def test_a_program_is_not_taken_for_the_module_that_it_imports(name):
    [reading] = readings(encoded({name: "from calc import add\nprint(add(1, 2))"}), assignment())
    assert (reading.renamed, reading.holds_work) == ((), False)


def test_a_backup_counts_if_it_alone_has_a_module():
    task = assignment({"calc.py": DONE, "tools.py": "def tool(): return 1"})
    files = {"calc.py": DONE, "backup/calc.py": DONE, "backup/tools.py": "def tool(): return 2"}
    assert labels(files, task) == ["./", "backup/"]
    assert labels(files | {"tools.py": "def tool(): return 3"}, task) == ["./"]


def test_the_only_program_may_have_any_name():
    game = MAIN.replace("Main", "Game")
    found = [
        readings(encoded(files), assignment())[0].program
        for files in (
            {"Calc.java": JAVA, "Game.java": game},
            {"Calc.java": JAVA, "Game.java": game, "Main.java": MAIN},
            {"Calc.java": JAVA, "Game.java": game, "Demo.java": MAIN.replace("Main", "Demo")},
            {"calc.py": DONE, "game.py": "import menu\nmenu.show()", "menu.py": "print('Hi')"},
        )
    ]
    assert found == ["Game", "", "", "game"]


def test_a_test_is_known_by_what_it_is():
    tests = {
        "test_calc.py": "def unfinished(:",
        "pruebas.py": "import unittest\nclass Sumas(unittest.TestCase): pass",
        "tests/sizes.py": "N = 1",
        "calc_test.py": "def test_add(): pass",
        "CalcTest.java": "import org.junit.*; class CalcTest {}",
        "Checks.java": "class Checks { @org.junit.Test void adds() {} }",
    }
    work = {
        "calc.py": '"""Tested in test_calc.py."""\nfrom test_helpers import add',
        "test_helpers.py": "import test_more",
        "test_more.py": DONE,
        "test.py": "print(1)",
        "prime.py": "def test_prime(n): return n == 2",
        "lab.py": f"import unittest\n{DONE}class Sums(unittest.TestCase): pass",
        "PrintBoardTest.java": MAIN,
    }
    for wrapper in ("", "test/"):
        files = encoded({wrapper + path: text for path, text in (tests | work).items()})
        found = [own_tests(registry.source_files(files, language)) for language in ("python", "java")]
        assert {file.path for each in found for file in each} == {wrapper + path for path in tests}


SHOP = {"shop/prices.py": DONE, "shop/till.py": "from {}shop.prices import add\nopen('{}data/n.txt')"}
WRAPPERS = ["Lab 1.0", "ana", "shop", "old", "json", "tests", "Pràctica", "src", "final (1)"]


@pytest.mark.parametrize("seed", range(300))
def test_generated_layouts(seed):
    """Whatever lies around it, the work is found once, nothing moves, and its imports and data resolve."""
    pick = random.Random(seed).choice
    wrapper = "".join(f"{pick(WRAPPERS)}/" for _ in range(pick([0, 1, 2])))
    inner = pick(["", "code/", "code/mine/"])
    prefix = pick(["", inner.replace("/", ".")])
    up = pick(["", "../" * inner.count("/")])
    home = wrapper + inner
    files = {home + path: text.format(prefix, up) for path, text in SHOP.items()}
    files[f"{wrapper}data/n.txt"] = "2"
    spare = {}
    for folder in {pick(["backup/", "OldVersion/", "tests/", "build/lib/"]) for _ in range(pick([0, 1, 2]))}:
        spare |= {wrapper + folder + path: WRONG for path in SHOP}
    spare |= pick([{}, {f"{home}test_till.py": "def broken(:"}, {f"{home}shop/prices_old.py": WRONG}])
    files, task = encoded(files | spare), assignment(dict.fromkeys(SHOP, DONE), "shop")
    assert labels(files, task) == [home or "./"]
    build = layout.arrange(files, task)
    assert build.files == files and build.passed_over == spare.keys()
    assert ".".join([*build.package, ""]) == prefix
    assert any(f"{folder}{prefix.replace('.', '/')}shop/prices.py" in files for folder in build.search)
    assert build.start == (home if up else wrapper)


@pytest.mark.parametrize(
    ("files", "home"),
    [
        ("shop/shop.py shop/mine.py", "./"),
        ("shop/demo.py shop/mine.py", "./"),
        ("shop/shop.py shop/main.py", "shop/"),
        ("shop/setup.py shop/demo.py shop/shop/mine.py", "shop/"),
        ("shop/till.py ui/till.py", "./"),
        ("lab/main.py lab/old/main.py", "lab/"),
    ],
)
def test_a_folder_or_module_named_like_the_package(files, home):
    task = assignment(dict.fromkeys([*SHOP, "demo.py"], DONE), "shop")
    assert labels({path: f"print({path!r})" for path in files.split()}, task) == [home]


def test_the_halves_of_a_package_are_no_copies_of_each_other():
    task = assignment({"shop/Calc.java": "", "shop/Till.java": ""})
    files = {"a/Calc.java": f"package shop; {JAVA}", "b/Till.java": "package shop; class Till {}"}
    assert len(labels(files, task)) == 1
    assert len(java.arrange(encoded(files), task).sources) == 2
    assert labels({"v1/shop/sums.py": WRONG, "v2/shop/all.py": DONE}, task) == ["v2/", "v1/"]
