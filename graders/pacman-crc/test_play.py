"""The golden games again, judged on what happens in them, so that a slip in the layout costs little."""

import re
import shutil
from pathlib import Path

import pytest

import fairmark

pytestmark = pytest.mark.profile("pinned")

COURSE, NAME = Path(__file__).parents[2], Path(__file__).parent.name
FIXTURES, GOLDENS = COURSE / "fixtures" / NAME, COURSE / "expected_output" / NAME
# Walking, losing, clearing a level and eating a ghost, with the frames that show it.
CORE = {"walk-walls": 8, "ghosts-last-life": 7, "level-refill": 3, "power-rebirth": 5}
FACTS = re.compile(r"#.*#|-?\d+|rojo|rosa|cian|naranja|azul", re.IGNORECASE)
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def facts(output: str) -> list[str]:
    """The rows of each maze, its numbers and its ghosts' colours, without labels or spacing."""
    return [fact.lower() if fact.isalpha() else fact for fact in FACTS.findall(ESCAPE.sub("", output))]


def play(game: str) -> list[str]:
    maze = FIXTURES / f"{game}.files" / "maze.txt"
    arguments = [shutil.copyfile(maze, "maze.txt")] if maze.exists() else []
    return facts(fairmark.run(*arguments, stdin=(FIXTURES / f"{game}.in").read_text("utf-8")).stdout)


@pytest.mark.group("core")
@pytest.mark.parametrize("game", list(CORE))
def test_core(game: str) -> None:
    """Pacman walks, loses his lives, clears a level and eats a ghost"""
    frames = (GOLDENS / f"{game}.out").read_text("utf-8").split("\n\n")[: CORE[game]]
    # Only the mazes: the score and the colours have their share in the other games.
    expected = [fact for fact in facts("\n".join(frames)) if "#" in fact]
    played = [fact for fact in play(game) if "#" in fact]
    if game == "ghosts-last-life":
        assert len(played) == len(expected), "The game must end with the last life, and not before."
    assert "\n".join(played[: len(expected)]) == "\n".join(expected)


@pytest.mark.group("play")
@pytest.mark.parametrize("game", sorted(path.stem for path in FIXTURES.glob("*.in")))
def test_game(game: str) -> None:
    """The mazes, numbers and colours follow the rules"""
    assert "\n".join(play(game)) == "\n".join(facts((GOLDENS / f"{game}.out").read_text("utf-8")))
