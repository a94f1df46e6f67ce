"""A Python project gets its marks wherever its code lies, and however it imports that."""

import pytest

from harness import grade_files, lost, make_course

PRICE = "def price(count):\n    return 3 * count\n"
TESTS = """
    from shop.prices import price
    from shop.till import Till, price as tills_price

    def test_total():
        assert Till().total(2) == 6

    def test_each_module_is_loaded_once():
        assert tills_price is price
"""


def project(folder="", importing="from shop.prices import price", main="from shop.till import Till"):
    till = f"{importing}\nclass Till:\n    def total(self, count):\n        return price(count)\n"
    return {
        f"{folder}shop/prices.py": PRICE,
        f"{folder}shop/till.py": till,
    }, f"{main}\nprint(Till().total(5))"


def whole(folder, main_in, *imports, more=None):
    files, main = project(folder, *imports)
    return {**files, f"{main_in}main.py": main, **(more or {})}


NESTED = "src/mine/"
RIGHT = {
    "plain": whole("", ""),
    "src-imports": whole("src/", "", "from src.shop.prices import price", "from src.shop.till import Till"),
    "search-path": whole(
        "lab/src/",
        "lab/",
        "from .prices import price",
        "import sys; sys.path += ['src']; from shop.till import *",
    ),
    "dotted": whole(
        NESTED,
        NESTED,
        "import mine.shop.prices\nprice = mine.shop.prices.price",
        "import src.mine.shop.till as till\nTill = till.Till",
    ),
    "relative": whole(NESTED, NESTED, "from ..shop.prices import price", "from .shop.till import Till"),
    "re-exported": whole(
        NESTED,
        NESTED,
        "from mine import shop\nfrom . import prices\nprice = shop.prices.price",
        "from mine import *",
        more={f"{NESTED}__init__.py": "from .shop.till import Till"},
    ),
    "tests-mirror-it": whole(
        NESTED, NESTED, more={"tests/shop/__init__.py": "", "tests/shop/test_till.py": "def unfinished(:"}
    ),
    "own-test-is-broken": whole("", "", more={"tests/test_till.py": "def unfinished(:"}),
    "program-in-the-package": whole("", "shop/"),
    "src-layout-in-a-namesake": whole("Shop/src/", "Shop/src/"),
    "data-above-src": whole(
        "src/", "src/", "from .prices import price; open('data/n.txt').close()", more={"data/n.txt": ""}
    ),
    "data-by-file": whole(
        "src/",
        "",
        "import pathlib; (pathlib.Path(__file__).parents[2] / 'n.txt').stat(); from .prices import price",
        "from src.shop.till import Till",
        more={"n.txt": ""},
    ),
    "a-module-named-like-a-library": whole(
        "src/",
        "",
        "import src.logging; from .prices import price",
        "from src.shop.till import Till",
        more={"src/logging.py": "import logging; logging.getLogger()"},
    ),
    "an-ide-left-a-main": whole("lab/", "lab/", more={"main.py": "print('Hi')"}),
    "plain-and-prefixed": whole(
        "src/", "", "from shop.prices import price", "from src.shop.till import Till"
    ),
    "data-by-two-dots": whole(
        "My lab 1.0/src/",
        "My lab 1.0/src/",
        "import os; open(os.path.join('..', 'data', 'n.txt')).close(); from .prices import price",
        more={"My lab 1.0/data/n.txt": ""},
    ),
    "provided-by-file": whole(
        "lab/src/",
        "lab/src/",
        "import pathlib; (pathlib.Path(__file__).parents[2] / 'rates.txt').stat(); from .prices import price",
    ),
    "another-assignment-is-broken": whole("lab2/", "lab2/", more={"lab1/hello.py": "print("}),
    "utf-16": {path: text.encode("utf-16") for path, text in whole("", "").items()},
    "windows-1252": {path: f"# Año\n{text}".encode("cp1252") for path, text in whole("", "").items()},
    "program-under-another-name": {
        path.replace("main", "run_it"): text for path, text in whole("", "").items()
    },
    "inside-of-the-package": {path.removeprefix("shop/"): text for path, text in whole("", "").items()},
    "no-package-at-all": {
        path.replace("shop/", ""): text
        for path, text in whole("ana/", "ana/", "from prices import price", "from till import Till").items()
    },
    "wrapper-named-like-it": whole("shop/", "shop/"),
    "wrapper-named-like-a-library": whole(
        "json/", "json/", "import json; json.loads; from .prices import price"
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layouts")
    files = {f"reference/shop/{path}": text for path, text in RIGHT["plain"].items()}
    files |= {"graders/shop/assignment.toml": 'title = "Shop"\nmust_compile = true\nprovided = ["rates.txt"]'}
    files |= {
        "graders/shop/test_shop.py": TESTS,
        "graders/shop/provided/rates.txt": "",
        "fixtures/shop/a.in": "",
        "expected_output/shop/a.out": "15\n",
    }
    wrong = {
        "wrong-price": RIGHT["src-imports"] | {"src/shop/prices.py": PRICE.replace("3", "4")},
        "wrong-folder": whole("src/", "src/", "from source.shop.prices import price"),
    }
    return grade_files(make_course(folder, files), "shop", RIGHT | wrong, folder)


@pytest.mark.parametrize("layout", RIGHT)
def test_full_marks_and_no_note(graded, layout):
    assert [check["message"] for check in graded[layout]["checks"] if check["status"] != "passed"] == []
    assert (graded[layout]["score"], graded[layout]["notes"]) == (3, [])


def test_mistakes_still_cost(graded):
    assert lost(graded["wrong-price"]) == {"test_shop.py::test_total", "golden::a"}
    assert all("No module named 'source'" in check["message"] for check in graded["wrong-folder"]["checks"])


CALC = {
    "calc.py": "add = lambda a, b: a + b",
    "tools.py": "",
    "main.py": "import calc\nprint(calc.add(1, 2))",
}


def test_plain_modules(tmp_path):
    files = {f"reference/calc/{path}": text for path, text in CALC.items()}
    files["graders/calc/test_calc.py"] = "from calc import add\ndef test_add():\n    assert add(2, 2) == 4"
    course = make_course(tmp_path, files | {"fixtures/calc/a.in": "", "expected_output/calc/a.out": "3\n"})
    right, main = {"calc.py": CALC["calc.py"]}, {"main.py": CALC["main.py"]}
    stub = {"calc.py": "add = lambda a, b: 0"}
    students = {
        "fuller-old-copy": right | main | {"old/calc.py": stub["calc.py"], "old/tools.py": ""},
        "only-the-old-copy-works": stub | main | {"old/calc.py": right["calc.py"], "old/tools.py": ""},
        "wrapper": {
            f"Calc/{path}": text for path, text in (right | main | {"tests/__init__.py": ""}).items()
        },
        "downloaded-twice": {"Calc (1).py": right["calc.py"]} | main,
        "identical-versions": {f"v{n}/{path}": text for n in (1, 2) for path, text in (right | main).items()},
        "namesake": {
            "calc/calc.py": right["calc.py"],
            "main.py": "from calc.calc import add\nprint(add(1, 2))",
        },
        "launcher": {
            "src/calc.py": right["calc.py"],
            "src/main.py": "from src import calc\ndef run(): print(calc.add(1, 2))",
            "main.py": "from src.main import run\nrun()",
        },
    }
    graded = grade_files(course, "calc", students, tmp_path)
    assert {name: (record["score"], len(record["notes"])) for name, record in graded.items()} == {
        "fuller-old-copy": (2, 1),
        "only-the-old-copy-works": (0, 1),
        "wrapper": (2, 0),
        "downloaded-twice": (2, 1),
        "identical-versions": (2, 1),
        "namesake": (2, 0),
        "launcher": (2, 0),
    }
    assert {record["state"] for record in graded.values()} == {"graded"}


def test_relative_imports_when_the_tests_run_in_the_sandbox(tmp_path):
    files = {
        "reference/calc/calc.py": CALC["calc.py"],
        "graders/calc/assignment.toml": 'title = "Calc"\ntests_in_sandbox = true',
        "graders/calc/test_calc.py": "from calc import add\ndef test_add():\n    assert add(2, 3) == 5",
    }
    right = {"lab/src/calc.py": "from .sums import add", "lab/src/sums.py": CALC["calc.py"]}
    students = {"right": right, "wrong": right | {"lab/src/sums.py": "add = max"}}
    graded = grade_files(make_course(tmp_path, files), "calc", students, tmp_path)
    assert [record["score"] for record in graded.values()] == [1, 0]
