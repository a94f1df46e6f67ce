"""Generated checks, from `record` to a student's page."""

import re
import shutil
import subprocess
import sys

import pytest

from generated.bank import CANARY, COURSE, JAVA, PYTHON, SHOWN, edited
from harness import checks, fairmark, grade_files, lost, make_course, read_files, records, write_files

ACCOUNT, TILL = "test_generated.py::test_account", "test_generated.py::test_till"
LABEL, SECRET = "test_generated.py::test_label", "test_hidden.py::test_secret"

FEE = ("self._balance -= amount", "self._balance -= amount + (amount >= 300)")
CLASS = {
    "right": edited(
        PYTHON, ("get_balance", "getBalance"), ("ValueError(", 'type("Broke", (ValueError,), {})(')
    ),
    "wrong": edited(
        PYTHON,
        FEE,
        ("sum(amounts)", "sum(min(amount, 99) for amount in amounts)"),
        ("    print(total)", "    print(total)\n    assert total > -200"),
    ),
    "hangs": edited(
        PYTHON, ("        if amount >", "        for _ in range(10**8): pass\n        if amount >")
    ),
    "misspelt": edited(PYTHON, ("def deposit", "def deposite")),
}
WRONG_JAVA = edited(
    JAVA,
    ("balance += amount;", "balance += amount / (amount > 400 ? 0 : 1);"),
    ("stream(amounts)", "stream(amounts).limit(2)"),
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("bank"), COURSE)
    done = fairmark("record", "bank", "--course", course)
    assert done.returncode == 0, done.stdout + done.stderr
    return course


@pytest.fixture(scope="module")
def graded(course):
    return grade_files(course, "bank", CLASS, course.parent, args=["--jobs", "1"])


def example(record, check):
    return checks(record)[check]["evidence"]["reproduction"]


def test_each_submission_loses_exactly_its_checks(graded):
    assert {name: lost(record) for name, record in graded.items()} == {
        "right": set(),
        "wrong": {ACCOUNT, LABEL, SECRET, TILL},
        "hangs": {ACCOUNT},
        "misspelt": {ACCOUNT},
    }
    assert "Did you mean deposite?" in checks(graded["misspelt"])[ACCOUNT]["message"]


def test_the_example_is_the_manuals_and_can_be_pasted(graded, tmp_path):
    assert example(graded["wrong"], ACCOUNT) == SHOWN.strip()
    assert "Expected 0, but got -1." in checks(graded["wrong"])[ACCOUNT]["message"]
    write_files(tmp_path, {**CLASS["wrong"], "example.py": SHOWN})
    assert subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True) == "-1\n"


def test_values_shrink_within_their_strategy(graded):
    assert example(graded["wrong"], LABEL) == "from labels import label\n\nprint(label('$', [0, 100]))"


def test_a_program_that_crashes_gets_the_shortest_list_of_lines(graded):
    assert checks(graded["wrong"])[TILL]["status"] == "crashed"
    assert example(graded["wrong"], TILL) == "out 200"


def test_a_hang_is_shrunk_and_stays_a_timeout(graded):
    assert checks(graded["hangs"])[ACCOUNT]["status"] == "timeout"
    assert re.fullmatch(
        r"from bank import Account\n\nprint\(Account\('Ada', \d+\).withdraw\(\d+\)\)",
        example(graded["hangs"], ACCOUNT),
    )


def test_a_hidden_check_shows_its_example_to_the_instructor_alone(course, graded):
    assert "7731" in example(graded["wrong"], SECRET)
    page = (course.parent / "out/students/wrong.html").read_text("utf-8")
    assert "account1.withdraw(300)" in page
    assert "7731" not in page


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_java_examples_compile_and_show_the_fault(course, tmp_path):
    [record] = grade_files(
        course, "bank", {"java": WRONG_JAVA}, tmp_path, only="test_account or test_label"
    ).values()
    assert lost(record) == {ACCOUNT, LABEL}
    assert 'new Account("Ada", 0).deposit(401);' in example(record, ACCOUNT)
    assert "Labels.label('$', new long[] {0L, 0L, 1L})" in example(record, LABEL)
    programs = {
        "Example.java": example(record, ACCOUNT),
        "Other.java": example(record, LABEL).replace("Example", "Other"),
    }
    folder = write_files(tmp_path / "pasted", WRONG_JAVA | programs)
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", *WRONG_JAVA, *programs], cwd=folder, check=True)
    first, second = (
        subprocess.run(["java", name], cwd=folder, capture_output=True, text=True)
        for name in ("Example", "Other")
    )
    assert "ArithmeticException" in first.stderr
    assert second.stdout == "$0\n"


def test_a_pack_replays_without_the_reference_or_hypothesis(course, graded, tmp_path):
    pack = tmp_path / "pack"
    done = fairmark("pack", "bank", "--for", "student", "--course", course, "--out", pack)
    assert done.returncode == 0, done.stdout + done.stderr
    assert not any(CANARY.encode() in path.read_bytes() for path in pack.rglob("*") if path.is_file())
    broken = write_files(tmp_path / "broken", {"hypothesis.py": "raise SystemExit('imported')"})
    work = write_files(tmp_path / "work", edited(PYTHON, FEE))
    out = tmp_path / "out"
    done = fairmark("check", "bank", work, "--course", pack, "--out", out, env={"PYTHONPATH": str(broken)})
    assert done.returncode == 1, done.stdout + done.stderr
    [record] = records(out).values()
    assert lost(record) == {ACCOUNT}
    assert "as it was drawn" in checks(record)[ACCOUNT]["message"]
    assert len(example(record, ACCOUNT)) > len(SHOWN)
    write_files(work, {"example.py": example(record, ACCOUNT)})
    printed = subprocess.check_output([sys.executable, "example.py"], cwd=work, text=True)
    assert f"but got {printed.strip()}." in checks(record)[ACCOUNT]["message"]


def test_a_broken_shrinker_costs_no_mark(course, tmp_path):
    broken = write_files(tmp_path / "broken", {"hypothesis.py": "raise SystemExit('imported')"})
    work = write_files(tmp_path / "work", edited(PYTHON, FEE))
    done = fairmark(
        "check", "bank", work, "--course", course, "-k", "account", env={"PYTHONPATH": str(broken)}
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert "as it was drawn" in " ".join(done.stdout.split())


def test_nothing_is_recorded_from_a_reference_that_raises(tmp_path):
    course = make_course(tmp_path, edited(COURSE, ("except ValueError", "except KeyError")))
    done = fairmark("record", "bank", "--course", course)
    assert done.returncode == 2
    assert re.search(
        r"test_account: .* fails with opening=.* ValueError: too much", " ".join(done.stderr.split())
    )
    assert not (course / "expected_output").exists()


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (("mark + str", "mark + ' ' + str"), "The recorded answers are stale"),
        (
            ("min_size=2", "min_size=3"),
            "not the ones that the tests describe: generated/test_generated.test_label.jsonl.",
        ),
    ],
)
def test_verify_says_what_is_stale(course, tmp_path, edit, complaint):
    done = fairmark("verify", "bank", "--course", make_course(tmp_path, edited(read_files(course), edit)))
    assert done.returncode == 1
    assert complaint in " ".join(done.stdout.split())
