"""A tour of the model: every craft, and a short game on each kind of board, with every rule broken."""

from model.aircraft.board3d import Board3D
from model.aircraft.bomber import Bomber
from model.aircraft.fighter import Fighter
from model.aircraft.transport import Transport
from model.board import Board
from model.coordinate_factory import CoordinateFactory
from model.craft import Craft
from model.exceptions.battleship_exception import BattleshipException
from model.orientation import Orientation
from model.ship.battleship import Battleship
from model.ship.board2d import Board2D
from model.ship.carrier import Carrier
from model.ship.cruiser import Cruiser
from model.ship.destroyer import Destroyer

Cell = tuple[int, ...]


def play(board: Board, fleet: list[tuple[Craft, Cell]], shots: list[Cell]) -> None:
    """Nothing here depends on the board's dimensions, or on the kinds of craft."""
    for craft, position in fleet:
        try:
            board.add_craft(craft, CoordinateFactory.create_coordinate(*position))
        except BattleshipException as error:
            print(error)
    for shot in shots:
        try:
            print(shot, board.hit(CoordinateFactory.create_coordinate(*shot)).name)
        except BattleshipException as error:
            print(error)
    print(board, board.show(unveil=True), board.show(unveil=False), sep="\n\n")


def main() -> None:
    for kind in (Battleship, Carrier, Cruiser, Destroyer, Bomber, Fighter, Transport):
        for orientation in Orientation:
            print(kind(orientation))

    north, east = Orientation.NORTH, Orientation.EAST
    play(
        Board2D(8),
        [
            (Destroyer(east), (0, 0)),
            (Carrier(north), (4, 2)),
            (Cruiser(east), (3, 2)),
            (Battleship(east), (4, 6)),
        ],
        [(1, 2), (1, 2), (2, 2), (6, 4), (0, 7), (8, 0)],
    )
    play(
        Board3D(8),
        [(Fighter(north), (1, 1, 2)), (Bomber(east), (1, 1, 3)), (Transport(east), (3, 3, 5))],
        [(3, 1, 2), (3, 2, 2), (2, 3, 2), (3, 3, 2), (4, 3, 2), (3, 4, 2)],
    )


if __name__ == "__main__":
    main()
