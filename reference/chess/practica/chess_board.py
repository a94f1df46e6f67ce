"""The board: where the pieces stand, whose turn it is, and which moves are legal."""

import copy
from collections.abc import Iterator

from practica.pieces import Bishop, ChessPiece, King, Knight, Pawn, Queen, Rock
from practica.position import FILES, SIZE, SQUARES, Position
from practica.stages import reached

BACK_RANK = (Rock, Knight, Bishop, Queen, King, Bishop, Knight, Rock)


class ChessBoard:
    def __init__(self) -> None:
        self.squares: list[list[ChessPiece | None]] = [[None] * SIZE for _ in range(SIZE)]
        for file, kind in enumerate(BACK_RANK):
            self.squares[0][file] = kind(white=True)
            self.squares[1][file] = Pawn(white=True)
            self.squares[6][file] = Pawn(white=False)
            self.squares[7][file] = kind(white=False)
        self.white_to_move = True
        # The square that a pawn skipped on the last move, where it can be taken en passant.
        self.skipped: Position | None = None

    def __getitem__(self, square: Position) -> ChessPiece | None:
        return self.squares[square.rank][square.file]

    def __setitem__(self, square: Position, piece: ChessPiece | None) -> None:
        self.squares[square.rank][square.file] = piece

    def paint(self) -> None:
        """Print the board as the player to move sees it."""
        ranks, files = list(reversed(range(SIZE))), list(range(SIZE))
        if reached("turns") and not self.white_to_move:
            ranks, files = files, ranks
        labelled = reached("board-v2")
        for rank in ranks:
            cells = [str(self.squares[rank][file] or " ") for file in files]
            print(f"{rank + 1}|{'|'.join(cells)}|" if labelled else "".join(cells))
        if labelled:
            print("  " + "".join(f"{FILES[file]} " for file in files))

    def move(self, origin: Position, target: Position) -> bool:
        """Make the move if it is legal, and say whether it was."""
        if self.objection(origin, target):
            return False
        self._carry_out(origin, target)
        return True

    def objection(self, origin: Position, target: Position) -> str | None:
        """Why the move is illegal, in the words that the player reads."""
        piece, victim = self[origin], self[target]
        if piece is None:
            return f"No hi ha cap peça a {origin}!"
        if reached("turns"):
            if piece.white != self.white_to_move:
                return f"La peça de {origin} no és teva!"
            if victim and victim.white == piece.white and target != origin:
                return f"No pots capturar la teva peça de {target}!"
        if reached("rook") and not self._can_reach(piece, origin, target):
            return f"El moviment {piece.name} {origin} a {target} no està permitit."
        if reached("check") and self._after(origin, target).is_in_check(piece.white):
            return "El rei quedaria en escac."
        return None

    def legal_moves(self) -> Iterator[tuple[Position, Position]]:
        for origin, piece in self._army(self.white_to_move):
            for target in SQUARES:
                if piece.is_move_possible(origin, target) and not self.objection(origin, target):
                    yield origin, target

    def is_in_check(self, white: bool) -> bool:
        king = next(square for square, piece in self._army(white) if isinstance(piece, King))
        return any(self._can_reach(piece, square, king) for square, piece in self._army(not white))

    def _army(self, white: bool) -> Iterator[tuple[Position, ChessPiece]]:
        for square in SQUARES:
            if (piece := self[square]) and piece.white == white:
                yield square, piece

    def _can_reach(self, piece: ChessPiece, origin: Position, target: Position) -> bool:
        if origin == target or not piece.is_move_possible(origin, target):
            return False
        if reached("turns") and any(self[square] for square in origin.path_to(target)):
            return False
        if reached("pawn") and isinstance(piece, Pawn):
            if origin.file == target.file:
                return self[target] is None
            return self[target] is not None or target == self.skipped
        return True

    def _carry_out(self, origin: Position, target: Position) -> None:
        piece = self[origin]
        if reached("pawn") and isinstance(piece, Pawn):
            if target == self.skipped:
                self[Position(target.file, origin.rank)] = None
            self.skipped = next(iter(origin.path_to(target)), None)
        else:
            self.skipped = None
        self[origin] = None
        self[target] = piece
        self.white_to_move = not self.white_to_move

    def _after(self, origin: Position, target: Position) -> "ChessBoard":
        """The board that the move would leave; this one stays as it is."""
        board = copy.copy(self)
        board.squares = [list(rank) for rank in self.squares]
        board._carry_out(origin, target)
        return board
