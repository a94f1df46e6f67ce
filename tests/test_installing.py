"""Installed outside the checkout, from a wheel or a git URL, fairmark has its course and runs its demo."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from harness import ROOT, records, write_files

ASSIGNMENTS = ["battleship-p2", "battleship-p3", "chess", "pacman", "pacman-crc"]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("needs git")
    home = tmp_path_factory.mktemp("installing")
    source = home / "source"
    junk = shutil.ignore_patterns(".git", ".venv", "build", "fairmark-demo", "__pycache__", ".*_cache")
    shutil.copytree(ROOT, source, ignore=junk)
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--no-gpg-sign", "-m", "all"]):
        subprocess.run([*git, *words], check=True)
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", home, source], check=True)
    # As git is set up on Windows.
    windows = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.autocrlf", "GIT_CONFIG_VALUE_0": "true"}
    for name, origin in {"wheel": next(home.glob("*.whl")), "git": f"git+{source.as_uri()}"}.items():
        command = [*PIP, "install", *OFFLINE, "--no-compile", "--target", home / name, origin]
        subprocess.run(command, check=True, env=os.environ | windows)
    shutil.rmtree(source)
    return home


def run(installed, origin, *words, **variables):
    env = os.environ | {"PYTHONPATH": str(installed / origin), "PYTHONDONTWRITEBYTECODE": "1"} | variables
    command = [sys.executable, installed / origin / "bin/fairmark", *words]
    return subprocess.run(command, cwd=installed, env=env, capture_output=True, encoding="utf-8")


def bundled_in(installed, origin):
    return Path(re.match(r"Course: (.*) \(bundled\)", run(installed, origin, "list").stdout)[1])


def test_one_package_whose_goldens_survive_line_end_conversion(installed):
    for origin in ("wheel", "git"):
        assert [
            p.name for p in (installed / origin).glob("*/") if p.name[0] != "b" and "-" not in p.name
        ] == ["fairmark"]
        for folder in ("expected_output", "fixtures"):
            assert files_in(bundled_in(installed, origin) / folder) == files_in(ROOT / folder)
    assert files_in(installed / "wheel/fairmark").keys() == files_in(installed / "git/fairmark").keys()


def test_from_a_git_url(installed):
    bundled = bundled_in(installed, "git")
    done = run(installed, "git", "check", "pacman-crc", bundled / "reference/pacman-crc")
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Course: {bundled} (bundled)" in done.stdout


def test_the_demo_from_a_wheel_on_a_machine_without_a_jdk(installed):
    (installed / "path").mkdir()
    if bubblewrap := shutil.which("bwrap"):
        (installed / "path/bwrap").symlink_to(bubblewrap)
    done = run(installed, "wheel", "demo", PATH=str(installed / "path"), JAVA_HOME="")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Not graded" in done.stdout and "apt install" in done.stdout
    index = (installed / "fairmark-demo/index.html").read_text(encoding="utf-8")
    for name in ASSIGNMENTS:
        assert f"{name}/index.html" in index
        graded = records(installed / "fairmark-demo" / name).values()
        assert {(r["language"], r["score"] is None) for r in graded} == {("python", False), ("java", True)}


@pytest.fixture(scope="module")
def plain(installed):
    """Runs a command as if the extra were not installed."""
    extra = ["libcst", "mutmut", "numpy", "openpyxl", "tomlkit", "flask", "waitress", "PIL", "pypdfium2"]
    extra += ["hypothesis", "dateutil", "tzdata"]
    absent = f"import sys\nsys.modules.update(dict.fromkeys({extra}))"
    folders = [write_files(installed / "plain", {"sitecustomize.py": absent}), installed / "wheel"]
    return partial(run, installed, "wheel", PYTHONPATH=os.pathsep.join(map(str, folders)))


def test_a_plain_install_checks_and_names_what_it_lacks(installed, plain):
    bundled = bundled_in(installed, "wheel")
    assert plain("--help").returncode == 0
    assert plain("check", "chess", bundled / "reference/chess").returncode == 0
    done = plain("similarity", "chess", bundled / "submissions/chess", "--out", "o")
    assert done.returncode == 2
    assert "[instructor]" in done.stderr and '-m pip install "flask' in done.stderr


def course_with(folder, test, module="calc", settings=""):
    files = {
        "graders/lab/assignment.toml": f'title = "Lab"\n{settings}',
        "graders/lab/test_lab.py": f"import pytest, {module}\ndef test_one():\n    {test}\n",
        f"reference/lab/{module}.py": "ONE = 1",
    }
    return write_files(folder, files)


@pytest.mark.parametrize("test", ["from hypothesis import given", "pytest.importorskip('hypothesis')"])
def test_a_suite_that_imports_hypothesis_gets_the_line_to_type_and_no_mark(plain, tmp_path, test):
    done = plain("check", "lab", tmp_path / "reference/lab", "--course", course_with(tmp_path, test))
    assert (done.returncode, '-m pip install "hypothesis' in done.stderr) == (2, True)


def test_the_work_may_be_called_hypothesis(plain, tmp_path):
    course = course_with(tmp_path, "assert hypothesis.ONE == 1", "hypothesis")
    assert "Lab (python)" in plain("list", "--course", course).stdout


@pytest.mark.parametrize(
    ("key", "library"), [('timezone = "Europe/Madrid"', "tzdata"), ('deadline = "1 March 2026"', "dateutil")]
)
def test_a_deadline_gets_the_line_to_type(plain, tmp_path, key, library):
    course = course_with(tmp_path, "assert calc.ONE", settings=f"[policy]\n{key}")
    done = plain("verify", "lab", "--course", course, PYTHONTZPATH="")
    assert (done.returncode, f"This needs {library}" in done.stderr) == (2, True)
