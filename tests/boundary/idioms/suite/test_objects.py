import abc
import copy
import dataclasses
import enum
import inspect
import types
import unittest

import objects
import pytest
from objects import Basket, Money, Point, Shape, Suit


def test_defensive_copy():
    basket = Basket("a")
    basket.contents().append("b")
    assert basket.items == ["a"]


def test_member_list_is_linked():
    basket = Basket()
    basket.items.append("a")
    assert basket.size() == 1


def test_assignment():
    basket = Basket()
    basket.items = [1, 2]
    assert len(basket) == 2


def test_read_only_property():
    with pytest.raises(AttributeError):
        Basket().label = "box"


def test_index():
    assert Basket("ab")[0] == "a"


def test_membership():
    assert "a" in Basket("ab")


def test_with():
    basket = Basket()
    with basket as entered:
        assert entered is basket and basket.is_open
    assert not basket.is_open


def test_str():
    assert f"{Basket('ab')}" == "2 things"


def test_arithmetic():
    assert Money(1) + Money(2) == Money(3)


def test_order():
    assert [money.cents for money in sorted([Money(2), Money(1)])] == [1, 2]


def test_hash():
    assert len({Money(1), Money(1)}) == 1


def test_repr_evaluates():
    assert eval(repr(Money(1))) == Money(1)


def test_copy():
    basket = Basket("a")
    copy.deepcopy(basket).items.append("b")
    assert basket.size() == 1


def test_docstring():
    assert objects.documented.__doc__ == "Says hello."


def test_defines_its_own_str():
    assert Basket.__str__ is not object.__str__


def test_class_dictionary():
    assert "__str__" in vars(Basket)
    assert isinstance(Basket.__dict__["label"], property)


def test_signature():
    parameters = inspect.signature(Money).parameters
    assert parameters["cents"].annotation is int and parameters["cents"].default is inspect.Parameter.empty
    assert parameters["currency"].default == "EUR"


def test_source():
    assert "yield" in inspect.getsource(objects.countdown)


def test_generator_function():
    assert isinstance(objects.countdown, types.FunctionType)
    assert inspect.isgeneratorfunction(objects.countdown)


def test_dataclass_fields():
    assert dataclasses.is_dataclass(Point)
    assert [field.name for field in dataclasses.fields(Point)] == ["x", "y"]


def test_dataclass_helpers():
    assert dataclasses.asdict(dataclasses.replace(Point(1), x=2)) == {"x": 2, "y": 0}


def test_frozen_dataclass():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Point(1).x = 2


def test_annotations():
    assert Money.__init__.__annotations__["cents"] is int and Money.__init__.__module__ == "objects"
    assert Point.__annotations__ == {"x": int, "y": int}


def test_enum_members():
    assert [suit.value for suit in Suit] == [1, 3] and Suit["HEARTS"] is Suit.HEARTS


def test_library_base_class():
    assert issubclass(Suit, enum.Enum) and not issubclass(Suit, enum.IntEnum)


def test_bases():
    assert abc.ABC in Shape.__bases__


def test_abstract_class():
    with pytest.raises(TypeError):
        Shape("blob")


def test_subclass_made_by_the_test():
    class Square(Shape):
        def __init__(self, side):
            super().__init__("square")
            self._side = side

        @property
        def side(self):
            return self._side

        def area(self):
            return self.side**2

    assert isinstance(Square(3), Shape)
    assert Square(3).describe() == "square: 9"


class TestUnittest(unittest.TestCase):
    def test_generator_type(self):
        self.assertIsInstance(objects.countdown(2), types.GeneratorType)
