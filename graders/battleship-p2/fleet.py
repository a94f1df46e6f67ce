"""Builds the objects that the checks need, and reads the answers back as plain values."""

from model import Board, Coordinate, Orientation, Ship

FACINGS = ["NORTH", "EAST", "SOUTH", "WEST"]


def xy(coordinate):
    return coordinate.get(0), coordinate.get(1)


def cells(coordinates):
    """Sorted, because the order of a set is free."""
    return sorted(xy(coordinate) for coordinate in coordinates)


def block(xs, ys, without=()):
    """A rectangle of cells, in the order of `cells`."""
    return [(x, y) for x in xs for y in ys if (x, y) not in without]


def new_ship(facing="EAST", symbol="#", name="Kontiki"):
    return Ship(getattr(Orientation, facing), symbol, name)


def ship_at(x, y, facing="EAST"):
    ship = new_ship(facing)
    ship.set_position(Coordinate(x, y))
    return ship


def board_with_ship(size=10):
    """Its one ship covers (3, 4), (4, 4) and (5, 4)."""
    board = Board(size)
    board.add_ship(new_ship("EAST"), Coordinate(2, 2))
    return board


def shoot(target, *shots):
    """Fires at a ship or a board, and returns the answers."""
    return [target.hit(Coordinate(x, y)) for x, y in shots]


def sink(board):
    """Sinks the ship of `board_with_ship`."""
    return shoot(board, (3, 4), (4, 4), (5, 4))


def view(board, unveil):
    """A line break too many at the end costs only the check of the empty board."""
    return board.show(unveil).removesuffix("\n")


def picture(*rows):
    """Joins rows that are written with a dot for each space."""
    return "\n".join(rows).replace(".", " ")
