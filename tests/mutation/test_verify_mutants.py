"""`verify --mutants`, as an author uses it: run, add a test, leave a mutant out, run again."""

import re
from textwrap import dedent

import pytest

from harness import fairmark, make_course, write_files
from machine import need_sandbox
from mutation.manual import example

TESTS, RULES = "graders/steps/test_steps.py", "graders/steps/mutants.toml"
COURSE = {
    "graders/steps/assignment.toml": """
        title = "Steps"
        profiles = ["lax", "strict"]
        stages = [{ name = "first" }, { name = "last" }]
        limits.seconds = 0.2
        groups.extra.declared = true
        """,
    "reference/steps/steps.py": """
        def drain(items):
            while items:
                items.pop()


        def sign(number):
            return "minus" if number else NAME


        from name import NAME
        """.lstrip("\n"),
    "reference/steps/name.py": 'NAME = "zero"\n',
    "reference/steps/stages/first/name.py": 'NAME = "nought"\n',
    "reference/steps/demo.py": "print(1)\n",
    RULES: '[[leave_out]]\nfile = "demo.py"\nreason = "Not handed in."\n',
    TESTS: """
        import pytest, steps
        from fairmark import declared_options

        @pytest.mark.group("extra")
        def test_drain():
            assert declared_options() == {"extra"}
            steps.drain([1])

        @pytest.mark.stage("first", until="last")
        def test_first():
            assert steps.sign(0) == "nought"

        @pytest.mark.stage("last")
        @pytest.mark.profile("strict")
        def test_last():
            assert steps.sign(0) == "zero"

        @pytest.mark.stage("last")
        def test_named():
            assert steps.sign(0)
        """,
}
SURVIVOR = """\
  Survived: steps.py:7 in sign
    - return "minus" if number else NAME
    + return "XXminusXX" if number else NAME
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    need_sandbox()
    course = make_course(tmp_path_factory.mktemp("mutants"), COURSE)

    def verify(*more):
        return fairmark("verify", "steps", "--mutants", "--course", course, "--jobs", 1, *more)

    first = verify()
    new_test = '\ndef test_minus():\n    assert "minus" in steps.sign(-1)\n'
    rules = example("rubrics.md", "mutants.toml") + '[[leave_out]]\nfile = "steps.py"\nfunction = "drain"\n'
    write_files(course, {TESTS: dedent(COURSE[TESTS]) + new_test, RULES: rules + 'reason = "Never used."'})
    return first, verify()


def test_survivors_are_shown_for_each_profile_with_their_stage_and_line(runs):
    done = runs[0]
    assert done.returncode == 0, done.stderr
    lax, strict = done.stdout.split("steps (strict)")
    assert re.findall(r"Survived: (\S+)", lax) == ["name.py:1", "steps.py:7", "steps.py:7"]
    assert re.findall(r"Survived: (\S+)", strict) == ["steps.py:7", "steps.py:7"]
    assert SURVIVOR in strict
    assert "The checks catch 7 of 9 mutants: 77.7%.\n    Counting the 2 left out, 7 of 11: 63.6%." in strict


def test_a_mutant_that_hangs_is_caught(runs):
    assert "Caught by a time limit: 1." in runs[0].stdout


def test_a_rerun_repeats_no_catch_and_reports_exclusions_apart(runs):
    lax, strict = runs[1].stdout.split("steps (strict)")
    assert "Known without running anything: 6." in lax
    assert (
        'Left out (1): Free: the statement does not fix the wording.\n    steps.py:7  return "XXmi' in strict
    )
    assert "✓ The checks catch 8 of 8 mutants: 100%." in strict
    assert "✗ The checks catch 7 of 8 mutants: 87.5%. The aim is at least 90%." in lax


def test_an_exclusion_whose_mutants_are_all_caught_is_an_error(runs):
    assert runs[1].returncode == 2
    assert re.findall(r"number \d .*? is stale", runs[1].stderr) == ["number 3 (Never used.) is stale"]


def test_a_java_reference_gets_a_clear_message(tmp_path):
    course = make_course(tmp_path, {"graders/j/assignment.toml": 'title = "J"', "reference/j/A.java": ""})
    done = fairmark("verify", "j", "--mutants", "--course", course)
    assert done.returncode == 2
    assert "this reference is in Java, in which --mutants cannot plant bugs" in done.stderr
