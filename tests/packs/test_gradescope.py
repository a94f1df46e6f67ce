import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from fairmark.sandbox.view import library_folders
from harness import fairmark, make_course, write_files
from machine import need_sandbox

COURSE = {
    "graders/lab/assignment.toml": """
        title = "Lab"
        cap = 5
        [manual.style]
        [policy]
        roster = "class.csv"
        timezone = "UTC"
        deadline = 2020-01-01
        extensions = { ROSTER-NAME = "2 days" }
    """,
    "graders/lab/class.csv": "id\nROSTER-NAME\n",
    "graders/lab/test_calc.py": """
        import calc
        def test_double(): assert calc.double(2) == 4
        def test_half(): assert calc.half(4) == 2
        def test_kept_out(): assert calc.reached() == []
    """,
    "graders/lab/test_hidden.py": """
        import calc, pytest
        @pytest.mark.hidden
        @pytest.mark.points(2)
        @pytest.mark.hint("Try text.")
        def test_text(): assert calc.double("CANARY_123") == "CANARY_123" * 2
    """,
    "reference/lab/calc.py": "double, half, reached = lambda x: x + x, lambda x: x / 2, list",
}
STUDENT = """
    def double(x):
        print(x)
        return x * x
    def half(x): return "<b>two</b>"
    def reached():
        found = []
        for name, mode in [("source/course/graders/lab/test_hidden.py", "r"), ("results/results.json", "a")]:
            try:
                open("ROOT/" + name, mode).close()
                found.append(name)
            except OSError:
                pass
        return found
"""


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("instructor")
    done = fairmark(
        "pack", "lab", "--for", "gradescope", "--out", folder, "--course", make_course(folder, COURSE)
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Autograder points: 5." in done.stdout
    assert "[policy] is left out" in done.stdout
    return folder / "lab-autograder.zip"


@pytest.fixture(scope="module")
def root(archive):
    """Gradescope's /autograder. pytest's own folders are closed to others, which would prove nothing."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.unpack_archive(archive, root / "source")
        shutil.copyfile(root / "source" / "run_autograder", root / "run_autograder").chmod(0o755)
        write_files(root / "submission", {"calc.py": STUDENT.replace("ROOT", folder)})
        (root / "results").mkdir()
        yield root


def run_autograder(root, sandbox="", prefix=()):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "FAIRMARK_SANDBOX": sandbox}
    done = subprocess.run([*prefix, "./run_autograder"], cwd=root, env=env, capture_output=True, text=True)
    results = root / "results" / "results.json"
    return done, json.loads(results.read_bytes()) if results.exists() else None


def assert_graded(done, results):
    assert done.returncode == 0, done.stdout + done.stderr
    assert [
        (t["name"], t["score"], t["max_score"], t.get("status"), t["visibility"]) for t in results["tests"]
    ] == [
        ("test_double", 1, 1, "passed", "visible"),
        ("test_half", 0, 1, "failed", "visible"),
        ("test_kept_out", 1, 1, "passed", "visible"),
        ("test_text", 0, 2, "failed", "after_published"),
        ("style", 0, 1, None, "visible"),
    ]
    assert results["score"] == 2


def test_the_zip_has_its_scripts_at_the_root_and_no_students_name(archive):
    with zipfile.ZipFile(archive) as opened:
        for script in ("setup.sh", "run_autograder"):
            assert opened.read(script).startswith(b"#!/usr/bin/env bash\n")
            assert opened.getinfo(script).external_attr >> 16 & 0o111 == 0o111
        assert [name for name in opened.namelist() if b"ROSTER-NAME" in opened.read(name)] == []
        assert all(name in opened.read("requirements.txt") for name in (b"pytest>=", b"hypothesis>="))


def test_the_scripts_pass_shellcheck(root):
    if not shutil.which("shellcheck"):
        pytest.skip("needs shellcheck")
    done = subprocess.run(
        ["shellcheck", "setup.sh", "run_autograder"], cwd=root / "source", capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b"")


def test_results_hold_the_marks_and_nothing_of_a_hidden_check(root):
    need_sandbox()
    done, results = run_autograder(root)
    assert_graded(done, results)
    assert "CANARY" not in json.dumps(results)
    assert results["tests"][3]["output"] == "Failed\nHint: Try text."
    assert "CANARY_123" in done.stdout
    assert results["stdout_visibility"] == "hidden"
    assert "<b>two</b>" in results["tests"][1]["output"]
    assert {results[f"{key}_format"] for key in ("output", "test_output", "test_name")} == {"text"}


def test_a_uid_of_its_own_keeps_the_student_out_where_nothing_else_works(root):
    if os.getuid() != 0:
        done, results = run_autograder(root, "own-user")
        assert ("it needs root" in done.stdout, results) == (True, None)
        return
    # As in an image that has Python outside root's home.
    need_sandbox("bubblewrap")
    prefix = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL"]
    needed = sorted({Path(path).resolve() for path in (sys.prefix, sys.base_prefix, *library_folders())})
    for closed in sorted({p for path in needed for p in path.parents if not p.stat().st_mode & 1}):
        prefix += ["--tmpfs", str(closed)]
        for path in (path for path in needed if path.is_relative_to(closed)):
            prefix += ["--dir", str(path.parent), "--bind", str(path), str(path)]
    done, results = run_autograder(root, "own-user", prefix)
    assert_graded(done, results)
    assert "Sandbox: own-user" in done.stdout


def test_without_any_sandbox_nothing_runs_and_it_is_not_a_zero(root):
    done, results = run_autograder(root, "none")
    assert (done.returncode, results) == (3, None)
    assert "--no-sandbox" in done.stdout


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"lab.zip": "cut"}, "lab.zip is damaged"), ({"calc.py": "", "new.rar": "Rar!"}, "new.rar")],
)
def test_work_that_is_unread_or_in_doubt_gets_no_score(root, files, cause):
    need_sandbox()
    (root / "submission").rename(root / "aside")
    try:
        write_files(
            root, {"results/results.json": "{}"} | {f"submission/{n}": text for n, text in files.items()}
        )
        done, results = run_autograder(root)
    finally:
        shutil.rmtree(root / "submission")
        (root / "aside").rename(root / "submission")
    assert (done.returncode, results) == (3, None)
    assert cause in done.stdout


def test_setup_names_the_image_to_choose_where_it_cannot_install(root, tmp_path):
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    command = [shutil.which("bash"), root / "source" / "setup.sh"]
    done = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert (done.returncode, "no apt-get" in done.stderr, "Ubuntu 22.04" in done.stderr) == (1, True, True)
