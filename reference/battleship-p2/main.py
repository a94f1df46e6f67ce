"""A game for one: find and sink three hidden ships."""

import random
import sys

from model.board import Board
from model.coordinate import Coordinate
from model.orientation import Orientation
from model.ship import Ship

SIZE = 8


def hide_fleet(board: Board) -> None:
    """Each ship goes on a line of its own, with water between, so none is ever refused."""
    upright = random.choice([True, False])
    for name, line in [("Alpha", random.randint(0, 1)), ("Bravo", random.randint(3, 4)), ("Charlie", 6)]:
        across, along = line - 2, random.randint(-1, SIZE - 4)
        ship = Ship(Orientation.NORTH if upright else Orientation.EAST, name[0], name)
        board.add_ship(ship, Coordinate(across, along) if upright else Coordinate(along, across))


def draw(board: Board) -> None:
    """The opponent's view, with x along the top and y down the side."""
    print(" ", *range(SIZE))
    for y, row in enumerate(board.show(unveil=False).split("\n")):
        print(y, *row)


def main() -> None:
    board = Board(SIZE)
    hide_fleet(board)
    draw(board)
    print("Sink three ships. Type a shot as: x y")
    for line in sys.stdin:
        try:
            x, y = map(int, line.split())
        except ValueError:
            print("Type two numbers, such as: 3 4")
            continue
        print(board.hit(Coordinate(x, y)).name)
        draw(board)
        if board.are_all_crafts_destroyed():
            print("You sank them all.")
            return


if __name__ == "__main__":
    main()
