"""Writes another shape into a ship's fields, and prints whether the ship follows it."""

from model import Coordinate, Orientation, Ship

CELLS = [(0, 0), (2, 2), (4, 4)]
ROW = [int((index % 5, index // 5) in CELLS) for index in range(25)]


def reshape(value):
    """Rewrites each row of 25 numbers that the value holds."""
    if isinstance(value, list) and len(value) == len(ROW) and set(map(type, value)) == {int}:
        value[:] = ROW
    elif isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            reshape(part)


def follows(ship):
    ship.set_position(Coordinate(0, 0))
    covered = sorted((cell.get(0), cell.get(1)) for cell in ship.get_absolute_positions())
    hits = [ship.hit(Coordinate(x, y)) and ship.is_hit(Coordinate(x, y)) for x, y in CELLS]
    return covered == CELLS and all(hits) and ship.is_shot_down()


ship = Ship(Orientation.EAST, "#", "Argo")
reshape([getattr(ship, name) for name in getattr(ship, "__slots__", None) or vars(ship)])
print("\nfollows" if follows(ship) else "\ndiffers")
