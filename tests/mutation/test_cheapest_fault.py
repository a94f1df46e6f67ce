"""`verify` names the whole function that can be lost for the fewest points."""

import re

from fairmark.languages.python.edits import CAPABILITY as EDITS
from fairmark.mutation.knockouts import knockouts_in
from harness import ROOT, fairmark, make_course, write_files
from manual_pages import manual

GAME = """\
def step(place): return place + 1


def is_won(place):
    "At the far end."
    return place >= 3


def name(player):
    return player.name
"""
TESTS = """
    import pytest, game

    @pytest.mark.points(18)
    def test_step(): assert game.step(1) == 2
    def test_won(): assert game.is_won(3)
    def test_not_won(): assert not game.is_won(2)
"""


def test_the_cheapest_comes_first_and_follows_the_weights(tmp_path):
    toml = "graders/race/assignment.toml"
    files = {toml: 'title = "Race"\n', "reference/race/game.py": GAME, "graders/race/test_game.py": TESTS}
    course = make_course(tmp_path, files)
    first = fairmark("verify", "race", "--course", course, "--cheapest")
    example = re.search(r"    (  Cheapest.*\n)    (.*\n)", manual("rubrics.md"))
    assert first.returncode == 0
    assert example[1] + example[2] + "  Next cheapest: game.py:1 in step" in first.stdout

    group = '[groups.end]\nweight = 30\nall_or_nothing = true\nchecks = ["*won"]\n'
    write_files(course, {toml: files[toml] + group})
    second = fairmark("verify", "race", "--course", course, "--cheapest").stdout
    assert re.findall(r"costs (\d+) of 48", second) == ["18", "30"]


def test_every_knockout_of_the_references_compiles():
    for path in (ROOT / "reference").rglob("*.py"):
        for fault in knockouts_in(path.name, path.read_text("utf-8"), EDITS):
            compile(fault.planted_in(path.read_text("utf-8")), path, "exec")
