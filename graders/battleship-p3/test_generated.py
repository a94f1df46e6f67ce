"""Random play, held to the reference's answers. Each check calls few methods, so a slip spares the rest."""

from itertools import product

import pytest
from fleet import FACINGS, at, craft_at, new_craft
from model.aircraft import Board3D
from model.ship import Board2D
from shapes import SYMBOLS, shape

import fairmark

pytestmark = pytest.mark.group("generated")

# The cells of the box that each craft fills, by its facing and kind.
BODIES = {
    (facing, kind): [(index % 5, index // 5) for index, value in enumerate(row) if value]
    for kind in SYMBOLS
    for facing, row in zip(FACINGS, shape(kind), strict=True)
}
# A game is played in a square or a cube of this side, in one corner of the board.
ARENA = 7


def answer(method, *args):
    """Which exception is thrown is part of the answer."""
    try:
        return method(*args)
    except Exception as error:
        return error


def numbers(st, low, high, count):
    return st.tuples(*[st.integers(low, high)] * count)


def weighted(st, weights):
    return st.sampled_from([one for one, weight in weights.items() for _ in range(weight)]).flatmap(
        lambda one: one
    )


def covered(craft, corner):
    return [(corner[0] + x, corner[1] + y, *corner[2:]) for x, y in BODIES[craft]]


def practice(st, kinds, length):
    fleet = [craft for craft in BODIES if craft[1] in kinds]

    def step(earlier):
        """A craft is shot at until it is destroyed. Then comes one that has not had its turn."""
        craft, method, _ = earlier[-1] if earlier else (None, "is_shot_down", None)
        intact = [cell for cell in BODIES.get(craft, ()) if (craft, "hit", cell) not in earlier]
        if not intact and method == "is_shot_down":
            fresh = [each for each in fleet if all(each != used for used, *_ in earlier)]
            return st.tuples(st.sampled_from(fresh or fleet), st.just("hit"), numbers(st, 0, 4, 2))
        if len(intact) <= 1 and method != "is_shot_down":
            return st.just((craft, "is_shot_down", (0, 0)))
        aimed = st.tuples(st.just(craft), st.just("hit"), st.sampled_from(intact))
        other = st.tuples(st.just(craft), st.sampled_from(["hit", "is_hit"]), st.sampled_from(BODIES[craft]))
        return weighted(st, {aimed: 3, other: 1})

    return {"position": numbers(st, -9, 20, 2) | numbers(st, -9, 20, 3), "steps": [step] * length}


def ask_crafts(position, steps):
    crafts = {}
    for (facing, kind), method, (x, y) in steps:
        if (facing, kind) not in crafts:
            crafts[facing, kind] = craft_at(*position, facing=facing, kind=kind)
        cell = [] if method == "is_shot_down" else [at(position[0] + x, position[1] + y, *position[2:])]
        yield answer(getattr(crafts[facing, kind], method), *cell)


@pytest.mark.points(0.5)
@fairmark.generated(lambda st: practice(st, ["Battleship", "Carrier", "Cruiser", "Destroyer"], 110), cases=2)
def test_ships(position, steps):
    """Every ship keeps track of the shots at it, in any order, until it is destroyed"""
    yield from ask_crafts(position, steps)


@pytest.mark.points(0.5)
@fairmark.generated(lambda st: practice(st, ["Bomber", "Fighter", "Transport"], 160), cases=1)
def test_aircraft(position, steps):
    """Every aircraft keeps track of the shots at it, in any order, until it is destroyed"""
    yield from ask_crafts(position, steps)


def stray_cells(st):
    offset = numbers(st, -1, 5, 2) | numbers(st, -30, 30, 2)
    step = st.tuples(st.sampled_from(["hit", "is_hit"]), offset, st.sampled_from([0, 0, 0, -1, 1, -5, 5]))
    return {"facing": st.sampled_from(FACINGS), "position": numbers(st, -9, 20, 3), "steps": [step] * 40}


@pytest.mark.points(0.5)
@pytest.mark.hint("Check x, y and z, each by itself, before you compute an index.")
@fairmark.generated(stray_cells, cases=3)
def test_stray_cells(facing, position, steps):
    """A craft answers about any cell, near or far, in any layer"""
    craft = craft_at(*position, facing=facing)
    for method, (x, y), z in steps:
        yield answer(getattr(craft, method), at(position[0] + x, position[1] + y, position[2] + z))


def boards(st, smallest, largest):
    """A corner says, for each dimension, whether play is at the board's far edge."""
    corner = st.tuples(*[st.booleans()] * 2) | st.tuples(*[st.booleans()] * 3)
    return {"size": st.integers(smallest, largest), "corner": corner}


def in_corner(size, corner, cell):
    return at(*(n + (size - ARENA) * far for n, far in zip(cell, corner, strict=False)))


def placements(st):
    place = st.tuples(st.integers(-2, 4), st.integers(-2, 4), st.integers(-1, ARENA))
    return {**boards(st, 5, 20), "steps": [st.tuples(st.sampled_from(list(BODIES)), place)] * 20}


@fairmark.generated(placements, cases=8)
def test_placing(size, corner, steps):
    """A crowded board accepts exactly the crafts that fit, and says what is wrong with the others"""
    board = Board2D(size) if len(corner) == 2 else Board3D(size)
    for craft, place in steps:
        yield answer(board.add_craft, new_craft(*craft), in_corner(size, corner, place))


def around(places):
    return sorted({cell for place in places for cell in product(*((n - 1, n, n + 1) for n in place))})


def games(st, kinds, questions, largest):
    """Steps have three dimensions, and a 2D game ignores the third. So crafts keep apart in x and y."""

    def fleet(earlier):
        return [cell for action, *craft in earlier if action == "add" for cell in covered(*craft)]

    def add(earlier):
        free = set(product(range(ARENA), repeat=2)) - set(around(cell[:2] for cell in fleet(earlier)))
        crafts = product([craft for craft in BODIES if craft[1] in kinds], product(range(-2, 5), repeat=2))
        fitting = [(craft, place) for craft, place in crafts if free.issuperset(covered(craft, place))]
        if not fitting:
            return turn(earlier)
        both = st.tuples(st.sampled_from(fitting), st.sampled_from([0, 1, 3, ARENA - 1]))
        return both.map(lambda drawn: ("add", drawn[0][0], (*drawn[0][1], drawn[1])))

    def turn(earlier):
        """Many shots are aimed, or a craft would hardly ever be destroyed."""
        crafts = fleet(earlier)
        intact = [cell for cell in crafts if ("hit", cell) not in earlier][:6] or crafts
        near = [cell for cell in around(crafts) if all(0 <= n < ARENA for n in cell)]
        shots = [
            st.tuples(st.just("hit"), st.sampled_from(cells)) for cells in (intact, crafts + around(crafts))
        ]
        question = st.tuples(st.sampled_from(questions), st.sampled_from(near))
        return weighted(st, {shots[0]: 2, shots[1]: 1, question: 2})

    return {**boards(st, ARENA, largest), "steps": [add] * 2 + [turn] * 30}


def play(size, corner, steps):
    """Crafts come before shots: the handout leaves open how one looks on cells that were shot."""
    board = Board2D(size) if len(corner) == 2 else Board3D(size)
    for action, *craft, cell in steps:
        if action == "add":
            board.add_craft(new_craft(*craft[0]), in_corner(size, corner, cell))
        elif action in ("hit", "is_seen"):
            yield answer(getattr(board, action), in_corner(size, corner, cell))
        elif action == "all_destroyed":
            yield board.are_all_crafts_destroyed()
        else:
            yield board.show(action == "owner")


@fairmark.generated(lambda st: games(st, SYMBOLS, ["is_seen"] * 4 + ["all_destroyed"], 20), cases=8)
def test_shooting(size, corner, steps):
    """Through a whole game, each shot gets the right answer and reveals the right cells"""
    yield from play(size, corner, steps)


@fairmark.generated(lambda st: games(st, ["Cruiser", "Destroyer"], ["owner", "opponent"], 8), cases=4)
def test_showing(size, corner, steps):
    """Through a whole game, both views of the board are right"""
    yield from play(size, corner, steps)
