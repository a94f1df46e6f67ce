"""Random play, held to the reference's answers. Each check calls few methods, so a slip spares the rest."""

from itertools import product

import pytest
from fleet import FACINGS, cells, new_ship, ship_at
from model import Board, CellStatus, Coordinate

import fairmark

pytestmark = pytest.mark.group("generated")

UPRIGHT, LEVEL = [(2, 1), (2, 2), (2, 3)], [(1, 2), (2, 2), (3, 2)]
# A game is played in a square of this side, in one corner of the board.
ARENA = 7


def square(st, low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


def practice(st, offset, length):
    step = st.tuples(st.sampled_from(["hit", "is_hit", "hit", "is_shot_down"]), offset)
    return {"facing": st.sampled_from(FACINGS), "position": square(st, -9, 20), "steps": [step] * length}


def ask_ship(facing, position, steps):
    ship = ship_at(*position, facing)
    for method, (x, y) in steps:
        if method == "is_shot_down":
            yield ship.is_shot_down()
        else:
            yield getattr(ship, method)(Coordinate(position[0] + x, position[1] + y))


@fairmark.generated(lambda st: practice(st, st.sampled_from(UPRIGHT + LEVEL) | square(st, 0, 4), 24), cases=8)
def test_ship(facing, position, steps):
    """A ship keeps track of the shots at its box, in any order"""
    yield from ask_ship(facing, position, steps)


@pytest.mark.points(0.5)
@pytest.mark.hint("Check that x and y are each inside the box before you compute an index.")
@fairmark.generated(lambda st: practice(st, square(st, -3, 7) | square(st, -30, 30), 40), cases=4)
def test_stray_cells(facing, position, steps):
    """A ship answers about any cell, near or far"""
    yield from ask_ship(facing, position, steps)


def placements(st, length):
    step = st.tuples(st.sampled_from(FACINGS), square(st, -3, 4), st.tuples(st.booleans(), st.booleans()))
    return {"size": st.integers(5, 20), "steps": [step] * length}


def near_a_corner(size, place, far_edges):
    return Coordinate(*(size - 5 - n if far else n for n, far in zip(place, far_edges, strict=True)))


@fairmark.generated(lambda st: placements(st, 20), cases=8)
def test_placing(size, steps):
    """A crowded board accepts exactly the ships that fit"""
    board = Board(size)
    for facing, *where in steps:
        yield board.add_ship(new_ship(facing), near_a_corner(size, *where))


@pytest.mark.points(0.5)
@fairmark.generated(lambda st: placements(st, 5), cases=4)
def test_neighborhoods(size, steps):
    """A neighbourhood is right wherever the ship would lie"""
    board = Board(size)
    for facing, *where in steps:
        yield cells(board.get_neighborhood(new_ship(facing), near_a_corner(size, *where)))


def covered(facing, corner):
    return [(corner[0] + x, corner[1] + y) for x, y in (UPRIGHT if facing in FACINGS[::2] else LEVEL)]


def around(places):
    return sorted({(x + dx, y + dy) for x, y in places for dx, dy in product((-1, 0, 1), repeat=2)})


def games(st, questions):
    arena = list(product(range(ARENA), repeat=2))

    def fleet(earlier):
        return [cell for action, *ship in earlier if action == "add" for cell in covered(*ship)]

    def add(earlier):
        free = set(arena) - set(around(fleet(earlier)))
        ships = product(FACINGS, product(range(-2, ARENA), repeat=2))
        return st.sampled_from([("add", *ship) for ship in ships if free.issuperset(covered(*ship))])

    def turn(earlier):
        """Many shots are aimed, or a ship would hardly ever sink."""
        intact = [cell for cell in fleet(earlier) if ("hit", cell) not in earlier]
        near = [cell for cell in around(fleet(earlier)) if cell in arena]
        shot = st.tuples(st.just("hit"), st.sampled_from(intact[:4] * 20 + arena))
        return shot | st.tuples(st.sampled_from(questions), st.sampled_from(near))

    corner = st.tuples(st.booleans(), st.booleans())
    return {"size": st.integers(ARENA, 20), "corner": corner, "steps": [add] * 3 + [turn] * 32}


def play(size, corner, steps):
    """Ships come before shots, and none is hit twice in one cell: the handout leaves the rest open."""
    board, damaged = Board(size), set()
    for action, *facing, cell in steps:
        place = [n + (size - ARENA) * far for n, far in zip(cell, corner, strict=True)]
        if action == "add":
            board.add_ship(new_ship(*facing, "^>v<"[FACINGS.index(*facing)]), Coordinate(*place))
        elif action == "hit" and cell not in damaged:
            yield (status := board.hit(Coordinate(*place)))
            if status is not CellStatus.WATER:
                damaged.add(cell)
        elif action == "is_seen":
            yield board.is_seen(Coordinate(*place))
        elif action == "all_destroyed":
            yield board.are_all_crafts_destroyed()
        elif action != "hit":
            yield board.show(action == "owner")


@fairmark.generated(lambda st: games(st, ["is_seen"] * 4 + ["all_destroyed"]), cases=8)
def test_shooting(size, corner, steps):
    """Through a whole game, each shot gets the right answer and reveals the right cells"""
    yield from play(size, corner, steps)


@fairmark.generated(lambda st: games(st, ["owner", "opponent"]), cases=4)
def test_showing(size, corner, steps):
    """Through a whole game, both views of the board are right"""
    yield from play(size, corner, steps)
