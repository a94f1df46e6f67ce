import abc


class ChessPiece(abc.ABC):
    def __init__(self, white=True):
        self.white = white

    @abc.abstractmethod
    def get_piece_string(self):
        """The icon."""

    def __str__(self):
        return self.get_piece_string()


class Rock(ChessPiece):
    def get_piece_string(self):
        return "♜"


class Knight(ChessPiece):
    def get_piece_string(self):
        return "♞"


class Bishop(ChessPiece):
    def get_piece_string(self):
        return "♝"


class Queen(ChessPiece):
    def get_piece_string(self):
        return "♛"


class King(ChessPiece):
    def get_piece_string(self):
        return "♚"


class Pawn(ChessPiece):
    def get_piece_string(self):
        return "♟"


class ChessBoard:
    def __init__(self):
        line = [Rock, Knight, Bishop, Queen, King, Bishop, Knight, Rock]
        self.matrix = [[piece(False) for piece in line], [Pawn(False)] * 8]
        self.matrix += [[" "] * 8 for _ in range(4)]
        self.matrix += [[Pawn()] * 8, [piece() for piece in line]]

    def paint(self):
        for row in self.matrix:
            print(*row, sep="")
