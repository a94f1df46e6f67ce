import datetime
import itertools
import json
import unittest
from fractions import Fraction

import numpy as np
import pytest
import values


def test_exact_types():
    expected = {
        (0, 1): (1, 2),
        2: {b"x"},
        None: 1 << 80,
        1.5: datetime.date(2020, 2, 29),
        "f": Fraction(1, 3),
    }
    assert values.mixture() == expected


def test_named_tuple():
    assert isinstance(values.pair(), tuple) and issubclass(values.Pair, tuple)
    assert values.pair() == (1, 2) and values.pair().left == 1


def test_counter():
    assert values.count("aab").most_common(1) == [("a", 2)] == [("a", values.count("aab")["a"])]


def test_approx():
    assert [values.third()] == pytest.approx([1 / 3])


def test_argument_changed_in_place():
    items = [2, 1]
    assert values.sort_in_place(items) is items
    assert items == [1, 2]


def test_argument_left_alone():
    items = [2, 1]
    values.largest(items)
    assert items == [2, 1]


def test_endless_generator():
    assert list(itertools.islice(values.squares(), 3)) == [0, 1, 4]


def test_built_in_exception():
    with pytest.raises(ValueError, match="negative") as caught:
        values.root(-1)
    assert caught.value.args == ("negative", -1)


def test_own_exception():
    with pytest.raises(values.Overdrawn) as caught:
        values.withdraw(5)
    assert isinstance(caught.value, ValueError)
    assert (caught.value.missing, str(caught.value)) == (5, "5 short")


def test_cause():
    with pytest.raises(KeyError) as caught:
        values.parse("x")
    assert isinstance(caught.value.__cause__, ValueError)


def test_note():
    with pytest.raises(KeyError, match="while parsing"):
        values.parse("x")


def test_exception_of_a_library():
    with pytest.raises(json.JSONDecodeError) as caught:
        values.load("[1,")
    assert caught.value.pos == 3


def test_array():
    np.testing.assert_array_equal(values.scaled(np.arange(6).reshape(2, 3).T), [[0, 6], [2, 8], [4, 10]])


def test_array_type():
    assert values.identity(2).dtype == np.int32


def test_array_changed_in_place():
    array = np.ones((2, 2))
    values.clear(array[:, 0])
    assert array.tolist() == [[0, 1], [0, 1]]


def test_array_scalar():
    mean = values.mean(np.array([1.0, 2.0]))
    assert type(mean) is np.float64 and mean == pytest.approx(1.5)


def test_leaked_view():
    array = np.zeros((2, 2))
    row = values.first_row(array)
    values.mean(array)
    row[0] = 9
    assert values.scaled(array)[0, 0] == 0


def test_shared_memory():
    array = np.zeros((2, 2))
    assert not np.shares_memory(values.first_row(array), array)


class TestUnittest(unittest.TestCase):
    def test_raises(self):
        self.assertRaisesRegex(values.Overdrawn, "5 short", values.withdraw, 5)

    def test_almost_equal(self):
        self.assertAlmostEqual(values.third(), 1 / 3)
