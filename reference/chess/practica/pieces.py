"""The pieces: how each one looks, and the shape of its move."""

from abc import ABC, abstractmethod

from practica.position import Position
from practica.stages import reached

YELLOW, BLUE, RESET = "\033[33m", "\033[34m", "\033[0m"


class ChessPiece(ABC):
    name: str

    def __init__(self, white: bool) -> None:
        self.white = white

    @abstractmethod
    def get_piece_string(self) -> str:
        """The symbol, without colour."""

    @abstractmethod
    def is_move_possible(self, origin: Position, target: Position) -> bool:
        """Whether a move between two squares has the right shape. The board decides the rest."""

    def __str__(self) -> str:
        return f"{YELLOW if self.white else BLUE}{self.get_piece_string()}{RESET}"


class Rock(ChessPiece):
    """The rook, as the assignment spells it."""

    name = "Torre"

    def get_piece_string(self) -> str:
        return "♜"

    def is_move_possible(self, origin: Position, target: Position) -> bool:
        return origin.is_in_line_with(target) or not reached("rook")


class Bishop(ChessPiece):
    name = "Àlfil"

    def get_piece_string(self) -> str:
        return "♝"

    def is_move_possible(self, origin: Position, target: Position) -> bool:
        return origin.is_diagonal_to(target) or not reached("bishop")


class Knight(ChessPiece):
    name = "Cavall"

    def get_piece_string(self) -> str:
        return "♞"

    def is_move_possible(self, origin: Position, target: Position) -> bool:
        return origin.distances(target) in {(1, 2), (2, 1)} or not reached("others")


class Queen(ChessPiece):
    name = "Reina"

    def get_piece_string(self) -> str:
        return "♛"

    def is_move_possible(self, origin: Position, target: Position) -> bool:
        return origin.is_in_line_with(target) or origin.is_diagonal_to(target) or not reached("others")


class King(ChessPiece):
    name = "Rei"

    def get_piece_string(self) -> str:
        return "♚"

    def is_move_possible(self, origin: Position, target: Position) -> bool:
        return max(origin.distances(target)) == 1 or not reached("others")


class Pawn(ChessPiece):
    name = "Peó"

    def get_piece_string(self) -> str:
        return "♟"

    def is_move_possible(self, origin: Position, target: Position) -> bool:
        if not reached("others"):
            return True
        advance = target.rank - origin.rank if self.white else origin.rank - target.rank
        sideways = abs(target.file - origin.file)
        if advance == 2 and reached("pawn"):
            # A pawn never goes back, so one that is on its first rank has not moved.
            return sideways == 0 and origin.rank == (1 if self.white else 6)
        return advance == 1 and sideways <= 1
