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
    "wrapper-named-like-it": whole("shop/", "shop/"),
    "wrapper-named-like-a-library": whole(
        "json/", "json/", "import json; json.loads; from .prices import price"
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layouts")
    files = {f"reference/shop/{path}": text for path, text in RIGHT["plain"].items()}
    files |= {"graders/shop/assignment.toml": 'title = "Shop"\nmust_compile = true'}
    files |= {
        "graders/shop/test_shop.py": TESTS,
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
