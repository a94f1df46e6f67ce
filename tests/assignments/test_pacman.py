"""The PacMan grader from both sides: valid games pass, and each fault costs its own item."""

import shutil

import pytest

from assignments.pacman_faults import BROKEN_INVARIANTS, edited, shortfalls
from harness import ROOT, checks, grade_files, read_files

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs javac")

MAZE = (ROOT / "expected_output/pacman/basic-keys.out").read_text().partition("Puntos")[0]


def sample(name):
    return read_files(ROOT / "submissions/pacman" / name)


def test_breaking_invariants_fails_their_checks_and_no_others(tmp_path):
    # To save time they are broken three at once, with no whole games. benchmarks/pacman_faults.py does both.
    batches = {
        "a": ("test_maze", "test_dots", "test_enemies_turn_at_walls"),
        "b": ("test_hero_obeys_the_keys", "test_enemies_never_share_a_cell", "test_quitting"),
        "c": ("test_one_hero_on_an_open_cell", "test_enemies_walk", "test_captures"),
    }
    programs = {name: edited(*map(BROKEN_INVARIANTS.get, batch)) for name, batch in batches.items()}
    records = grade_files(ROOT, "pacman", programs, tmp_path, only=" or ".join(BROKEN_INVARIANTS))
    assert {name: shortfalls(record) for name, record in records.items()} == {
        name: dict.fromkeys(batch, "failed") for name, batch in batches.items()
    }
    dots = checks(records["a"])["test_tablero.py::test_dots"]
    keys = checks(records["b"])["test_protagonista.py::test_hero_obeys_the_keys"]
    assert top_corridors(dots) == ("#@ ", "#@.")
    assert top_corridors(keys) == ("#  ", "# @")


def top_corridors(check):
    """How row 1 begins on the expected board and the printed one, which the report shows side by side."""
    [boards] = check["evidence"]["differences"]
    return tuple(boards[side].splitlines()[1][:3] for side in ("expected", "actual"))


def test_valid_python_games_get_every_automatic_mark(tmp_path):
    names = ("student-01-random-enemies", "student-03-turns-before-stepping")
    for record in grade_files(ROOT, "pacman", {name: sample(name) for name in names}, tmp_path).values():
        assert (shortfalls(record), record["notes"]) == ({}, [])
        assert (record["state"], record["score"], record["pending_points"]) == ("provisional", 0.4, 0.6)


def test_ids_count_from_one_or_from_the_enemies_made_at_import(tmp_path):
    works, path = read_files(ROOT / "reference/pacman"), "practicas/enemigo.py"
    versions = {
        "at-import": works[path] + "\nTHREE = [Enemigo(1, 1) for _ in range(3)]\n",
        "from-two": works[path].replace("count(1)", "count(2)"),
        "from-zero": works[path].replace("count(1)", "count(0)"),
    }
    programs = {name: works | {path: text} for name, text in versions.items()}
    records = grade_files(ROOT, "pacman", programs, tmp_path, only="test_enemy_ids")
    assert [record["checks"][0]["status"] for record in records.values()] == ["passed", "failed", "failed"]


def test_options_add_to_the_mark_up_to_the_cap_and_the_gate_gives_zero(tmp_path):
    sheet = tmp_path / "marks.csv"
    sheet.write_text(
        f"id,presentation,manuals,decisions,modularity,implementation,clarity\nworks{',0.1' * 6}\n"
    )
    works = read_files(ROOT / "reference/pacman")
    submissions = {"works": works, "broken": {**works, "practicas/unused.py": "def unfinished(:"}}
    records = grade_files(ROOT, "pacman", submissions, tmp_path, args=["--marks", sheet])
    assert (records["works"]["raw_score"], records["works"]["score"]) == (1.4, 1.0)
    assert (records["broken"]["state"], records["broken"]["score"]) == ("graded", 0)


@needs_java
def test_java_meets_the_pinned_interface_and_plays(tmp_path):
    programs = {"java": sample("student-04-java-pinned-rules")}
    only = "test_pinned or test_quitting or basic-keys"
    record = grade_files(ROOT, "pacman", programs, tmp_path, only=only, args=["--profile", "pinned"])["java"]
    assert shortfalls(record) == {}
    assert sum(check["status"] == "passed" for check in record["checks"]) == 21


def test_nothing_is_earned_that_was_not_shown(tmp_path):
    programs = {
        "silent": "while input() != 'Q': pass",
        "one-board": f"print({MAZE!r})",
        "frozen": f"while print({MAZE!r}) or input() != 'Q': pass",
    }
    submissions = {name: {"practicas/practica1.py": text} for name, text in programs.items()}
    records = grade_files(ROOT, "pacman", submissions, tmp_path)
    assert {name: record["score"] for name, record in records.items()} == dict.fromkeys(programs, 0)
    assert records["silent"]["pending_points"] == 0.6


@pytest.mark.parametrize(
    ("case", "ending"),
    [
        ("basic-win", "Puntos: 1490\nVidas: 2\n\nHas ganado.\n"),
        ("basic-loss", "Puntos: 120\nVidas: 0\n\nHas perdido.\n"),
        ("chase-loss", "Puntos: 40\nVidas: 0\n\nHas perdido.\n"),
    ],
)
def test_golden_games_end_as_the_rules_say(case, ending):
    assert (ROOT / f"expected_output/pacman/{case}.out").read_text().endswith(ending)


def test_the_handout_shows_the_maze():
    assert MAZE in (ROOT / "graders/pacman/handout.md").read_text(encoding="utf-8")


def test_a_game_under_another_name_is_found_among_other_programs(tmp_path):
    files = {path.replace("practica1", "juego"): text for path, text in edited().items()}
    files["main.py"] = 'if __name__ == "__main__":\n    print("Hi, PyCharm")\n'
    [record] = grade_files(
        ROOT, "pacman", {"s": files}, tmp_path, only="test_quitting or test_names"
    ).values()
    assert shortfalls(record) == {"test_names": "blocked"}
