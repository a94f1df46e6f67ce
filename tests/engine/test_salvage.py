"""A module that does not load costs only the checks that need its broken part."""

import re
from textwrap import dedent

import pytest

from harness import ROOT, checks, grade_files, grade_folder, lost, make_course

PARTS = {
    "table": 'PRICES = {}\nfor item, price in [("tea", 2), ("jam", 3)]:\n    PRICES[item] = price\n',
    "twice": 'def twice(n):\n    """Doubles."""\n    return 2 * n\n',
    "price": "def price(item):\n    try:\n        return PRICES.get(item)\n    except:\n        pass\n",
    "basket": dedent("""\
        class Basket:
            def __init__(self, size):
                self.size = size
            def __eq__(self, other):
                return self.size == other.size
            @property
            def is_empty(self):
                return not self.size
        """),
    "largest": 'def largest(numbers):\n    """The largest."""\n    return max(numbers)\n',
}
TESTS = """
    from shop import PRICES, Basket, largest, price, twice

    def test_twice():
        assert twice(4) == 8

    def test_price():
        assert price("caviar") is None

    def test_table():
        assert PRICES is not None

    def test_differ():
        assert not Basket(1) == Basket(2)

    def test_empty():
        assert Basket(0).is_empty

    def test_largest():
        assert callable(largest) and largest([1, 3]) == 3
"""
SETTINGS = 'title = "Shop"\n{}\n[limits]\nseconds = 0.5\nwall_seconds = 1\nmemory_mb = 64\noutput_kb = 64\n'
TABLE, CLASS = {"price", "table"}, {"differ", "empty"}
LOOP = "import time\nend = time.time() + 20\nwhile time.time() < end:\n"


def shop(*changes, then=""):
    source = "".join(PARTS.values())
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return {"shop.py": source + then}


# Each sample: its files, the checks that are blocked, and words that the student is told.
SAMPLES = {
    "right": (shop(), set(), ""),
    "colon": (shop("twice(n):", "twice(n)"), {"twice"}, "twice does not compile at shop.py, line 4"),
    "several": (
        shop("return 2 * n", "print n", "    return max", "\treturn max"),
        {"twice", "largest"},
        "TabError",
    ),
    "inherited-method": (shop("other):", "other)"), {"differ"}, "__eq__ does not compile"),
    "property": (shop("not self.size", "not not"), {"empty"}, "is_empty does not compile"),
    "class-header": (shop("Basket:", "Basket"), CLASS, "statement at shop.py, line 12"),
    "redefinition": (shop(then="def twice(n)\n    return n\n"), {"twice"}, "line 23"),
    "shadows-a-builtin": (shop(then="def max(xs)\n    return 0\n"), {"largest"}, "max does not compile"),
    "own-path": (shop("PRICES = {}", "PRICES = eval(open('C:/prices').read())"), TABLE, "FileNotFoundError"),
    "half-filled": (shop('("jam", 3)', '("jam",)'), TABLE, "ValueError"),
    "filled-by-a-function": (
        shop(then="def fill(table):\n    table['caviar'] = 1 / 0\nfill(PRICES)\n"),
        TABLE,
        "line 25 raised ZeroDivisionError",
    ),
    "no-guard": (shop(then="print(price(input('Item? ')), PRICES)\n"), set(), "line 23 waits for input"),
    "asks-again": (
        shop(then=LOOP + "    try:\n        n = int(input())\n    except:\n        print('Again')\n"),
        set(),
        "line 25 waits for input",
    ),
    "exits": (shop("def twice", "exit()\ndef twice"), set(), "line 4 ends the program"),
    "exits-at-once": (shop("def twice", "import os\nos._exit(0)\ndef twice"), set(), "line 5 ends the"),
    "loops": (shop("def twice", LOOP + "    PRICES['x'] = 1\ndef twice"), TABLE, "past the time limit"),
    "floods": (shop(then="for n in range(99999): print(n)\n"), set(), "writes more than the limit"),
    "hog": (shop(then="x = [bytearray(1 << 20) for _ in range(300)]\n"), set(), "the memory limit"),
    "loop-header": (shop(then="for n in max(1, 2)  # such as max\n    print(n)\n"), set(), "line 23"),
    "main-guard": (shop(then="if __name__ == '__main__'\n    PRICES = None\n"), set(), "line 23"),
    "unused-method": (
        shop("    @property", "    def __repr__(self)\n        pass\n    @property"),
        set(),
        "line 17",
    ),
    "missing-library": (
        shop("PRICES = {}", "import no_such_game, math\nPRICES = {}\nmath.pi"),
        set(),
        "line 1",
    ),
    "menu": (
        shop(then="def add():\n    PRICES['x'] = 1\ndef main():\n    if input():\n        add()\nmain()\n"),
        set(),
        "line 28",
    ),
    "in-a-package": (
        {
            "lab/src/__init__.py": "",
            "lab/src/shop.py": "from .rest import *\n",
            "lab/src/rest.py": shop("twice(n):", "twice(n)", then="input()\n")["shop.py"],
        },
        {"twice"},
        "rest.py, line 4",
    ),
    "imported-by-a-function": (
        {
            **shop("return max(numbers)", "import extra\n    return extra.top(numbers)", then="input()\n"),
            "extra.py": "1 / 0\ntop = max\n",
        },
        set(),
        "extra.py, line 1",
    ),
    "imported": (
        {
            "shop.py": "from rest import twice, PRICES\nfrom rest import *\n",
            "rest.py": shop("PRICES = {}", "PRICES = {")["shop.py"],
        },
        TABLE,
        "rest.py, line 1",
    ),
    "catches-its-import": (
        {
            **shop(then="try:\n    from extra import twice\nexcept Exception:\n    pass\n"),
            "extra.py": "def twice(",
        },
        set(),
        "",
    ),
}
IN_SANDBOX = ("colon", "own-path", "loops")


