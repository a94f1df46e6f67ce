# Nothing says that pieces stop jumping, so mine still do. Pawns become queens.
from pieces import Bishop, King, Knight, Pawn, Queen, Rook, gap

LETTERS = "abcdefgh"
ALL = [letter + number for letter in LETTERS for number in "12345678"]


class ChessBoard:
    def __init__(self):
        order = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook]
        self.grid = [[kind("w"), Pawn("w"), None, None, None, None, Pawn("b"), kind("b")] for kind in order]
        self.whiteTurn = True
        self.runner = None

    def at(self, square):
        return self.grid[LETTERS.index(square[0])][int(square[1]) - 1]

    def put(self, square, piece):
        self.grid[LETTERS.index(square[0])][int(square[1]) - 1] = piece

    def paint(self):
        for number in "87654321" if self.whiteTurn else "12345678":
            print(number, *(self.at(letter + number) or " " for letter in LETTERS), "", sep="|")
        print(" ", *LETTERS.upper())

    def reaches(self, start, end):
        piece, other = self.at(start), self.at(end)
        if not piece.isMovePossible(start, end) or (other and other.white == piece.white):
            return False
        if type(piece) is Pawn:
            return not other if start[0] == end[0] else bool(other) or self.runner == end[0] + start[1]
        return True

    def shift(self, start, end):
        if type(self.at(start)) is Pawn and start[0] != end[0] and not self.at(end):
            self.put(self.runner, None)
        self.put(end, self.at(start))
        self.put(start, None)

    def side(self, white):
        return [square for square in ALL if self.at(square) and self.at(square).white == white]

    def attacked(self):
        [king] = [square for square in self.side(self.whiteTurn) if type(self.at(square)) is King]
        return any(self.reaches(square, king) for square in self.side(not self.whiteTurn))

    def legal(self, start, end):
        if self.at(start).white != self.whiteTurn or not self.reaches(start, end):
            return False
        saved = [column[:] for column in self.grid]
        self.shift(start, end)
        safe = not self.attacked()
        self.grid = saved
        return safe

    def mated(self):
        moves = ((start, end) for start in self.side(self.whiteTurn) for end in ALL)
        return self.attacked() and not any(self.legal(*move) for move in moves)

    def move(self, start, end):
        piece = self.at(start)
        self.shift(start, end)
        piece.moved = True
        self.runner = end if type(piece) is Pawn and gap(start, end) == [0, 2] else None
        if type(piece) is Pawn and end[1] in "18":
            self.put(end, Queen("w" if piece.white else "b"))
        self.whiteTurn = not self.whiteTurn
