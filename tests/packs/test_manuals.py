"""The manuals' examples, against the real options, inputs and settings."""

import importlib
import re
import shlex

import pytest

from fairmark.model.assignment import Assignment
from fairmark.packs import engine, settings
from harness import write_files
from manual_pages import manual
from packs.runner import ACTION

PAGES = {
    "student": manual("student.md"),
    "packs": manual("packs.md#student-packs"),
    "ci": manual("packs.md#github-actions"),
    "gradescope": manual("packs.md#gradescope"),
}


@pytest.mark.parametrize("page", PAGES)
def test_every_command_is_accepted(page, tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"my-work/stats.py": "", "my-work.zip": ""}))
    examples = re.findall(r"fairmark (check|pack) (lab-1[^`\n]*)", PAGES[page])
    assert examples
    for name, words in examples:
        command = importlib.import_module(f"fairmark.cli.{name}").command
        assert command.make_context(name, shlex.split(words)).params["name"] == "lab-1"


def test_the_names_that_the_manuals_give(tmp_path):
    assert engine.WHEEL in PAGES["student"]
    rows = dict(re.findall(r"^\| `([\w-]+)` \|(?: `(.*?)`)? \|", PAGES["ci"], re.MULTILINE))
    assert rows == {name: about["default"] for name, about in ACTION["inputs"].items()}
    (example,) = re.findall(r"```toml\n(.*?)```", PAGES["packs"], re.DOTALL)
    write_files(tmp_path, {"graders/lab/assignment.toml": example})
    assert settings.included(Assignment("lab", tmp_path, "Lab")) == ("fleet.py", "maps/*.txt")
