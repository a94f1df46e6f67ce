"""Faults to plant in the PacMan reference. The tests use some, and benchmarks/pacman_faults.py all."""

from harness import ROOT, read_files

REFERENCE = {path: text for path, text in read_files(ROOT / "reference/pacman").items() if ".py" in path}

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


def edited(*edits, options=()):
    files = REFERENCE
    for old, new in edits:
        assert sum(text.count(old) for text in files.values()) == 1, old
        files = {path: text.replace(old, new) for path, text in files.items()}
    return {**files, "fairmark.toml": f"options = {list(options)}"}


def shortfalls(record):
    """The status of each automatic check of the mandatory part that did not pass."""
    return {
        check["id"].partition("::")[2]: check["status"]
        for check in record["checks"]
        if check["status"] != "passed" and not check["optional"] and not check["id"].startswith("manual::")
    }
