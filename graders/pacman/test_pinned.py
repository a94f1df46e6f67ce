"""Each class by itself, through the interface that the pinned rules publish."""

import importlib
from typing import Any

import pytest

pytestmark = pytest.mark.profile("pinned")

CROSS = ["#####", "## ##", "#   #", "## ##", "#####"]


@pytest.fixture
def practicas() -> Any:
    return importlib.import_module("practicas")


def cells(practicas: Any, rows: list[str]) -> list[list[Any]]:
    kinds = practicas.TipoCasilla
    return [[practicas.Casilla(kinds.MURO if glyph == "#" else kinds.VACIA) for glyph in row] for row in rows]


def where(figure: Any) -> tuple[int, int]:
    return figure.get_fila(), figure.get_columna()


def played(practicas: Any, corridor: str, keys: str) -> Any:
    """A board that is one corridor, after these keys."""
    wall = "#" * len(corridor)
    tablero = practicas.Tablero([wall, corridor, wall])
    for key in keys:
        tablero.siguiente_movimiento(key)
    return tablero


def corridor_of(tablero: Any) -> str:
    return str(tablero).splitlines()[1]


@pytest.mark.group("protagonista")
@pytest.mark.parametrize(
    ("keys", "end"),
    [
        ("W", (1, 2)),
        ("A", (2, 1)),
        ("S", (3, 2)),
        ("D", (2, 3)),
        ("s", (3, 2)),
        ("X", (2, 3)),
        ("WDX", (1, 2)),
    ],
    ids=["up", "left", "down", "right", "lower-case", "faces-right", "walls"],
)
def test_hero_steps(practicas: Any, keys: str, end: tuple[int, int]) -> None:
    """Protagonista.mover turns and steps at once"""
    hero, casillas = practicas.Protagonista(2, 2), cells(practicas, CROSS)
    for key in keys:
        hero.mover(casillas, key)
    assert where(hero) == end


@pytest.mark.group("enemigo")
@pytest.mark.parametrize(
    ("taken", "end"),
    [
        pytest.param([], (2, 3), id="straight-on"),
        pytest.param([(2, 3)], (1, 2), id="then-up"),
        pytest.param([(2, 3), (1, 2)], (3, 2), id="then-down"),
        pytest.param([(2, 3), (1, 2), (3, 2)], (2, 1), id="then-back"),
        pytest.param([(2, 3), (1, 2), (3, 2), (2, 1)], (2, 2), id="then-waits"),
    ],
)
def test_enemy_choice(practicas: Any, taken: list[tuple[int, int]], end: tuple[int, int]) -> None:
    """Enemigo.mover takes the first available way"""
    enemy = practicas.Enemigo(2, 2)
    others = [practicas.Enemigo(*cell) for cell in taken]
    enemy.mover(cells(practicas, CROSS), practicas.Protagonista(2, 1), [enemy, *others])
    assert where(enemy) == end


@pytest.mark.group("enemigo")
def test_consecutive_ids(practicas: Any) -> None:
    """Each Enemigo has the next id"""
    first, second = practicas.Enemigo(1, 1), practicas.Enemigo(1, 2)
    assert second.get_id() == first.get_id() + 1


@pytest.mark.group("tablero")
def test_cell(practicas: Any) -> None:
    """A Casilla keeps its type and draws it"""
    casilla = practicas.Casilla(practicas.TipoCasilla.MURO)
    drawn = str(casilla)
    for name in ("VACIA", "PUNTO", "PUNTO_ESPECIAL"):
        casilla.set_tipo(getattr(practicas.TipoCasilla, name))
        assert casilla.get_tipo().name == name
        drawn += str(casilla)
    assert drawn == "# .o"


@pytest.mark.group("tablero")
def test_score_and_win(practicas: Any) -> None:
    """A dot is worth 10, and the last one wins"""
    tablero = played(practicas, "#@..#", "D")
    assert (corridor_of(tablero), tablero.get_puntos(), tablero.ha_ganado()) == ("# @.#", 10, False)
    tablero.siguiente_movimiento("D")
    assert (tablero.get_puntos(), tablero.ha_ganado(), tablero.ha_perdido()) == (20, True, False)


@pytest.mark.group("tablero")
def test_ordinary_enemies(practicas: Any) -> None:
    """A Tablero made from rows alone has ordinary enemies"""
    assert corridor_of(played(practicas, "#@..%..#", "A")) == "#@...%.#"


@pytest.mark.group("tablero")
def test_lost_life(practicas: Any) -> None:
    """A capture costs a life and keeps the score"""
    assert not played(practicas, "#@..%#", "").ha_perdido_vida()
    tablero = played(practicas, "#@..%#", "D")
    assert not tablero.ha_perdido_vida()
    tablero.siguiente_movimiento("D")
    assert (tablero.ha_perdido_vida(), tablero.get_vidas(), tablero.get_puntos()) == (True, 2, 20)
    assert corridor_of(tablero) == "#@  %#"


@pytest.mark.group("tablero")
def test_capture_before_win(practicas: Any) -> None:
    """On the last dot, a capture comes first"""
    tablero = played(practicas, "#@%#", "D")
    assert (tablero.get_puntos(), tablero.get_vidas(), tablero.ha_ganado()) == (10, 2, False)


@pytest.mark.group("tablero")
def test_last_life(practicas: Any) -> None:
    """The third capture loses the game, and nobody goes back"""
    tablero = played(practicas, "#.@%#", "DD")
    assert not tablero.ha_perdido()
    tablero.siguiente_movimiento("D")
    assert (tablero.ha_perdido(), tablero.get_vidas(), corridor_of(tablero)) == (True, 0, "#. %#")


@pytest.mark.group("panic")
def test_second_special_dot(practicas: Any) -> None:
    """A second special dot restarts the panic"""
    # The hero eats on turns 1 and 11, and meets the enemy on turn 21.
    tablero = played(practicas, "#@o" + " " * 9 + "o" + " " * 30 + "%#", "D" * 22)
    assert (tablero.get_puntos(), tablero.get_vidas(), "%" in corridor_of(tablero)) == (300, 3, False)
