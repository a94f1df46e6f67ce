"""What `check --github` writes, read as GitHub's runner and its Markdown read it."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

from fairmark.exports.github import publish
from fairmark.exports.github.places import Places
from fairmark.grading.self_check import Minimum, exit_status
from fairmark.model.results import Call, Cause, CheckResult, Evidence, Frame, Header, SubmissionResult
from fairmark.model.text import say
from harness import fairmark, make_course, write_files
from packs.runner import commands_in

HEADER = Header(1, "lab", "landlock", "Lab")
NASTY = "100%0A\n::add-mask::x\r::stop-commands::y\u2028::z\x85 ##[error]w\n````\n# <img src=x> [a](b) @all"


def failed(number, text="wrong", **more):
    return CheckResult(
        f"t::{number}", f"Check {number}", "failed", 0, 1, reason=(say("{x}", x=text),), **more
    )


@pytest.fixture
def published(tmp_path, monkeypatch, capsys):
    def run(checks, files=None, **more):
        monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
        monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
        write_files(tmp_path / "work", files or {})
        sources = {name: data.decode() for name, data in (files or {}).items()}
        result = SubmissionResult(
            "s", score=0, max_score=len(checks), checks=tuple(checks), sources=sources, **more
        )
        publish(HEADER, result, None, tmp_path / "work", files or {})
        return commands_in(capsys.readouterr().out), (tmp_path / "summary").read_text("utf-8")

    return run


def test_a_students_text_is_never_a_command_nor_markup(published):
    name = "a,line=9::b%0A.py"
    evidence = Evidence(stdout=NASTY, detail=NASTY, frames=(Frame(name, 1, NASTY, NASTY),))
    check = replace(failed(1, NASTY, evidence=evidence), title=NASTY.replace("\n", " "))
    hidden = failed(2, "CANARY", hidden=True, evidence=Evidence(stdout="CANARY", frames=(Frame(name, 1),)))
    commands, summary = published([check, hidden], {name: b"x = 1"}, notes=(say("{x}", x=NASTY),))
    assert [kind for kind, _, _ in commands] == ["error", "error", "notice"]
    assert (commands[0][1]["file"], commands[0][1]["line"]) == (f"work/{name}", "1")
    assert commands[0][2].startswith("100%0A\n")
    assert "file" not in commands[1][1]
    assert "CANARY" not in repr(commands) + summary
    page = MarkdownIt("gfm-like", {"linkify": False}).render(summary)
    assert set(re.findall(r"<(\w+)", page)) == {"h2", "p", "pre", "code"}
    assert "@all" not in re.sub(r"(?s)<pre>.*?</pre>", "", page)


def test_githubs_limits_are_kept_and_what_is_cut_is_counted(published):
    commands, summary = published([failed(number, "♜" * 9000) for number in range(45)])
    assert [kind for kind, _, _ in commands] == ["error"] * 10 + ["notice"]
    assert "job summary: 35." in commands[-1][2]
    assert max(len(message.encode()) for _, _, message in commands) < 64 * 1024
    assert len(summary.encode()) < 1024 * 1024
    assert summary.endswith(f"and {45 - summary.count('✗ Check')} more\n")


@pytest.mark.parametrize(
    ("call", "place"),
    [
        ("board1.get_size()", ("lab/model/Board.java", 3)),
        ("ship1.size()", ("lab/ship.py", 2)),
        ("ship2 = Ship(3)", ("lab/ship.py", 1)),
        ("area(2)", ("lab/shape.c", 2)),
        ("other.size()", None),
        ("1 + 2", None),
    ],
)
def test_a_wrong_answer_points_at_the_function_that_gave_it(tmp_path, call, place):
    sources = {
        "model/Board.java": "class Board {\n int a() { return getSize(); }\n public int getSize() {\n }\n}",
        "ship.py": "class Ship:\n    def size(self): pass",
        "fleet.py": "def size(): pass",
        "shape.c": "int area(int side);\nint area(int side) { return side; }",
    }
    files = {f"lab/{name}": text.encode() for name, text in sources.items()} | {"ship.py": b"# an old copy"}
    places = Places(sources, files, write_files(tmp_path, files), tmp_path)
    evidence, cause = Evidence(calls=(Call(call),)), Cause("Wrong", (), 1)
    assert places.of(cause, evidence) == place
    assert places.of(replace(cause, file="fleet.py", line=1), evidence) == ("lab/fleet.py", 1)
    assert places.of(replace(cause, file="ship.py", function="size"), evidence) == ("lab/ship.py", 2)


def test_the_minimum_score():
    checks = (replace(failed(1), max_score=8), replace(failed(2), status="pending", max_score=2))
    result = SubmissionResult("s", score=6, max_score=10, pending_points=2, checks=checks)
    minima = [Minimum(Fraction(n), percent) for n, percent in [(6, 0), ("6.01", 0), (75, 1), (76, 1)]]
    assert [exit_status(result, minimum) for minimum in minima] == [0, 1, 0, 1]
    assert exit_status(replace(result, state="not_graded", score=None), Minimum(Fraction(0), False)) == 3
    done = fairmark("check", "lab", "--min-score", "120%")
    assert (done.returncode, "such as 80%" in done.stderr) == (2, True)


def test_a_percentage_leaves_out_what_waits_for_its_group(tmp_path):
    files = {
        "graders/g/assignment.toml": 'title = "G"\n[groups.all]\nall_or_nothing = true\nchecks = ["*_a"]\n'
        '[manual.style]\npoints = 1\ngroup = "all"',
        "graders/g/test_g.py": "import g\ndef test_a(): assert g.A\ndef test_b(): assert g.B",
        "reference/g/g.py": "A = B = 1",
    }
    course = make_course(tmp_path, files)
    done = fairmark("check", "g", course / "reference/g", "--course", course, "--min-score", "100%")
    assert (done.returncode, "reaches the minimum of 1." in done.stdout) == (0, True)
