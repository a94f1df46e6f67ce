"""The PacMan grader from both sides: valid games pass, and each fault costs its own item."""

import shutil

import pytest

from harness import ROOT, grade_files, read_files

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs javac")

REFERENCE = {path: text for path, text in read_files(ROOT / "reference/pacman").items() if ".py" in path}
MAZE = (ROOT / "expected_output/pacman/basic-keys.out").read_text().partition("Puntos")[0]

TURN = "        self.direccion = TECLAS"
DRAW = "        for enemigo in self._enemigos:"
MOVE = "enemigo.mover(self._casillas, self._protagonista, self._enemigos)"
# The reference's patrols never cross, so ignoring each other would not show.
ROAM = "import random; self._elegir = lambda libres, _: random.choice(libres)"
REGROW = "c = self._casillas[1][2]; self._por_comer += str(c) == ' '; c.set_tipo(TipoCasilla.PUNTO)"
BUMPS = "self.bumps = getattr(self, 'bumps', 0) + (self.direccion not in libres)"

# For each of the nine invariants: the check that must fail, and the edit to the reference that breaks it.
BROKEN_INVARIANTS = {
    "test_maze": ("###...####\n####.#.......#", "###...####\n####.#...#...#"),
    "test_one_hero_on_an_open_cell": (DRAW, f"        dibujo[1][1] = PROTAGONISTA\n{DRAW}"),
    "test_hero_obeys_the_keys": (TURN, f"        if tecla not in TECLAS: return\n{TURN}"),
    "test_dots": ("self._vidas -= 1", f"self._vidas -= 1; {REGROW}"),
    "test_enemies_never_share_a_cell": ("{enemigo.posicion for enemigo in enemigos}", f"set(); {ROAM}"),
    "test_enemies_walk": (MOVE, f"{MOVE}; enemigo is self._enemigos[-1] and {MOVE}"),
    "test_enemies_turn_at_walls": ("if libres:", f"{BUMPS}\n        if libres and not 0 < self.bumps < 50:"),
    "test_captures": ("(self._protagonista, *self._enemigos)", "(self._protagonista,)"),
    "test_quitting": ('if tecla == "Q":', 'if tecla == "E":'),
}

# Other faults, by the one check that is run on them.
OTHER_FAULTS = {
    "test_maze": [('f"{tablero}', "f\"{str(tablero).replace('#', 'X')}")],
    "test_enemy_ids": [("count(1)", "count(0)"), ("next(Enemigo._ids)", "1")],
    "test_captures": [
        ("        elif enemigo:", "        elif False:"),
        (
            "e.posicion == self._protagonista.posicion",
            "e.posicion.distancia(self._protagonista.posicion) < 4",
        ),
    ],
    "test_losing": [('return "Has perdido."', 'return ""')],
    "test_winning": [("self._por_comer == 0", "self._por_comer == 3"), ("self._por_comer == 0", "False")],
    "test_chasing": [("Conducta.PERSEGUIR if perseguir", "Conducta.PATRULLAR if perseguir")],
    "test_enemies_are_edible_in_panic": [("TURNOS_DE_PANICO = 15", "TURNOS_DE_PANICO = 8")],
    "test_panic_ends": [("TURNOS_DE_PANICO = 15", "TURNOS_DE_PANICO = 30")],
    "test_fleeing": [("Conducta.HUIR if huir", "Conducta.PERSEGUIR if huir")],
}


def edited(old, new, options=()):
    assert sum(text.count(old) for text in REFERENCE.values()) == 1, old
    files = {path: text.replace(old, new) for path, text in REFERENCE.items()}
    return {**files, "fairmark.toml": f"options = {list(options)}"}


def sample(name):
    return read_files(ROOT / "submissions/pacman" / name)


def grade_one(files, tmp_path, **options):
    return grade_files(ROOT, "pacman", {"student": files}, tmp_path, **options)["student"]


def shortfalls(record):
    """The status of each automatic check of the mandatory part that did not pass."""
    return {
        check["id"].partition("::")[2]: check["status"]
        for check in record["checks"]
        if check["status"] != "passed" and not check["optional"] and not check["id"].startswith("manual::")
    }


def test_breaking_an_invariant_costs_just_its_item(tmp_path):
    submissions = {check: edited(*edit) for check, edit in BROKEN_INVARIANTS.items()}
    records = grade_files(ROOT, "pacman", submissions, tmp_path)
    assert {check: shortfalls(record) for check, record in records.items()} == {
        check: {check: "failed"} for check in BROKEN_INVARIANTS
    }
    assert {(record["score"], record["pending_points"]) for record in records.values()} == {(0.3, 0.6)}


def test_other_faults_are_caught(tmp_path):
    for check, edits in OTHER_FAULTS.items():
        submissions = {
            f"fault-{n}": edited(*edit, ["chase", "panic", "flee"]) for n, edit in enumerate(edits)
        }
        for record in grade_files(ROOT, "pacman", submissions, tmp_path, only=check).values():
            statuses = [each["status"] for each in record["checks"] if each["id"].endswith(check)]
            assert statuses == ["failed"], (check, record["id"])


def test_valid_python_games_get_every_automatic_mark(tmp_path):
    names = ("student-01-random-enemies", "student-03-turns-before-stepping")
    for record in grade_files(ROOT, "pacman", {name: sample(name) for name in names}, tmp_path).values():
        assert shortfalls(record) == {}
        assert (record["state"], record["score"], record["pending_points"]) == ("provisional", 0.4, 0.6)


@needs_java
def test_java_options_add_to_the_mark_up_to_the_cap_and_the_gate_gives_zero(tmp_path):
    works, broken = "student-02-java-all-options", "student-06-java-syntax-error"
    sheet = tmp_path / "marks.csv"
    sheet.write_text(
        f"id,presentation,manuals,decisions,modularity,implementation,clarity\n{works}{',0.1' * 6}\n"
    )
    submissions = {works: sample(works), broken: sample(broken)}
    records = grade_files(ROOT, "pacman", submissions, tmp_path, args=["--marks", sheet])
    assert (records[works]["raw_score"], records[works]["score"]) == (1.4, 1.0)
    assert (records[broken]["state"], records[broken]["score"]) == ("graded", 0)


@needs_java
def test_the_pinned_rules_can_be_met_in_java(tmp_path):
    record = grade_one(sample("student-04-java-pinned-rules"), tmp_path, args=["--profile", "pinned"])
    assert (shortfalls(record), record["score"]) == ({}, 0.4)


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
