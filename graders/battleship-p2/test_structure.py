import re

import pytest

from fairmark import structure

pytestmark = pytest.mark.group("structure")

TYPES = ["Coordinate", "Ship", "Board", "Orientation", "CellStatus"]
SYMBOLS = ["HIT_SYMBOL", "WATER_SYMBOL", "NOTSEEN_SYMBOL"]
# How these are declared is the student's choice.
CONSTANTS = [*SYMBOLS, "MIN_BOARD_SIZE", "MAX_BOARD_SIZE", "BOUNDING_SQUARE_SIZE", "CRAFT_VALUE", "HIT_VALUE"]

CONSTRUCTORS = {"Coordinate": ["int", "int"], "Ship": ["Orientation", "char", "String"], "Board": ["int"]}
METHODS = {
    "Coordinate": [
        "int get(int)",
        "Coordinate add(Coordinate)",
        "Coordinate subtract(Coordinate)",
        "Coordinate copy()",
        "Set adjacentCoordinates()",
    ],
    "Ship": [
        "String getName()",
        "Orientation getOrientation()",
        "char getSymbol()",
        "int[][] getShape()",
        "void setPosition(Coordinate)",
        "Coordinate getPosition()",
        "int getShapeIndex(Coordinate)",
        "Set getAbsolutePositions(Coordinate)",
        "boolean hit(Coordinate)",
        "boolean isHit(Coordinate)",
        "boolean isShotDown()",
    ],
    "Board": [
        "int getSize()",
        "boolean checkCoordinate(Coordinate)",
        "boolean addShip(Ship, Coordinate)",
        "Ship getShip(Coordinate)",
        "Set getNeighborhood(Ship, Coordinate)",
        "CellStatus hit(Coordinate)",
        "boolean isSeen(Coordinate)",
        "boolean areAllCraftsDestroyed()",
        "String show(boolean)",
    ],
}


def test_orientations():
    """Orientation is an enum of NORTH, EAST, SOUTH and WEST, in that order"""
    structure.find("Orientation").require_enum("NORTH", "EAST", "SOUTH", "WEST", exactly=True)


def test_symbols():
    """Board has the three symbols as public constants"""
    for name in SYMBOLS:
        structure.find("Board").require_constant(name, visibility="public")


@pytest.mark.points(2)
@pytest.mark.parametrize("name", list(METHODS))
def test_signatures(name):
    """A class's constructor and methods are public, with the handout's types"""
    found = structure.find(name)
    found.require_constructor(CONSTRUCTORS[name], visibility="public")
    for signature in METHODS[name]:
        returns, method, *parameters = re.split(r"[ (,]+", signature.rstrip("()"))
        # A missing method has already cost the checks that call it.
        if found.has_method(method):
            found.require_method(method, parameters, returns=returns, visibility="public")


@pytest.mark.points(2)
@pytest.mark.hint("Declare each field private. In Python, start its name with an underscore.")
@pytest.mark.parametrize("name", ["Coordinate", "Ship", "Board"])
def test_private_fields(name):
    """A class keeps its fields private"""
    structure.find(name).require_private_fields(allow=CONSTANTS)


@pytest.mark.points(2)
@pytest.mark.hint("Write a Javadoc comment, or a docstring, on every class and method.")
def test_documentation():
    """Every class and method is documented"""
    # A missing class has cost its own checks.
    written = {each.name for each in structure.types()}
    structure.require_documented(*(structure.find(name) for name in TYPES if name in written))
