"""The classes that the statement names. Playing does not depend on these names."""

import importlib
from typing import Any

import pytest

import fairmark
from fairmark import structure

PLAIN_VALUES = {"int": 7, "long": 7, "short": 7, "byte": 7, "char": "W", "boolean": False, "": 7}


@pytest.mark.points(0)
@pytest.mark.hint("This costs nothing by itself. Whoever marks modularity takes it into account.")
def test_names() -> None:
    """Casilla, Protagonista, Enemigo, Tablero and Practica1 are in the package practicas"""
    for name in ("Casilla", "Protagonista", "Enemigo", "Tablero", "practica1"):
        found = structure.find(name).qualified_name
        assert found.startswith("practicas."), f"{found} is not in the package practicas."


@pytest.mark.group("enemigo")
@pytest.mark.hint("Keep a counter in the class, and add one to it in the constructor.")
def test_enemy_ids() -> None:
    """Enemies are numbered 1, 2, 3 as they are created"""
    enemy = next((each for each in structure.types() if each.qualified_name.endswith(".Enemigo")), None)
    if enemy is None or not enemy.qualified_name.startswith("practicas."):
        fairmark.pending("There is no class Enemigo in practicas, so a person must look at the ids.")
    getters = [each for each in enemy.methods if is_id_getter(each)]
    makers = [each for each in enemy.constructors if each.visibility != "private"]
    if len(getters) != 1 or not makers:
        fairmark.pending("It is not clear how to get an enemy's id, so a person must look.")
    made = importlib.import_module(enemy.qualified_name.rpartition(".")[0]).Enemigo
    # The constructor is the student's own, so its arguments are a guess.
    wanted = min((each.parameters for each in makers), key=len)
    arguments = [PLAIN_VALUES.get(each.type) for each in wanted if not each.optional]
    try:
        ids = [read(made(*arguments), getters[0]) for _ in range(3)]
    except Exception:
        fairmark.pending("An Enemigo could not be made without a game, so a person must look at the ids.")
    assert ids != [None] * 3, f"{getters[0].name} gives no id for a new Enemigo."
    if 7 in ids or not all(isinstance(each, int) for each in ids):
        fairmark.pending("The ids may come from outside the class, so a person must look.")
    # Loading the student's code may already have made the three of a game.
    first = ids[0] if ids[0] > 3 else 1
    assert ids == [first, first + 1, first + 2]


def is_id_getter(method: structure.Method) -> bool:
    name = method.name.lower().replace("_", "")
    is_named_so = "ident" in name or name.removeprefix("get").removeprefix("obtener") in ("id", "idenemigo")
    return is_named_so and method.accepts(0) and method.visibility != "private" and not method.is_static


def read(enemy: Any, getter: structure.Method) -> object:
    member = getattr(enemy, getter.name)
    return member if getter.is_property else member()
