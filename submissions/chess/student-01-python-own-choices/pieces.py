from abc import ABC, abstractmethod


class ChessPiece(ABC):
    def __init__(self, colour):
        self.white = colour == "w"
        self.moved = False

    @abstractmethod
    def getPieceString(self): ...

    @abstractmethod
    def isMovePossible(self, start, end): ...

    def __str__(self):
        shade = "1;93" if self.white else "38;5;33"
        return "\x1b[" + shade + "m" + self.getPieceString() + "\ufe0e\x1b[m"


def gap(start, end):
    return sorted([abs(ord(start[0]) - ord(end[0])), abs(int(start[1]) - int(end[1]))])


class Rook(ChessPiece):
    def getPieceString(self):
        return "♜"

    def isMovePossible(self, start, end):
        return gap(start, end)[0] == 0


class Bishop(ChessPiece):
    def getPieceString(self):
        return "♝"

    def isMovePossible(self, start, end):
        return len(set(gap(start, end))) == 1


class Queen(ChessPiece):
    def getPieceString(self):
        return "♛"

    def isMovePossible(self, start, end):
        short, long = gap(start, end)
        return short in (0, long)


class Knight(ChessPiece):
    def getPieceString(self):
        return "♞"

    def isMovePossible(self, start, end):
        return gap(start, end) == [1, 2]


class King(ChessPiece):
    def getPieceString(self):
        return "♚"

    def isMovePossible(self, start, end):
        return gap(start, end)[1] == 1


class Pawn(ChessPiece):
    def getPieceString(self):
        return "♟"

    def isMovePossible(self, start, end):
        forward = (int(end[1]) - int(start[1])) * (1 if self.white else -1)
        if forward == 2:
            return not self.moved and start[0] == end[0]
        return forward == 1 and gap(start, end)[1] == 1
