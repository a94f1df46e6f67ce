import pytest
from objects import Basket, Money
from values import COLOURS, NOTHING, add, find, operations
from values import LIMIT as RENAMED

DERIVED = RENAMED * 2
COMPUTED = add(1, 1)
SHARED = Basket("ab")


def test_renamed_constant():
    assert RENAMED == 3


def test_derived_constant():
    assert DERIVED == 6


def test_result_of_a_call():
    assert COMPUTED == 2


def test_list():
    assert COLOURS == ["red", "green"]


def test_object():
    assert SHARED.size() == 2


def test_sentinel():
    assert find([]) is NOTHING


def test_function_is_itself():
    assert operations()["add"] is add


@pytest.mark.parametrize(("money", "cents"), [(Money(1) * 2, 2), (Money(2) * 2, 4)], ids=["two", "four"])
def test_objects_as_parameters(money, cents):
    assert money.cents == cents
