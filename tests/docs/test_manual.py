"""The manual's examples run, its links lead somewhere, and its commands exist."""

import ast
import csv
import re
import shlex
import subprocess

import click
import pytest

from fairmark.cli.commands import _fairmark
from harness import ROOT, fairmark, grade_files, lost, make_course, write_files
from manual_pages import anchor_of, headings, manual

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def run_console(block, folder):
    """Runs each `$` line, and expects the lines under it among what it prints."""
    for step in block.split("$ ")[1:]:
        command, *expected = step.splitlines()
        program, *words = shlex.split(command)
        if program != "fairmark":
            subprocess.run([program, *words], cwd=folder, check=True)
            continue
        done = fairmark(*words, cwd=folder)
        assert done.returncode == 0, command + done.stdout + done.stderr
        assert set(expected) <= set(done.stdout.splitlines()), done.stdout


def follow(page, folder):
    """Does what a reader does: saves each block that starts with a path, and types each command."""
    assert "```console" in page
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if kind == "console":
            run_console(block, folder)
        elif file := re.fullmatch(r"# (\S+)\n(.*)", block, re.S):
            write_files(folder, {file[1]: file[2]})


def test_the_tutorial(tmp_path):
    page = manual("tutorial.md")
    follow(page, tmp_path)
    with (tmp_path / "out/leap/grades.csv").open(encoding="utf-8-sig") as sheet:
        marks = [(row["id"], row["state"], row["score"], row["max_score"]) for row in csv.DictReader(sheet)]
    assert marks == re.findall(r"^\| (student-\w) \| (\w+) \| (\S+) \| (\S+) \|$", page, re.M)


def test_the_instructors_page(tmp_path):
    page = manual("instructor.md")
    run_console("$ fairmark new lab-1 --course .\n$ fairmark record lab-1\n$ fairmark verify lab-1", tmp_path)
    follow(page, tmp_path)
    settings = tmp_path / "graders/lab-1/assignment.toml"
    settings.write_text(settings.read_text() + re.search(r"```toml\n(.*?)```", page, re.S)[1])
    done = fairmark("grade", "lab-1", "submissions/lab-1", "--out", "out/lab-1", cwd=tmp_path)
    assert "Ran 0" in done.stdout and "median 3 of 3" in done.stdout


def test_the_authors_page(tmp_path):
    page = manual("authoring.md")
    files = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.S))
    course = make_course(tmp_path, files)
    follow(page, course)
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


def wording(node):
    """A string of the source, with `…` for what is filled in."""
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "…" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def test_troubleshooting_quotes_real_messages():
    trees = (ast.parse(path.read_bytes()) for path in (ROOT / "src").rglob("*.py"))
    messages = "\n".join(wording(node) for tree in trees for node in ast.walk(tree))
    quoted = re.findall(r'^\| "(.+?)" \|', manual("troubleshooting.md"), re.M)
    assert quoted
    patterns = {quote: ".*".join(map(re.escape, quote.strip("…").split("…"))) for quote in quoted}
    assert [quote for quote, pattern in patterns.items() if not re.search(pattern, messages)] == []


def anchors(path):
    return [anchor_of(heading) for heading in headings(path.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "``", page.read_text(encoding="utf-8"), flags=re.S)
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchors(target).count(anchor) == 1, link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


def test_the_source_names_only_pages_that_exist():
    sources = [path for ending in ("py", "java", "toml") for path in (ROOT / "src").rglob(f"*.{ending}")]
    named = {name for path in sources for name in re.findall(r"docs/[\w/-]+\.md", path.read_text("utf-8"))}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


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
