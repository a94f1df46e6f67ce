"""Finds the design's classes and responsibilities under any of the spellings that the design itself uses."""

import re
import unicodedata

import pytest

from fairmark import structure

# The design calls these by two names that differ in more than spelling.
SYNONYMS = {
    "Inicia": "Inicia_Juego",
    "Come_Píldora": "Come_PíldoraN",
    "Come_Pacman": "Come_Fantasma_Pacman",
    "Decrementa": "Decrementa_n",
}


def plain(name: str) -> str:
    """Without case, accents or underscores."""
    letters = unicodedata.normalize("NFKD", name).lower()
    return "".join(letter for letter in letters if letter.isalnum())


def classes_called(name: str) -> list[structure.Type]:
    return [each for each in structure.types() if plain(each.name) == plain(name)]


def card(name: str) -> structure.Type:
    """The class for a card. If there is none, the search by its exact name says so, and suggests one."""
    found = classes_called(name)
    # In Java, a launcher called PacMan may stand beside Pacman.
    return max(found, key=lambda each: len(each.methods)) if found else structure.find(name)


def methods_for(owner: str, responsibility: str) -> list[structure.Method]:
    """`Aparece` of `Fruta` is also aparecer, aparece_fruta, aparecerFruta and aparece_f."""
    spellings = []
    for name in (responsibility, SYNONYMS.get(responsibility, responsibility)):
        verb, _, rest = name.partition("_")
        spellings.append(f"{plain(verb)}r?{plain(rest)}")
    pattern = f"({'|'.join(spellings)})({plain(owner)}|{plain(owner)[0]})?"
    found = [each for each in card(owner).methods if re.fullmatch(pattern, plain(each.name))]
    if not found:
        pytest.fail(f"{owner} has no method for the responsibility {responsibility}.")
    # This blocks the check if a syntax error hides the method's parameters.
    if found[0].damage:
        card(owner).require_method(found[0].name)
    return found
