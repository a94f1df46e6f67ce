"""The parts of a generated check that need no submission."""

import datetime
import json
import math
from decimal import Decimal
from fractions import Fraction

import pytest

from fairmark import generated
from fairmark.kinds.generated import recordings, values
from fairmark.kinds.generated.declaring import Generated
from fairmark.kinds.generated.drawing import Drawer
from fairmark.kinds.generated.naming import path_for
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from harness import ROOT


def script(x):
    yield x


def drawn(inputs, cases=40, seed=0):
    found = Drawer(Generated(script, lambda st: {"x": inputs(st)}, cases, seed), "test").draw()
    return [values.decode(case["x"]) for case in found.values()]


def test_cases_depend_on_the_seed_alone_and_more_of_them_keep_the_first():
    def inputs(st):
        return [st.tuples(st.integers(), st.text(), st.floats(allow_nan=False))] * 3

    first = drawn(inputs, 5)
    assert drawn(inputs, 8)[:5] == first
    assert drawn(inputs, 5, seed=1) != first


def test_values_keep_within_their_strategies_and_are_varied():
    def inputs(st):
        floats = st.floats(0, 1, exclude_min=True)
        return st.tuples(st.integers(5, 10**9), floats, st.text("ab", min_size=2, max_size=4), st.dates())

    cases = drawn(inputs)
    assert all(
        5 <= n <= 10**9 and 0 < x <= 1 and 2 <= len(s) <= 4 and set(s) <= {"a", "b"} for n, x, s, _ in cases
    )
    assert all(len(set(column)) > 10 for column in zip(*cases, strict=True))


def test_a_small_strategy_gives_each_value_once():
    assert sorted(drawn(lambda st: st.integers(1, 3))) == [1, 2, 3]


def test_a_step_may_depend_on_the_earlier_ones():
    for steps in drawn(lambda st: [st.integers(0, 9)] + [lambda earlier: st.just(earlier[-1] + 1)] * 2, 3):
        assert steps == [steps[0], steps[0] + 1, steps[0] + 2]


@pytest.mark.parametrize(
    ("inputs", "complaint"),
    [
        (lambda st: {"y": st.none()}, r"one key for each of its parameters \(x\)"),
        (lambda st: st.none(), "must be a dict"),
        (lambda st: {"x": [1, 2]}, "the input 'x' must be a strategy"),
        (lambda st: {"x": st.builds(object)}, "gives a object, which cannot be recorded"),
    ],
)
def test_wrong_inputs_are_named(inputs, complaint):
    with pytest.raises(CourseError, match=f"test_parts.py, script: .*{complaint}"):
        Drawer(Generated(script, inputs, 3, 0), "test").draw()


def test_a_wrong_declaration_is_refused():
    with pytest.raises(TypeError, match="must yield"):
        generated(lambda st: {})(lambda: None)
    with pytest.raises(TypeError, match="needs a function"):
        generated(script)
    with pytest.raises(ValueError, match="at least one case"):
        generated(lambda st: {}, cases=0)


def test_data_survives_a_recording_with_its_types():
    data = [(1, [2.5]), {3: {"é\ud800\u2028"}}, frozenset([()]), b"\xff", -math.inf, 2**80, None, True]
    data += [Decimal("1.10"), Fraction(1, 3), datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC)]
    recording = recordings.Recording(
        None, "6", (), True, (recordings.Case(1, {"x": values.encode(data)}, [1]),)
    )
    saved_on_windows = b"\xef\xbb\xbf" + recording.dump().replace(b"\n", b"\r\n") + b"\r\n"
    assert repr(values.decode(recordings.parse(saved_on_windows).cases[0].inputs["x"])) == repr(data)


@pytest.mark.parametrize(
    ("expected", "actual", "alike"),
    [
        ([1, (2, 3)], (1, [2, 3]), True),
        ([1, 2], [1, 2, 3], False),
        (["a"], "a", False),
        (0.3, 0.1 + 0.2, True),
        (0.0, 0.1 + 0.2 - 0.3, True),
        (0.3, 0.3001, False),
        (3, 3.0, True),
        (1.0, 10**400, False),
        (math.nan, math.nan, True),
        (1.0, math.nan, False),
        (True, 1, False),
        (0, False, False),
        (None, False, False),
        ({1: [0.3], 2: []}, {2: [], 1: [0.1 + 0.2]}, True),
        ({1: 2}, {1: 2, 3: 4}, False),
        ({1, 2}, [1, 2], False),
        (values.Raised("LookupError"), KeyError("any words"), True),
        (values.Raised("KeyError"), LookupError(), False),
        (values.Raised("KeyError"), "KeyError", False),
    ],
)
def test_which_answers_match(expected, actual, alike):
    assert values.matches(expected, actual) is alike


@pytest.mark.parametrize("damage", ["missing", "cut short", "merged", "unknown value"])
def test_a_damaged_recording_is_never_replayed(damage, tmp_path):
    path = path_for("test_generated.py::test_ship#1")
    head, *cases = (ROOT / "expected_output/battleship-p2" / path).read_text("utf-8").splitlines()
    strange = json.dumps({"number": 1, "inputs": {"x": {"os": ["system"]}}, "answers": []})
    lines = {
        "cut short": cases[:-1],
        "merged": ["<<<<<<< HEAD", *cases],
        "unknown value": [strange, *cases[1:]],
    }
    files = {path: "\n".join([head, *lines[damage]]).encode()} if damage in lines else {}
    assignment = Assignment("lab", tmp_path, "Lab", recordings=files, reference={"main.py": b""})
    with pytest.raises(CourseError, match=r"test_ship\.jsonl: .* fairmark record lab"):
        recordings.load(assignment, "test_generated.py::test_ship#1")