def grade(folder, submissions, settings="", more=(), **options):
    files = {
        "graders/shop/assignment.toml": SETTINGS.format(settings),
        "graders/shop/test_shop.py": TESTS,
        "reference/shop/shop.py": shop()["shop.py"],
        **dict(more),
    }
    return grade_files(make_course(folder, files), "shop", submissions, folder, **options)


def statuses(record):
    return {key.partition("::test_")[2] or key: checks(record)[key]["status"] for key in lost(record)}


def samples(names):
    return {name: SAMPLES[name][0] for name in names}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return grade(tmp_path_factory.mktemp("salvage"), samples(SAMPLES), "[salvage]\npenalty = 0.5")


@pytest.mark.parametrize("name", SAMPLES)
def test_only_what_needs_the_slip_is_blocked(graded, name):
    _, blocked, words = SAMPLES[name]
    record = graded[name]
    assert statuses(record) == dict.fromkeys(blocked, "blocked"), [c["message"] for c in record["checks"]]
    assert not blocked or words in " ".join(check["message"] for check in record["checks"])
    told = " ".join(note["template"].format(**note["values"]) for note in record["notes"])
    assert words in told
    assert record["score"] == 6 - len(blocked) - 0.5 * bool(words)


@pytest.mark.parametrize(("settings", "args"), [("tests_in_sandbox = true", []), ("", ["--no-sandbox"])])
def test_the_same_in_the_sandbox_and_without_one(tmp_path, settings, args):
    graded = grade(tmp_path, samples(IN_SANDBOX), settings, args=args)
    assert {name: statuses(graded[name]) for name in IN_SANDBOX} == {
        name: dict.fromkeys(SAMPLES[name][1], "blocked") for name in IN_SANDBOX
    }


@pytest.mark.parametrize("settings", ["[salvage]\nenabled = false", "must_compile = true"])
def test_it_can_be_refused(tmp_path, settings):
    assert grade(tmp_path, samples(["colon"]), settings)["colon"]["score"] == 0


def test_programs_and_scripts_run_as_they_were_handed_in(tmp_path):
    script = "from shop import twice\nprint(twice(int(input())))\n"
    more = {
        "reference/shop/main.py": script,
        "fixtures/shop/four.in": "4\n",
        "expected_output/shop/four.out": "8\n",
        "graders/shop/test_tail.py": """
            import io

            def test_stdin(monkeypatch, capsys):
                monkeypatch.setattr("sys.stdin", io.StringIO("4"))
                import main
                assert capsys.readouterr().out == "8\\n"

            def test_input(monkeypatch, capsys):
                monkeypatch.setattr("builtins.input", lambda: "4")
                import main
                assert capsys.readouterr().out == "8\\n"
        """,
    }
    submissions = {
        "script": {**shop(), "main.py": script + "1 / 0\n"},
        "module": {**shop("largest(numbers):", "largest(numbers)"), "main.py": script},
    }
    graded = grade(tmp_path, submissions, more=more)
    assert set(statuses(graded["script"])) == {"stdin", "input", "golden::four"}
    assert set(statuses(graded["module"])) == {"stdin", "input", "golden::four", "largest"}


def test_the_manuals_example(tmp_path):
    page = (ROOT / "docs/authoring.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"```python\n# (\S+/(?:test_)?calc.py)\n(.*?)```", page, re.S))
    course = make_course(tmp_path, files)
    record = grade_folder(course, "calc", course / "submissions/calc", tmp_path)["slips"]
    assert (lost(record), record["score"]) == (set(), 3)
    assert "percent does not compile at calc.py, line 1" in (tmp_path / "out/students/slips.html").read_text()
