import pytest
from fleet import at
from model.exceptions import (
    CoordinateAlreadyHitException,
    InvalidCoordinateException,
    NextToAnotherCraftException,
    OccupiedCoordinateException,
)

import fairmark
from fairmark import structure

pytestmark = pytest.mark.group("exceptions")

NAMES = [
    "InvalidCoordinateException",
    "OccupiedCoordinateException",
    "NextToAnotherCraftException",
    "CoordinateAlreadyHitException",
]


def test_base():
    """BattleshipException is an abstract, checked exception"""
    base = structure.find("model.exceptions.BattleshipException")
    base.require_abstract()
    base.require_extends("Exception")
    assert "RuntimeException" not in base.ancestors


@pytest.mark.parametrize("name", NAMES)
def test_family(name):
    """Each exception is a BattleshipException"""
    structure.find(f"model.exceptions.{name}").require_extends("BattleshipException")


@pytest.mark.hint("Any words will do. Java returns them from getMessage, and Python from str(error).")
@pytest.mark.parametrize("name", NAMES)
def test_message(name):
    """An exception is made from a coordinate, and has a message"""
    classes = [
        InvalidCoordinateException,
        OccupiedCoordinateException,
        NextToAnotherCraftException,
        CoordinateAlreadyHitException,
    ]
    error = classes[NAMES.index(name)](at(3, 4))
    message = error.get_message() if fairmark.language() == "java" else str(error)
    assert message is not None
    assert len(message) >= 2
