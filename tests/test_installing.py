"""Installed outside the checkout, from a wheel or a git URL, fairmark has its course and runs its demo."""

import os
import shutil
import subprocess
import sys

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


def test_one_package_whose_goldens_survive_line_end_conversion(installed):
    for origin in ("wheel", "git"):
        assert [
            p.name for p in (installed / origin).glob("*/") if p.name[0] != "b" and "-" not in p.name
        ] == ["fairmark"]
        for folder in ("expected_output", "fixtures"):
            assert files_in(installed / origin / "fairmark/bundled" / folder) == files_in(ROOT / folder)
    assert files_in(installed / "wheel/fairmark").keys() == files_in(installed / "git/fairmark").keys()


def test_from_a_git_url(installed):
    reference = installed / "git/fairmark/bundled/reference/pacman-crc"
    done = run(installed, "git", "check", "pacman-crc", reference)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Course: {installed / 'git/fairmark/bundled'} (bundled)" in done.stdout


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


def test_a_plain_install_checks_and_names_what_it_lacks(installed):
    extra = ("libcst", "mutmut", "numpy", "openpyxl", "tomlkit", "flask", "waitress", "PIL", "pypdfium2")
    absent = f"import sys\nsys.modules.update(dict.fromkeys({extra}))"
    folders = [write_files(installed / "plain", {"sitecustomize.py": absent}), installed / "wheel"]
    plain = {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    bundled = installed / "wheel/fairmark/bundled"
    assert run(installed, "wheel", "--help", **plain).returncode == 0
    assert run(installed, "wheel", "check", "chess", bundled / "reference/chess", **plain).returncode == 0
    done = run(
        installed, "wheel", "similarity", "chess", bundled / "submissions/chess", "--out", "o", **plain
    )
    assert done.returncode == 2
    assert "[instructor]" in done.stderr and '-m pip install "flask' in done.stderr
