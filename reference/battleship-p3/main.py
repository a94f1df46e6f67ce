"""A game for one: shoot down two aircraft that hide in a cube."""

import random
import sys

from model.aircraft.board3d import Board3D
from model.aircraft.fighter import Fighter
from model.aircraft.transport import Transport
from model.coordinate_factory import CoordinateFactory
from model.exceptions.battleship_exception import BattleshipException
from model.orientation import Orientation


def main() -> None:
    board = Board3D(5)
    # An empty layer always lies between the two.
    for kind, layers in [(Fighter, (0, 1)), (Transport, (3, 4))]:
        position = CoordinateFactory.create_coordinate(0, 0, random.choice(layers))
        board.add_craft(kind(random.choice(list(Orientation))), position)

    print(board.show(unveil=False))
    print("Shoot down two aircraft. Each panel is one z, and all three count from 0. Type a shot as: x y z")
    for line in sys.stdin:
        try:
            print(board.hit(CoordinateFactory.create_coordinate(*map(int, line.split()))).name)
        except ValueError:
            print("Type three numbers, such as: 2 2 0")
        except BattleshipException as error:
            print(error)
        else:
            print(board.show(unveil=False))
        if board.are_all_crafts_destroyed():
            print("You shot them both down.")
            return


if __name__ == "__main__":
    main()
