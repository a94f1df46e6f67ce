from .Coordinate import Coordinate


class Ship:
    """A ship of the game."""

    SIZE = 5

    def __init__(self, orientation, symbol, name):
        self.__orientation = orientation
        self.__symbol = symbol
        self.__name = name
        self.__position = None
        vertical = [0] * 5 + [0, 0, 1, 0, 0] * 3 + [0] * 5
        horizontal = [0] * 10 + [0, 1, 1, 1, 0] + [0] * 10
        self.__shape = [vertical[:], horizontal[:], vertical[:], horizontal[:]]

    def getName(self):
        """Returns the name."""
        return self.__name

    def getSymbol(self):
        """Returns the symbol."""
        return self.__symbol

    def getOrientation(self):
        """Returns the orientation."""
        return self.__orientation

    def getShape(self):
        """Returns the shape."""
        return self.__shape

    def getPosition(self):
        """Returns the position."""
        if self.__position is None:
            return None
        return self.__position.copy()

    def setPosition(self, position):
        """Sets the position."""
        self.__position = position.copy()

    def getShapeIndex(self, c):
        """Returns the index of a relative coordinate."""
        return c.get(1) * Ship.SIZE + c.get(0)

    def getAbsolutePositions(self, position=None):
        """Returns the coordinates of the ship."""
        if position is None:
            position = self.__position
        result = set()
        for index, value in enumerate(self.__shape[self.__orientation]):
            if value != 0:
                y, x = divmod(index, Ship.SIZE)
                result.add(position.add(Coordinate(x, y)))
        return result

    def __isInBox(self, relative):
        return 0 <= relative.get(0) < Ship.SIZE and 0 <= relative.get(1) < Ship.SIZE

    def hit(self, c):
        """Hits the ship."""
        if self.__position is None:
            return False
        relative = c.subtract(self.__position)
        row = self.__shape[self.__orientation]
        if self.__isInBox(relative) and row[self.getShapeIndex(relative)] == 1:
            row[self.getShapeIndex(relative)] = -1
            return True
        return False

    def isHit(self, c):
        """Returns whether a coordinate was hit."""
        if self.__position is None:
            return False
        relative = c.subtract(self.__position)
        row = self.__shape[self.__orientation]
        return self.__isInBox(relative) and row[self.getShapeIndex(relative)] == -1

    def isShotDown(self):
        """Returns whether the ship has sunk."""
        return max(self.__shape[self.__orientation]) < 1

    def __str__(self):
        lines = [self.__name + " (" + self.__orientation.name + ")", " -----"]
        row = [{0: " ", 1: self.__symbol, -1: "•"}[value] for value in self.__shape[self.__orientation]]
        while row:
            lines.append("|" + "".join(row[: Ship.SIZE]) + "|")
            row = row[Ship.SIZE :]
        lines.append(" -----")
        return "\n".join(lines)
