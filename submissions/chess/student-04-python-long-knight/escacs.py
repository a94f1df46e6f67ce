from abc import ABC, abstractmethod


class Position:
    def __init__(self, text):
        self.x = ord(text[0]) - ord("A")
        self.y = int(text[1]) - 1


class ChessPiece(ABC):
    def __init__(self, white):
        self.white = white

    @abstractmethod
    def get_piece_string(self):
        pass

    @abstractmethod
    def is_move_possible(self, a, b):
        pass

    def __str__(self):
        return ("\033[33m" if self.white else "\033[34m") + self.get_piece_string() + "\033[0m"


class Rock(ChessPiece):
    def get_piece_string(self):
        return "♜"

    def is_move_possible(self, a, b):
        return a.x == b.x or a.y == b.y


class Knight(ChessPiece):
    def get_piece_string(self):
        return "♞"

    def is_move_possible(self, a, b):
        return abs(a.x - b.x) + abs(a.y - b.y) == 3


class Bishop(ChessPiece):
    def get_piece_string(self):
        return "♝"

    def is_move_possible(self, a, b):
        return abs(a.x - b.x) == abs(a.y - b.y)


class Queen(ChessPiece):
    def get_piece_string(self):
        return "♛"

    def is_move_possible(self, a, b):
        return Rock.is_move_possible(self, a, b) or Bishop.is_move_possible(self, a, b)


class King(ChessPiece):
    def get_piece_string(self):
        return "♚"

    def is_move_possible(self, a, b):
        return abs(a.x - b.x) < 2 and abs(a.y - b.y) < 2


class Pawn(ChessPiece):
    def get_piece_string(self):
        return "♟"

    def is_move_possible(self, a, b):
        return abs(a.x - b.x) < 2 and b.y == a.y + (1 if self.white else -1)


class ChessBoard:
    def __init__(self):
        self.rows = [[None] * 8 for _ in range(8)]
        for back, front, white in ((0, 1, True), (7, 6, False)):
            self.rows[back] = [c(white) for c in (Rock, Knight, Bishop, Queen, King, Bishop, Knight, Rock)]
            self.rows[front] = [Pawn(white) for _ in range(8)]

    def paint(self):
        for y in range(7, -1, -1):
            print(str(y + 1) + "|" + "".join(f"{piece or ' '}|" for piece in self.rows[y]))
        print("  A B C D E F G H ")

    def move(self, first, second):
        a, b = Position(first), Position(second)
        piece = self.rows[a.y][a.x]
        name = "Torre" if isinstance(piece, Rock) else type(piece).__name__
        if piece is None:
            print(f"Error! No hi ha cap peça a {first}!")
        elif piece.is_move_possible(a, b):
            self.rows[a.y][a.x], self.rows[b.y][b.x] = None, piece
            print(f"{name} es mou de {first} a {second}")
        else:
            print(f"Error! El moviment {name} {first} a {second} no està permitit.")
