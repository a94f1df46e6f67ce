"""Plays the script on standard input against your model. The handout lists the commands."""

import contextlib
import io
import sys

from model import Board, Coordinate, Orientation, Ship


class Replay:
    def __init__(self):
        self.boards = {}
        self.ships = {}

    def perform(self, words):
        """Carries out one command, and returns what there is to print."""
        match words:
            case ["board", name, size]:
                self.boards[name] = Board(int(size))
            case ["ship", name, symbol, facing]:
                self.ships[name] = Ship(getattr(Orientation, facing), symbol, name)
            case ["add", board, ship, x, y]:
                placed = self.boards[board].add_ship(self.ships[ship], Coordinate(int(x), int(y)))
                return "placed" if placed else "refused"
            case ["hit", board, x, y]:
                return self.boards[board].hit(Coordinate(int(x), int(y))).name
            case ["show", board, viewer]:
                return self.boards[board].show(viewer == "owner")
            case ["print", name]:
                return str(self.boards[name] if name in self.boards else self.ships[name])
            case _:
                raise ValueError(f"Unknown command: {' '.join(words)}")
        return None


def main():
    replay = Replay()
    for line in sys.stdin.read().splitlines():
        print(">", line)
        # Whatever the model prints is dropped, so a forgotten debugging line costs nothing.
        with contextlib.redirect_stdout(io.StringIO()):
            answer = replay.perform(line.split())
        if answer is not None:
            # A line break too many has a check of its own.
            print(answer.removesuffix("\n"))


if __name__ == "__main__":
    main()
