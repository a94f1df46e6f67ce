"""Plants mistakes, and harmless variations, in copies of the two Battleship references."""

import pytest

from assignments.battleship import EVERY_CHECK, P2, P3, losses, selection
from harness import ROOT, grade_files, read_files

BOARD, SHIP, CRAFT = "model/board.py", "model/ship.py", "model/craft.py"

UNCHECKED_INDEX = "self._cells()[self.get_shape_index(target.subtract(self._position))]"
WRAPPED_INDEX = "if target.subtract(self._position).get(0) in (-3, 7): return bool(" + UNCHECKED_INDEX + ")"
SAME_LAYER = "target = target.copy(); target._components[2:] = self._position._components[2:]"


def above(file, line, code):
    """An edit that puts a statement above a line of a method."""
    return file, f"        {line}", f"        {code}\n        {line}"


def first_in(file, method, code):
    """An edit that makes `hit` or `is_hit` of a placed craft start with a statement."""
    second = "if index is None" if method == "hit" else "return index is not None"
    return above(
        file, f"index = self._index_of(target)\n        {second}", f"if self._position:\n            {code}"
    )


def common_mistakes(noun):
    file = f"model/{noun}.py"
    return {
        "test_is_hit_outside_the_box": first_in(file, "is_hit", UNCHECKED_INDEX),
        "test_hit_far_away": first_in(file, "hit", UNCHECKED_INDEX),
        "test_hit_beside_the_box": first_in(file, "hit", WRAPPED_INDEX),
        "test_hit_cells_are_still_covered": (
            file,
            "if value in (CRAFT_VALUE, HIT_VALUE)",
            "if value == CRAFT_VALUE or (value == HIT_VALUE and position)",
        ),
        "test_get_position_copies": (file, "else self._position.copy()", "else self._position"),
        f"test_refused_{noun}_has_no_position": above(BOARD, "cells = ", f"{noun}.set_position(position)"),
        f"test_neighborhood_does_not_move_the_{noun}": above(
            BOARD, "corner = position", f"position and {noun}.set_position(position)"
        ),
        "test_stray_shot_is_not_seen": above(
            BOARD, "if not self.check_coordinate(target)", "self._seen.add(target.copy())"
        ),
        "test_private_fields[Board]": (BOARD, "._num_crafts", ".num_crafts"),
    }


# What real solutions got wrong although they passed their course's tests, by the one check that it costs.
MISTAKES = {
    P2: {
        **common_mistakes("ship"),
        "test_refusals_are_reported": (BOARD, '{obstacle}.", file=sys.stderr', '{obstacle}."'),
    },
    P3: {
        **common_mistakes("craft"),
        "test_hit_in_another_layer": first_in(CRAFT, "hit", SAME_LAYER),
        "test_is_hit_in_another_layer": first_in(CRAFT, "is_hit", SAME_LAYER),
        "test_aircraft_can_be_shot_down[Transport]": above(
            CRAFT,
            "return CRAFT_VALUE not in",
            "if (self._name, self._orientation.name) == ('Transport', 'WEST'): return False",
        ),
    },
}

# Every choice that the handouts leave to the student, made the other way.
COMMON_VARIATIONS = [
    ("model/coordinate.py", "hash(tuple(self._components))", "-sum(self._components) % 3"),
    ("model/cell_status.py", "WATER = auto()\n    HIT = auto()", "HIT = auto()\n    WATER = auto()"),
    (BOARD, "._seen", ".__uncovered"),
    above(BOARD, "if not self.check_coordinate(target)", "print('debug', target)"),
]
VARIATIONS = {
    P2: [
        *COMMON_VARIATIONS,
        (SHIP, "[list(row) for row in self._shape]", "self._shape"),
        (SHIP, "            return set()", "            raise RuntimeError"),
        above(SHIP, "return relative.get(1)", "if not 0 <= relative.get(1) < 5: return 99"),
        (BOARD, "if ship is None or not ship.hit(target):", "if ship is None or ship.hit(target) is None:"),
        (BOARD, 'f"{ship.get_name()} cannot go at {position}: {obstacle}."', '""'),
        (BOARD, 'f"The shot at {target} is off the board."', '""'),
        (BOARD, 'f"A board cannot have size {size}; using {MIN_BOARD_SIZE}."', "size"),
    ],
    P3: [
        *COMMON_VARIATIONS,
        (CRAFT, "[list(row) for row in self._shape]", "self._shape"),
        (BOARD, "BOARD_SEPARATOR", "Board_SEPARATOR"),
        ("model/aircraft/board3d.py", "BOARD_SEPARATOR", "Board_SEPARATOR"),
        (BOARD, "Exception(position)", "Exception(min(cells, key=str))"),
        above(BOARD, "return self._crafts.get(cell)", "self.check_coordinate(cell)"),
        above(BOARD, "return cell in self.__uncovered", "self.check_coordinate(cell)"),
        above(BOARD, "corner = position", "if not position and craft not in self._crafts.values(): None + 1"),
        ("model/exceptions/battleship_exception.py", 'f"At {self._coordinate}: {self._problem()}."', '"no"'),
    ],
}


def edited(name, edits):
    files = read_files(ROOT / "reference" / name)
    for path, old, new in edits:
        assert old in files[path], f"{path} no longer holds {old!r}"
        files[path] = files[path].replace(old, new)
    return files


def lost_names(record):
    return {check.rpartition("::")[2] for check in losses(record)}


@pytest.mark.parametrize("name", [P2, P3])
def test_each_mistake_costs_one_check_and_free_choices_cost_none(name, tmp_path):
    mistakes = MISTAKES[name]
    submissions = {"all": edited(name, [*mistakes.values(), *VARIATIONS[name]])}
    expected = {"all": set(mistakes)}
    for number, (check, edit) in enumerate(mistakes.items() if EVERY_CHECK else ()):
        submissions[f"alone{number}"], expected[f"alone{number}"] = edited(name, [edit]), {check}
    records = grade_files(ROOT, name, submissions, tmp_path, only=selection(), args=["--jobs", 1])
    assert {student: lost_names(record) for student, record in records.items()} == expected
