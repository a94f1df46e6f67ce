"""The opening of a game: two fleets, three refused placements and seven shots."""

from model.board import Board
from model.coordinate import Coordinate
from model.orientation import Orientation
from model.ship import Ship


def main() -> None:
    home, away = Board(10), Board(10)
    for x, name in enumerate(["Alpha", "Bravo", "Charlie"]):
        home.add_ship(Ship(Orientation.SOUTH, name[0], name), Coordinate(3 * x, 2 * x))

    away.add_ship(Ship(Orientation.EAST, "D", "Delta"), Coordinate(0, 0))
    away.add_ship(Ship(Orientation.NORTH, "E", "Echo"), Coordinate(5, 4))
    foxtrot = Ship(Orientation.WEST, "F", "Foxtrot")
    # It touches Delta, then overlaps Echo, then leaves the board, and at last fits.
    for x, y in [(3, 1), (5, 4), (8, 0), (0, 6)]:
        print(f"Foxtrot at ({x}, {y}):", "placed" if away.add_ship(foxtrot, Coordinate(x, y)) else "refused")

    shots = [(away, 2, 2), (home, 4, 4), (away, 2, 3), (home, 5, 4), (away, 1, 2), (home, 6, 4), (away, 3, 2)]
    for board, x, y in shots:
        print(f"Shot at ({x}, {y}): {board.hit(Coordinate(x, y)).name}")

    for board in (home, away):
        print(board, board.show(unveil=True), board.show(unveil=False), sep="\n")


if __name__ == "__main__":
    main()
