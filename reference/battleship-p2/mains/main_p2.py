"""A first look at the model: some arithmetic, and three ships on a board."""

from model.board import Board
from model.coordinate import Coordinate
from model.orientation import Orientation
from model.ship import Ship


def main() -> None:
    first, second = Coordinate(7, 5), Coordinate(-6, 3)
    total = first.add(second)
    print(f"{first} + {second} = {total}")
    print(f"x = {total.get(0)}")
    print(f"y = {total.get(1)}")

    board = Board(10)
    dijkstra = Ship(Orientation.EAST, "P", "Dijkstra")
    board.add_ship(dijkstra, Coordinate(0, 0))
    board.add_ship(Ship(Orientation.NORTH, "s", "Boole"), Coordinate(5, 5))
    board.add_ship(Ship(Orientation.EAST, "d", "Knuth"), Coordinate(2, 3))
    print(board)
    print(dijkstra)


if __name__ == "__main__":
    main()
