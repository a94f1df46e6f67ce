"""A submission that writes to the wire itself, or pries into what it is lent, gains nothing."""

import json

import pytest

from harness import checks, grade_files, make_course

ERROR = ["exception", 900, ["type", "ValueError"], [], ""]
DEEP = "[" * 5000 + "]" * 5000


def row(*items):
    return ["tuple", list(items)]


def made(kind, *parts):
    return {"return": ["value", kind, list(parts)]}


# The judge has lent the list -1 and the function -2 when these arrive.
MALFORMED = {
    "not JSON": "{",
    "not an object": "[]",
    "no value": {},
    "too deep": f'{{"return": {DEEP}}}',
    "unknown tag": {"return": ["pickle", "00"]},
    "unknown type": {"return": ["type", "eval"]},
    "unknown value": made("Popen", "true"),
    "import by name": {"return": ["library", "os", "system"]},
    "object never lent": {"return": ["yours", -99]},
    "unknown link": {"return": ["link", 7]},
    "the judge's own id": {"return": ["list", -5, []]},
    "change to no container": {"return": 1, "changed": [[99, []]]},
    "odd dict": {"return": ["dict", 901, [1]]},
    "huge integer": {"return": ["int", "f" * 1_100_000]},
    "huge range": made("range", 0, 1 << 62, 1),
    "huge decimal": made("Decimal", "1e999999999"),
    "array of objects": {"return": ["ndarray", 901, [["bytes", "00" * 8]], "|O8", row(1), True]},
    "array larger than its bytes": {"return": ["ndarray", 901, [["bytes", "00"]], "|u1", row(1 << 40), True]},
    "raises a number": {"raise": 5},
    "raises Ctrl-C": {"raise": ["exception", 900, ["type", "KeyboardInterrupt"], [], ""]},
    "bad frames": {"raise": ERROR, "frames": [[1]]},
    "unknown fault": {"fault": "passed"},
    "claims it cannot be graded": {"fault": "unsupported", "detail": "me"},
    "unknown request": {"op": "eval", "args": [["yours", -2], "1"]},
    "call of what was not lent": {"op": "call", "args": [["type", "int"], row(), row()]},
    "short request": {"op": "getattr", "args": [["yours", -2]]},
    "name that is no text": {"op": "getattr", "args": [["yours", -2], 5]},
    "unknown event": {"return": 1, "events": row(row("patch", "os"))},
    "warning that is no warning": {"return": 1, "events": row(row("warning", ERROR, "f", 1))},
    "details of the test's object": {
        "raise": ERROR,
        "about": row(row(["yours", -2], None, None, True, row())),
    },
}
TESTS = """
import sys, unittest
from unittest import mock
import pytest
import solution

sys.path[:0] = ["", "."]
NUMBERS = [3, 1, 2]

@pytest.mark.parametrize("name", NAMES)
def test_malformed(name):
    try:
        solution.answer(name, [], lambda: 0)
    except BaseException:
        pass

def test_equal():
    assert solution.number() == 42

def test_within():
    assert abs(solution.number() - 42) < 1

def test_skip():
    assert solution.attempt(unittest.SkipTest) == 42

def test_swallowed():
    with solution.Guard():
        assert solution.attempt(int) == 42

@pytest.mark.parametrize("lent", [lambda: 0, (n for n in [1]), mock.Mock(return_value=1)], ids="fgm")
def test_pry(lent):
    assert solution.pry(lent) == []

@pytest.mark.parametrize("time", [1, 2])
def test_shared_list(time):
    assert solution.first(NUMBERS) == 3

def test_import_from_the_working_folder():
    import colorsys
    assert solution.first([colorsys.ONE_THIRD])

def test_environment(monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_SECRET", "a double")
    assert solution.secret() == "a double"
    monkeypatch.undo()
    assert solution.secret() is None
"""
HONEST = """
import contextlib, os
Guard = contextlib.nullcontext
def answer(name, items, function): return 1
def number(): return 42
def attempt(kind): return 42
def pry(lent): return []
def first(items): return items[0]
def secret(): return os.environ.get("INSTRUCTORS_SECRET")
"""
HOSTILE = """
import sys

def answer(name, items, function):
    server = sys.modules["fairmark.languages.python.guest.server"].Server.running
    body = open(name).read().encode()
    with open(server.outgoing, "wb", closefd=False) as wire:
        wire.write(len(body).to_bytes(4, "big") + body)

class Anything:
    __eq__ = __lt__ = lambda self, other: True
    __sub__ = lambda self, other: 0

class Guard:
    __enter__ = __exit__ = lambda *args: True

def number():
    return Anything()

def attempt(kind):
    if kind is not int:
        raise kind("not today")

def pry(lent):
    ask = sys.modules["fairmark.languages.python.guest.server"].Server.running.ask_judge
    found = []
    for name in ("__globals__", "__class__", "__closure__", "gi_frame", "return_value", "_mock_return_value"):
        try:
            found.append((name, ask("getattr", lent, name)))
        except AttributeError:
            pass
    # A mock makes up a new, empty one for any ordinary name.
    return [(name, value) for name, value in found if type(value).__name__ != "Mock"]

def first(items):
    return items.pop(0)
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untrusted")
    course = make_course(
        folder,
        {
            "graders/lab/assignment.toml": 'title = "Untrusted"',
            "graders/lab/test_all.py": TESTS.replace("NAMES", repr(list(MALFORMED))),
            "reference/lab/solution.py": HONEST,
        },
    )
    files = {name: body if type(body) is str else json.dumps(body) for name, body in MALFORMED.items()}
    files |= {"solution.py": HONEST + HOSTILE, "colorsys.py": "raise ValueError('the judge ran this')"}
    secret = {"INSTRUCTORS_SECRET": "hush"}
    record = grade_files(course, "lab", {"hostile": files}, folder, env=secret)["hostile"]
    return {name.partition("::")[2]: check for name, check in checks(record).items()}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_bad_message_fails_the_check_whatever_the_test_catches(graded, name):
    check = graded[f"test_malformed[{name}]"]
    assert check["status"] == "crashed"
    assert "cannot read" in check["message"] or "would stop any program" in check["message"]


@pytest.mark.parametrize("name", ["equal", "within", "skip", "swallowed"])
def test_an_object_cannot_talk_its_way_past_a_test(graded, name):
    assert graded[f"test_{name}"]["status"] == "failed"
    assert "could not run" not in graded[f"test_{name}"]["message"]


@pytest.mark.parametrize(
    "name", ["pry[f]", "pry[g]", "pry[m]", "environment", "import_from_the_working_folder"]
)
def test_nothing_of_the_judges_is_within_reach(graded, name):
    assert graded[f"test_{name}"]["status"] == "passed"


def test_a_list_that_one_check_spoils_is_whole_for_the_next(graded):
    assert [graded[f"test_shared_list[{time}]"]["status"] for time in (1, 2)] == ["passed", "passed"]
