"""The manual's examples run, its links lead somewhere, and its commands exist."""

import re
import shlex
import shutil

import click
import pytest

from fairmark.cli import _fairmark
from harness import ROOT, fairmark, grade_files, lost, make_course

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def run_consoles(page, folder):
    """Runs each `$` line, and expects the lines under it among what it prints."""
    steps = [
        step for block in re.findall(r"```console\n(.*?)```", page, re.S) for step in block.split("$ ")[1:]
    ]
    assert steps
    for step in steps:
        command, *expected = step.splitlines()
        program, *words = shlex.split(command)
        if program == "cp":
            shutil.copytree(folder / words[1], folder / words[2])
            continue
        done = fairmark(*words, cwd=folder)
        assert done.returncode == 0, command + done.stdout + done.stderr
        assert set(expected) <= set(done.stdout.splitlines()), done.stdout


def test_the_instructors_page(tmp_path):
    page = text_of("instructor.md")
    run_consoles(page, tmp_path)
    settings = tmp_path / "graders/lab-1/assignment.toml"
    settings.write_text(settings.read_text() + re.search(r"```toml\n(.*?)```", page, re.S)[1])
    done = fairmark("grade", "lab-1", "submissions/lab-1", "--out", "out/lab-1", cwd=tmp_path)
    assert "Ran 0" in done.stdout and "median 3 of 3" in done.stdout


def test_the_authors_page(tmp_path):
    page = text_of("authoring.md")
    files = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.S))
    course = make_course(tmp_path, files)
    run_consoles(page, course)
    calc, main = files["reference/calc/calc.py"], files["reference/calc/main.py"]
    students = {
        "own-words": {
            "calc.py": calc.replace("a / b", "round(a / b, 4)"),
            "main.py": main.replace("error: ", ""),
        },
        "no-guard": {"calc.py": calc.replace("b == 0", "False"), "main.py": main},
    }
    graded = grade_files(course, "calc", students, tmp_path)
    assert lost(graded["own-words"]) == set()
    assert lost(graded["no-guard"]) == {"test_calc.py::test_zero", "golden::zero"}


def anchors(path):
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "``", page.read_text(encoding="utf-8"), flags=re.S)
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_their_options_exist(page):
    lines = re.findall(
        r"(?:^ {4}|^\$ |`)fairmark ([a-z]+)([^`\n|#]*)", page.read_text(encoding="utf-8"), re.M
    )
    for name, rest in lines:
        command = _fairmark.get_command(click.Context(_fairmark), name)
        assert command, name
        known = {"--help", *(option for parameter in command.params for option in parameter.opts)}
        ours = rest.partition(" -- ")[0]
        assert set(re.findall(r"(?<= )--?[a-z][\w-]*", ours)) <= known, rest
