import sys


class Coordinate:
    """A position on the board."""

    def __init__(self, x, y=None):
        if y is None:
            x, y = x.get(0), x.get(1)
        self.__components = [x, y]

    def get(self, component):
        """Returns a component."""
        if component in (0, 1):
            return self.__components[component]
        sys.stderr.write("Component out of range\n")
        return -1

    def set(self, component, value):
        """Sets a component."""
        if component in (0, 1):
            self.__components[component] = value
        else:
            sys.stderr.write("Component out of range\n")

    def add(self, c):
        """Adds two coordinates."""
        return Coordinate(*[self.get(i) + c.get(i) for i in range(2)])

    def subtract(self, c):
        """Subtracts two coordinates."""
        return Coordinate(*[self.get(i) - c.get(i) for i in range(2)])

    def copy(self):
        """Returns a copy."""
        return Coordinate(self)

    def adjacentCoordinates(self):
        """Returns the adjacent coordinates."""
        result = set()
        for x in range(self.get(0) - 1, self.get(0) + 2):
            for y in range(self.get(1) - 1, self.get(1) + 2):
                result.add(Coordinate(x, y))
        result.remove(self)
        return result

    def __eq__(self, other):
        return type(other) is Coordinate and str(self) == str(other)

    def __hash__(self):
        return hash(str(self))

    def __str__(self):
        return "({}, {})".format(*self.__components)
