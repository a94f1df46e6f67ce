"""The game. Type a move as two squares, such as `e2 e4`, or -1 to leave."""

import sys
from collections.abc import Iterator

from practica import ChessBoard
from practica.position import SQUARES_BY_NAME
from practica.stages import reached

QUIT = "-1"


def commands() -> Iterator[str]:
    for line in sys.stdin:
        command = line.strip()
        if command == QUIT:
            return
        if command:
            yield command


def obey(board: ChessBoard, command: str) -> bool:
    """Try the move, tell the player what came of it, and say whether it was made."""
    names = command.upper().split()
    if len(names) != 2 or not all(name in SQUARES_BY_NAME for name in names):
        print("Error! Entrada no vàlida.")
        return False
    origin, target = (SQUARES_BY_NAME[name] for name in names)
    piece = board[origin]
    if piece is None or not board.move(origin, target):
        print("Error!", board.objection(origin, target))
        return False
    if reached("rook"):
        print(f"{piece.name} es mou de {origin} a {target}")
    return True


def announce_outcome(board: ChessBoard) -> bool:
    """Call check, mate or stalemate, and say whether the game is over."""
    in_check = board.is_in_check(board.white_to_move)
    if any(board.legal_moves()):
        if in_check:
            print("Escac!")
        return False
    winners = "negres" if board.white_to_move else "blanques"
    print(f"Escac i mat! Guanyen les {winners}." if in_check else "Taules per ofegat.")
    return True


def main() -> None:
    board = ChessBoard()
    board.paint()
    for command in commands():
        print()
        moved = obey(board, command)
        over = moved and reached("check") and announce_outcome(board)
        board.paint()
        if over:
            break


if __name__ == "__main__" and reached("free-move"):
    main()
