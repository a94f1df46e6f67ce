"""The class model. No code is run: this is all that the design settles."""

from collections.abc import Callable

import pytest
from cards import card, classes_called, methods_for, plain

PILLS = ("PíldoraN", "PíldoraM")
OTHERS = ("Laberinto", "Pacman", "Fantasma", "Borde", "Fruta")

# Types are free, so a position may be one parameter or two.
PARAMETERS: dict[str, Callable[[Callable[[int], bool]], bool]] = {
    "a position": lambda accepts: accepts(1) or accepts(2),
    "one value": lambda accepts: accepts(1),
    "no arguments": lambda accepts: accepts(0),
}

# The class, the responsibility, the contract by which other classes use it, and what it takes.
RESPONSIBILITIES = [
    ("Laberinto", "Inicia", None, None),
    ("Pacman", "Aparece", 1, "a position"),
    ("Pacman", "Camina", None, None),
    ("Pacman", "Come_Píldora", 2, "one value"),
    ("Pacman", "Come_PíldoraM", 2, None),
    ("Pacman", "Aumenta_Velocidad", 2, "one value"),
    ("Pacman", "Come_Fantasma", None, None),
    ("Pacman", "Come_Fruta", None, None),
    ("Fantasma", "Aparece", 3, "a position"),
    ("Fantasma", "Camina", None, None),
    ("Fantasma", "Cambia_Dirección", None, None),
    ("Fantasma", "Cambia_Color", None, None),
    ("Fantasma", "Come_Pacman", None, None),
    ("Fantasma", "Desaparece", 4, "no arguments"),
    ("Píldora", "Aparece", 5, "a position"),
    ("Píldora", "Decrementa", 6, "one value"),
    ("Píldora", "Desaparece", 6, "no arguments"),
    ("Borde", "Aparece", 7, None),
    ("Fruta", "Aparece", 8, None),
    ("Fruta", "Camina", None, None),
    ("Fruta", "Desaparece", 9, None),
]


@pytest.mark.group("classes")
@pytest.mark.parametrize("name", [*OTHERS, *PILLS], ids=plain)
@pytest.mark.points(7)
def test_concrete_class(name: str) -> None:
    """The card has a concrete class"""
    card(name).require_concrete()


@pytest.mark.group("classes")
def test_abstract_pill() -> None:
    """Píldora is abstract"""
    card("Píldora").require_abstract()


@pytest.mark.group("responsibilities")
@pytest.mark.parametrize(
    ("owner", "responsibility", "contract", "takes"),
    RESPONSIBILITIES,
    ids=[f"{plain(owner)}-{plain(name)}" for owner, name, _, _ in RESPONSIBILITIES],
)
@pytest.mark.points(len(RESPONSIBILITIES))
def test_responsibility(owner: str, responsibility: str, contract: int | None, takes: str | None) -> None:
    """The class has a method for its responsibility"""
    methods = methods_for(owner, responsibility)
    name = f"{owner}.{methods[0].name}"
    if contract:
        methods = [each for each in methods if each.visibility != "private"]
        assert methods, f"{name} must not be private: other classes use it, by contract {contract}."
    if takes:
        fits = any(PARAMETERS[takes](each.accepts) for each in methods)
        assert fits, f"{name} must take {takes}."


@pytest.mark.group("responsibilities")
@pytest.mark.profile("pinned")
def test_losing_a_life() -> None:
    """Pacman has Pierde_Vida, for a ghost to call"""
    is_callable = any(each.visibility != "private" for each in methods_for("Pacman", "Pierde_Vida"))
    assert is_callable, "Pacman's Pierde_Vida must not be private."


@pytest.mark.group("hierarchy")
@pytest.mark.parametrize("name", PILLS, ids=plain)
@pytest.mark.points(2)
def test_pill_is_a_pildora(name: str) -> None:
    """The pill inherits from Píldora, and not from the other pill"""
    ancestors = {plain(each) for each in card(name).ancestors}
    assert plain("Píldora") in ancestors, f"{name} must inherit from Píldora."
    assert ancestors.isdisjoint(map(plain, PILLS)), "PíldoraN and PíldoraM must not inherit from each other."


@pytest.mark.group("hierarchy")
@pytest.mark.hint(
    "Classes may share a base class of your own, but a fruit is not a kind of ghost or of pill."
)
def test_no_other_hierarchy() -> None:
    """No other card inherits from a card"""
    cards = {plain(name) for name in (*OTHERS, *PILLS, "Píldora")}
    present = [each for name in (*OTHERS, "Píldora") for each in classes_called(name)]
    assert len(present) > 1, "There are too few of the design's classes to form a hierarchy."
    for each in present:
        bases = [name for name in each.ancestors if plain(name) in cards]
        assert not bases, f"{each.name} must not inherit from {bases[0]}."
