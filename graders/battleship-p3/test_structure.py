import pytest

from fairmark import structure

pytestmark = pytest.mark.group("structure")

PARENTS = {
    "model.ship.Coordinate2D": "Coordinate",
    "model.ship.Board2D": "Board",
    "model.ship.Ship": "Craft",
    "model.ship.Battleship": "Ship",
    "model.ship.Carrier": "Ship",
    "model.ship.Cruiser": "Ship",
    "model.ship.Destroyer": "Ship",
    "model.aircraft.Coordinate3D": "Coordinate",
    "model.aircraft.Board3D": "Board",
    "model.aircraft.Aircraft": "Craft",
    "model.aircraft.Bomber": "Aircraft",
    "model.aircraft.Fighter": "Aircraft",
    "model.aircraft.Transport": "Aircraft",
}
ABSTRACT = {
    "model.Coordinate": ["copy", "adjacentCoordinates"],
    "model.Craft": [],
    "model.Board": ["checkCoordinate", "show"],
    "model.ship.Ship": [],
    "model.aircraft.Aircraft": [],
}
OTHER_TYPES = [
    "model.CoordinateFactory",
    "model.Orientation",
    "model.CellStatus",
    "model.exceptions.BattleshipException",
    "model.exceptions.InvalidCoordinateException",
    "model.exceptions.OccupiedCoordinateException",
    "model.exceptions.NextToAnotherCraftException",
    "model.exceptions.CoordinateAlreadyHitException",
]
SYMBOLS = ["HIT_SYMBOL", "WATER_SYMBOL", "NOTSEEN_SYMBOL"]
SEPARATOR = ["BOARD_SEPARATOR", "Board_SEPARATOR"]
# How these are declared is the student's choice.
CONSTANTS = ["MIN_BOARD_SIZE", "MAX_BOARD_SIZE", "BOUNDING_SQUARE_SIZE", "CRAFT_VALUE", "HIT_VALUE"]


def require_public(found, returns, method, *parameters, **rules):
    # A missing method has already cost the checks that call it.
    if found.has_method(method):
        found.require_method(method, list(parameters), returns=returns, visibility="public", **rules)


@pytest.mark.points(3)
@pytest.mark.parametrize("name", list(PARENTS))
def test_parent(name):
    """A class is in its package, and inherits from the right class"""
    structure.find(name).require_extends(PARENTS[name])


@pytest.mark.points(3)
@pytest.mark.parametrize("name", list(ABSTRACT))
def test_abstract(name):
    """A base class is abstract, and so are the methods that it leaves to its subclasses"""
    found = structure.find(name)
    found.require_abstract()
    for method in ABSTRACT[name]:
        found.require_method(method, abstract=True)


def test_coordinate_signatures():
    """Coordinate's constructors are protected, and its methods have the handout's types"""
    found = structure.find("Coordinate")
    found.require_constructor(["int"], visibility="protected")
    found.require_constructor(["Coordinate"], visibility="protected")
    require_public(found, "int", "get", "int")
    require_public(found, "Coordinate", "add", "Coordinate")
    require_public(found, "Coordinate", "subtract", "Coordinate")
    require_public(found, "Coordinate", "copy")
    require_public(found, "Set", "adjacentCoordinates")


def test_factory_signature():
    """createCoordinate is static, takes any number of integers and declares no checked exception"""
    structure.find("CoordinateFactory").require_method(
        "createCoordinate", ["int..."], returns="Coordinate", visibility="public", static=True, throws=[]
    )


def test_craft_signatures():
    """Craft's methods are public, with the handout's types and exceptions"""
    found = structure.find("Craft")
    found.require_constructor(["Orientation", "char", "String"])
    require_public(found, "String", "getName")
    require_public(found, "Orientation", "getOrientation")
    require_public(found, "char", "getSymbol")
    require_public(found, "int[][]", "getShape")
    require_public(found, "void", "setPosition", "Coordinate")
    require_public(found, "Coordinate", "getPosition")
    require_public(found, "int", "getShapeIndex", "Coordinate")
    require_public(found, "Set", "getAbsolutePositions", "Coordinate")
    require_public(found, "boolean", "hit", "Coordinate", throws=["CoordinateAlreadyHitException"])
    require_public(found, "boolean", "isHit", "Coordinate")
    require_public(found, "boolean", "isShotDown")


def test_board_signatures():
    """Board's methods are public, with the handout's types and exceptions"""
    found = structure.find("Board")
    bad_place = ["InvalidCoordinateException", "OccupiedCoordinateException", "NextToAnotherCraftException"]
    bad_shot = ["InvalidCoordinateException", "CoordinateAlreadyHitException"]
    found.require_constructor(["int"])
    require_public(found, "int", "getSize")
    require_public(found, "boolean", "checkCoordinate", "Coordinate")
    require_public(found, "boolean", "addCraft", "Craft", "Coordinate", throws=bad_place)
    require_public(found, "Craft", "getCraft", "Coordinate")
    require_public(found, "Set", "getNeighborhood", "Craft", "Coordinate")
    require_public(found, "CellStatus", "hit", "Coordinate", throws=bad_shot)
    require_public(found, "boolean", "isSeen", "Coordinate")
    require_public(found, "boolean", "areAllCraftsDestroyed")
    require_public(found, "String", "show", "boolean")


@pytest.mark.points(0.5)
def test_orientations():
    """Orientation is an enum of NORTH, EAST, SOUTH and WEST, in that order"""
    structure.find("Orientation").require_enum("NORTH", "EAST", "SOUTH", "WEST", exactly=True)


def test_symbols():
    """Board has the three symbols and the separator as public constants"""
    for name in [*SYMBOLS, SEPARATOR]:
        structure.find("Board").require_constant(name, visibility="public")


@pytest.mark.hint("Declare each field private. In Python, start its name with an underscore.")
@pytest.mark.parametrize("name", ["Board"])
def test_private_fields(name):
    """A class keeps its fields private"""
    structure.find(name).require_private_fields(allow=[*SYMBOLS, *SEPARATOR, *CONSTANTS])


@pytest.mark.points(2)
@pytest.mark.hint("Write a Javadoc comment, or a docstring, on every class and method.")
def test_documentation():
    """Every class and method is documented"""
    # A missing class has cost its own checks, and classes that were not asked for are left alone.
    written = {each.name for each in structure.types()}
    names = {path: path.rpartition(".")[2] for path in [*PARENTS, *ABSTRACT, *OTHER_TYPES]}
    structure.require_documented(
        *(structure.find(path, name) for path, name in names.items() if name in written)
    )
