"""The CRC PacMan grader from both sides, and its golden games against the handout."""

import re

import pytest

from harness import ROOT, fairmark, grade_files, lost, read_files

NAME = "pacman-crc"
REFERENCE = read_files(ROOT / "reference" / NAME)
PINNED = ["--profile", "pinned"]

# An edit to the reference, and the games that it must lose.
BROKEN_RULES = {
    "short-power": (
        "DURACION_DEL_PODER = 15",
        "DURACION_DEL_PODER = 14",
        "power-speed power-renewed power-flight",
    ),
    "reborn-under-pacman": (
        " or self._pacman.posicion == fantasma.casa",
        "",
        "power-rebirth-waits power-ghost-away",
    ),
    "lasting-fruit": ("DURACION = 20", "DURACION = 21", "fruit-walk"),
    "late-bite": ("(huerto[0])\n            self._sirve_fruta()", "(huerto[0])", "fruit-on-pacman"),
    "no-refill-if-caught": (
        "if self._vacio:",
        "if self._vacio and not self._atrapado:",
        "level-last-pill-caught",
    ),
}


def sample(name):
    return read_files(ROOT / "submissions" / NAME / name)


def golden(case):
    return (ROOT / "expected_output" / NAME / f"{case}.out").read_text()


def test_the_model_is_matched_loosely_and_each_fault_costs_once(tmp_path):
    spelt, flawed = "student-02-design-only", "student-03-flawed-model"
    records = grade_files(ROOT, NAME, {spelt: sample(spelt), flawed: sample(flawed)}, tmp_path)
    # Its methods are empty, which only a person can see.
    assert [records[spelt][key] for key in ("state", "score", "pending_points")] == ["provisional", 32, 32]
    assert records[flawed]["score"] == 28
    assert lost(records[flawed]) - {"manual::behaviour"} == {
        "test_design.py::test_abstract_pill",
        "test_design.py::test_no_other_hierarchy",
        "test_design.py::test_responsibility[fantasma-cambiacolor]",
        "test_design.py::test_responsibility[pacman-aumentavelocidad]",
    }


def test_a_broken_rule_loses_the_games_about_it(tmp_path):
    submissions = {
        name: {path: text.replace(old, new) for path, text in REFERENCE.items()}
        for name, (old, new, _) in BROKEN_RULES.items()
    }
    records = grade_files(ROOT, NAME, submissions, tmp_path, args=PINNED, only="golden and not classic")
    assert {name: lost(record) for name, record in records.items()} == {
        name: {f"golden::{case}" for case in cases.split()} for name, (_, _, cases) in BROKEN_RULES.items()
    }


def test_a_core_fault_costs_much_and_a_slip_in_the_layout_little(tmp_path):
    edits = {"label": ("Puntos: ", "puntos = "), "no-refill": ("if self._vacio:", "if False:")}
    submissions = {
        name: {path: text.replace(*edit) for path, text in REFERENCE.items()} for name, edit in edits.items()
    }
    records = grade_files(ROOT, NAME, submissions, tmp_path, args=PINNED)
    assert (records["label"]["score"], records["label"]["max_score"]) == (76, 80)
    assert 55 < records["no-refill"]["score"] < 65


@pytest.mark.parametrize(
    ("case", "sign", "ticks"),
    [
        ("power-speed", "Velocidad: 2", range(1, 16)),
        ("power-renewed", "Velocidad: 2", range(1, 19)),
        ("power-flight", "azul", range(1, 16)),
        ("power-rebirth", "Fantasmas: -", range(4, 9)),
        ("fruit-walk", "#.*F", [*range(30, 50), 60, 61]),
        ("fruit-lost-life", "#.*F", [*range(30, 35), 60, 61]),
        ("level-last-pill-caught", "Vidas: 3 Nivel: 2", [2]),
    ],
)
def test_timers_run_as_the_handout_says(case, sign, ticks):
    frames = golden(case).split("\n\n")
    assert [tick for tick, frame in enumerate(frames) if re.search(sign, frame)] == list(ticks)


def test_the_handouts_maze_and_frame_are_real():
    handout = (ROOT / "graders" / NAME / "handout.md").read_text(encoding="utf-8")
    maze, frame = re.findall(r"```text\n(.*?)```", handout, re.DOTALL)
    assert golden("level-classic").startswith(maze.replace("F", " "))
    assert frame in golden("level-refill")


def test_the_reference_refuses_a_maze_with_nothing_to_eat(tmp_path):
    (tmp_path / "bare.txt").write_text("####\n#@ #\n####\n")
    done = fairmark("play", NAME, "--course", ROOT, "--", tmp_path / "bare.txt")
    assert done.returncode == 1
    assert "alguna píldora" in done.stderr


def test_the_reference_ignores_blanks_around_a_maze(tmp_path):
    (tmp_path / "typed.txt").write_text("\n#### \n#@.#  \n####\n  \n")
    assert fairmark("play", NAME, "--course", ROOT, "--", tmp_path / "typed.txt").stdout.startswith(
        "####\n#@.#\n"
    )
