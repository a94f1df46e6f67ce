import io
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from fairmark.model.results import SubmissionResult
from fairmark.model.text import say
from fairmark.reports import terminal
from reports.made_up import (
    CANARY,
    HEADER,
    PERFECT,
    SECRET,
    TROUBLED,
    check,
    saying,
    submission,
    write_class,
    wrong_output,
)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")


def test_a_self_check_shows_the_difference_and_withholds_hidden_values(capsys):
    terminal.print_self_check(HEADER, TROUBLED)
    printed = capsys.readouterr().out
    assert "1 - - - ♜ - - - - │ 1 - - - - ♜ - - -" in printed
    assert "#  #␣" in printed and "\\xff" in printed
    assert "Try a cell outside the board." in printed
    assert "Score: 0.5 / 6" in printed
    assert CANARY not in printed


def test_verify_sees_a_hidden_check_in_full(capsys):
    terminal.print_failure(SECRET)
    assert CANARY in capsys.readouterr().out


def test_full_marks_come_with_a_warning_when_hidden_points_are_left_out(capsys):
    terminal.print_self_check(replace(HEADER, uncounted_checks=3, uncounted_points=4.5), PERFECT)
    assert re.search(r"Score: 6 / 6.*\n.*not counted.*3.*4\.5", capsys.readouterr().out)


def test_a_shared_fault_is_shown_once(capsys):
    blocked = [check(f"b{n}", "blocked", "board.py does not parse.") for n in range(40)]
    terminal.print_self_check(HEADER, submission("s", *blocked))
    printed = capsys.readouterr().out
    assert printed.count("does not parse") == 1
    assert "40 checks" in printed


def test_work_that_was_not_graded_gets_its_cause_and_no_score(capsys):
    checks = tuple(check(name, "not_graded", reason=(say("No JDK."),)) for name in "ab")
    terminal.print_self_check(
        HEADER, SubmissionResult("s", state="not_graded", checks=checks, notes=checks[0].reason)
    )
    printed = capsys.readouterr().out
    assert printed.count("No JDK.") == 1
    assert "Score" not in printed


@pytest.mark.parametrize(
    "text",
    [
        "::error::x",
        "a\n  ::error::x",
        "a\r::error::x",
        "a ##[error]x",
        "#\x1b[31m#\x1b[0m[x]",
        "\x1b]0;x\x07\x9b",
    ],
)
def test_student_text_is_never_a_command(capsys, tmp_path, text):
    failed = check("a", "failed", text, title=text, evidence=saying(text))
    result = submission(text, failed, wrong_output("b", "#x[", text))
    terminal.print_self_check(HEADER, result)
    terminal.print_failure(failed)
    terminal.print_class_summary(replace(HEADER, warnings=(text,)), write_class(tmp_path, [result]))
    terminal.print_line(text)
    terminal.print_error(text)
    printed = "".join(capsys.readouterr())
    assert printed.replace("\n", "").isprintable()
    assert "##[" not in printed
    assert not any(line.lstrip().startswith("::") for line in printed.split("\n"))


def test_markup_stays_text_and_long_lines_stay_whole(capsys):
    line = "[bold]x[/bold] [/oops] :smile: " + "word " * 60 + "end"
    terminal.print_line(line, "green")
    terminal.print_error(line)
    assert tuple(capsys.readouterr()) == (line + "\n", line + "\n")


def test_a_terminal_gets_the_difference_in_colour(monkeypatch):
    monkeypatch.setattr(sys, "stdout", Terminal())
    terminal.print_failure(wrong_output("a", "cat\n", "cut\n"))
    assert "c\x1b[1;7;32ma\x1b[0mt" in sys.stdout.getvalue()
    assert "c\x1b[1;7;31mu\x1b[0mt" in sys.stdout.getvalue()


def test_a_cp1252_console_can_print_a_rook(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    terminal.print_self_check(HEADER, TROUBLED)
    assert b"- \\u265c -" in sys.stdout.buffer.getvalue()


def test_progress_is_drawn_on_a_terminal_only(monkeypatch, capsys):
    with terminal.progress(2, "Grading") as advance:
        advance()
    assert tuple(capsys.readouterr()) == ("", "")
    monkeypatch.setattr(sys, "stderr", Terminal())
    with terminal.progress(2, "[/Grading]") as advance:
        advance()
    assert "[/Grading]" in sys.stderr.getvalue() and "1/2" in sys.stderr.getvalue()


def test_a_large_class_is_summed_up_but_the_ungraded_are_named(capsys, tmp_path):
    results = [submission(f"s{n}", check("a")) for n in range(45)]
    summary = write_class(tmp_path, [*results, SubmissionResult("unlucky", state="not_graded")])
    terminal.print_class_summary(HEADER, summary)
    printed = capsys.readouterr().out
    assert "45 graded, 1 not graded; mean 1, median 1 of 1." in printed
    assert "unlucky" in printed and "s44" not in printed


@pytest.mark.parametrize(("module", "library"), [("terminal", "jinja2"), ("writer", "rich")])
def test_neither_face_loads_the_others_library(module, library):
    code = f"import sys, fairmark.reports.{module}; print({library!r} in sys.modules)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"False"
