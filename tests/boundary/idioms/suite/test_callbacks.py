import collections
import dataclasses
import io
from unittest import mock

import pytest
import world
from objects import Basket
from values import add

Row = collections.namedtuple("Row", "price count")


@dataclasses.dataclass
class Line:
    price: int
    count: int


class Busy(Exception):
    pass


class Always(Basket):
    def tax(self):
        return 5


def test_nested_callback():
    assert world.twice(lambda value: world.twice(lambda inner: inner * 2, value), 1) == 16


def test_students_function_as_an_argument():
    assert world.twice(lambda value: add(value, 2), 0) == 4


def test_library_function_as_an_argument():
    assert world.twice(repr, 1) == "'1'"


def test_decorator():
    @world.decorated
    def answer():
        """Knows."""
        return 42

    assert (answer(), answer.__name__, answer.__doc__) == (42, "answer", "Knows.")


def test_mock():
    listener = mock.Mock()
    world.notify(listener)
    assert listener.mock_calls == [mock.call.send("ready", urgent=True)]


def test_mock_passes_for_its_spec():
    assert world.is_a(mock.Mock(spec=Basket), Basket)


def test_own_exception_class():
    assert world.retry(mock.Mock(side_effect=[Busy(), "done"]), Busy) == "done"


def test_own_exception_comes_back():
    problem = Busy()
    with pytest.raises(Busy) as caught:
        world.retry(mock.Mock(side_effect=[KeyError(), problem]), KeyError)
    assert caught.value is problem


def test_own_objects():
    assert world.total([Line(2, 3), Row(1, 1)]) == 7


def test_own_named_tuple_is_a_tuple():
    assert world.is_a(Row(1, 1), tuple)


def test_own_object_is_copied():
    line = Line(1, 1)
    assert world.doubled(line) == Line(1, 2) and line.count == 1


def test_stream():
    assert world.words(io.StringIO("a b\nc")) == ["a", "b", "c"]


def test_generator():
    assert world.words(f"{number}" for number in range(2)) == ["0", "1"]


def test_subclass_made_at_import():
    assert Always().price() == 15
