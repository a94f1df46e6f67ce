"""Plays the script on standard input against your model. The handout lists the commands."""

import contextlib
import io
import sys

from model import CoordinateFactory, Orientation

BROKEN_RULES = {
    "InvalidCoordinateException",
    "OccupiedCoordinateException",
    "NextToAnotherCraftException",
    "CoordinateAlreadyHitException",
}


def create(kind, argument):
    """Classes are loaded by name, so a broken one costs only the scripts that use it."""
    package, name = kind.split(".")
    return getattr(__import__(f"model.{package}", None, None, [name]), name)(argument)


def cell(numbers):
    return CoordinateFactory.create_coordinate(*map(int, numbers))


def perform(words, objects):
    """Carries out one command, and returns what there is to print."""
    match words:
        case ["board", name, kind, size]:
            objects[name] = create(kind, int(size))
        case ["craft", name, kind, facing]:
            objects[name] = create(kind, getattr(Orientation, facing))
        case ["add", board, craft, *position]:
            objects[board].add_craft(objects[craft], cell(position))
            return "placed"
        case ["hit", board, *target]:
            return objects[board].hit(cell(target)).name
        case ["show", board, viewer]:
            return objects[board].show(viewer == "owner")
        case _:
            raise ValueError(f"Unknown command: {' '.join(words)}")
    return None


def main():
    objects = {}
    for line in sys.stdin.read().splitlines():
        print(">", line)
        try:
            # Whatever the model prints is dropped, so a forgotten debugging line costs nothing.
            with contextlib.redirect_stdout(io.StringIO()):
                answer = perform(line.split(), objects)
        except Exception as error:
            answer = type(error).__name__
            if answer not in BROKEN_RULES:
                raise
        if answer is not None:
            # A line break too many has a check of its own.
            print(answer.removesuffix("\n"))


if __name__ == "__main__":
    main()
