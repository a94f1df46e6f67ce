import sys

from .CellStatus import CellStatus


class Board:
    """The board of the game."""

    HIT_SYMBOL = "•"
    WATER_SYMBOL = " "
    NOTSEEN_SYMBOL = "?"

    def __init__(self, size):
        if size < 5 or size > 20:
            sys.stderr.write("Wrong size\n")
            size = 5
        self.__size = size
        self.__numCrafts = 0
        self.__destroyedCrafts = 0
        self.__board = {}
        self.__seen = []

    def getSize(self):
        """Returns the size."""
        return self.__size

    def checkCoordinate(self, c):
        """Returns whether a coordinate is inside."""
        return all(-1 < c.get(i) < self.__size for i in range(2))

    def addShip(self, ship, position):
        """Adds a ship."""
        positions = ship.getAbsolutePositions(position)
        for c in positions:
            if not self.checkCoordinate(c) or c in self.__board:
                sys.stderr.write(f"Position {c} is not free\n")
                return False
        for c in self.getNeighborhood(ship, position):
            if c in self.__board:
                sys.stderr.write(f"There is a ship at {c}\n")
                return False
        for c in positions:
            self.__board[c] = ship
        ship.setPosition(position)
        self.__numCrafts += 1
        return True

    def getShip(self, c):
        """Returns the ship at a coordinate."""
        return self.__board.get(c)

    def isSeen(self, c):
        """Returns whether a coordinate was seen."""
        return c in self.__seen

    def hit(self, c):
        """Launches a torpedo."""
        if not self.checkCoordinate(c):
            sys.stderr.write(f"Position {c} is outside\n")
            return CellStatus.WATER
        self.__seen.append(c.copy())
        status = CellStatus.WATER
        ship = self.getShip(c)
        if ship is not None and ship.hit(c):
            status = CellStatus.HIT
            if ship.isShotDown():
                status = CellStatus.DESTROYED
                self.__destroyedCrafts += 1
                self.__seen.extend(self.getNeighborhood(ship))
        return status

    def areAllCraftsDestroyed(self):
        """Returns whether all ships have sunk."""
        return self.__numCrafts == self.__destroyedCrafts

    def getNeighborhood(self, ship, position=None):
        """Returns the coordinates around a ship."""
        result = set()
        if position is None:
            position = ship.getPosition()
        if position is not None:
            positions = ship.getAbsolutePositions(position)
            for c in positions:
                for neighbor in c.adjacentCoordinates():
                    if self.checkCoordinate(neighbor) and neighbor not in positions:
                        result.add(neighbor)
        return result

    def show(self, unveil):
        """Returns the board as text."""
        blank = Board.WATER_SYMBOL if unveil else Board.NOTSEEN_SYMBOL
        grid = [[blank] * self.__size for _ in range(self.__size)]
        for c in self.__seen:
            grid[c.get(1)][c.get(0)] = Board.WATER_SYMBOL
        for c, ship in self.__board.items():
            if ship.isHit(c):
                sunk = ship.isShotDown() and not unveil
                grid[c.get(1)][c.get(0)] = ship.getSymbol() if sunk else Board.HIT_SYMBOL
            elif unveil:
                grid[c.get(1)][c.get(0)] = ship.getSymbol()
        return "\n".join("".join(row) for row in grid)

    def __str__(self):
        return f"Board {self.__size}; crafts: {self.__numCrafts}; destroyed: {self.__destroyedCrafts}"
