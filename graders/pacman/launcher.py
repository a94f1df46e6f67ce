"""Starts the student's game, whatever its program is called. Only test_names looks at the name."""

import re

from screen import split

import fairmark
from fairmark import structure

MOST_TRIED = 5
STATED_NAME = re.compile(r"(?i)practica_?1(\.py)?$")


def start_game(*arguments: str) -> fairmark.Dialogue:
    programs = structure.programs()
    # An IDE's greeting, or a class's own little trial, may stand beside the game.
    if len(programs) > 1 and not any(map(STATED_NAME.search, programs)):
        for name in programs[:MOST_TRIED]:
            if _shows_a_board(name, arguments):
                return fairmark.start(*arguments, main=name)
    return fairmark.start(*arguments)


def _shows_a_board(name: str, arguments: tuple[str, ...]) -> bool:
    dialogue = fairmark.start(*arguments, main=name)
    shows = not dialogue.ended and bool(split(dialogue.opening + dialogue.send("W"))[0])
    dialogue.close()
    return shows
