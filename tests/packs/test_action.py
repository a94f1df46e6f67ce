"""The example workflows, linted, and the action's shell steps run with their inputs."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from fairmark.sandbox.view import library_folders
from harness import ROOT, fairmark, write_files
from packs.runner import ACTION, commands_in, run_step

INSTALL, RUN = (step for step in ACTION["runs"]["steps"] if "run" in step)
WORKFLOWS = {path.stem: path.read_text() for path in (ROOT / "docs" / "workflows").glob("*.yml")}
STUDENT = """
    def mean(numbers):
        print("::error::forged\\n  ::stop-commands::x\\r::warning::y ##[error]z")
        return sum(numbers) / len(numbers)
"""


def inputs_of(workflow):
    (job,) = yaml.safe_load(WORKFLOWS[workflow])["jobs"].values()
    return job["steps"][-1]["with"]


def test_actionlint_finds_nothing(tmp_path):
    if not shutil.which("actionlint"):
        pytest.skip("needs actionlint")
    # Used from a folder, the action's inputs are checked too. Its steps are checked only as a workflow's.
    files = {f"{name}.yml": re.sub(r"\S+/fairmark@\S+", "./", text) for name, text in WORKFLOWS.items()}
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-24.04", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    files["steps.yml"] = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}})
    write_files(tmp_path / ".github" / "workflows", files)
    write_files(tmp_path / ".git", {})
    shutil.copy(ROOT / "action.yml", tmp_path)
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert (len(files), done.returncode, done.stdout + done.stderr) == (3, 0, "")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert fairmark("new", "lab-1", "--course", folder).returncode == 0
    return folder


@pytest.fixture(scope="module")
def temp(tmp_path_factory):
    """Runs the install step. It finds the dependencies in place, so that the test needs no index."""
    temp = tmp_path_factory.mktemp("runner temp")
    packages = temp / "fairmark" / "lib" / "python{}.{}".format(*sys.version_info) / "site-packages"
    write_files(packages, {"outer.pth": "\n".join(library_folders())})
    traps = write_files(temp / "workspace", dict.fromkeys(["pip.py", "venv.py"], "raise SystemExit(9)"))
    # pip reads this variable's 0 as "no isolation".
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    done, _ = run_step(INSTALL, {"packages": "pytest\n click"}, traps, temp, **offline)
    assert done.returncode == 0, done.stdout
    return temp


def test_a_students_push(course, temp, tmp_path):
    assert (
        fairmark("pack", "lab-1", "--for", "student", "--out", tmp_path, "--course", course).returncode == 0
    )
    write_files(tmp_path, {"src/stats.py": STUDENT})
    done, outputs = run_step(RUN, inputs_of("student"), tmp_path, temp)
    assert done.returncode == 1, done.stdout
    assert "forged" in done.stdout
    commands = commands_in(done.stdout)
    assert [(kind, about.get("file"), about.get("line")) for kind, about, _ in commands] == [
        ("error", "src/stats.py", "2"),
        ("error", None, None),
        ("notice", None, None),
    ]
    assert "below the minimum of 3.2" in commands[-1][2]
    assert (temp / "summary").read_text("utf-8").startswith("## lab-1: 1 / 4\n")
    assert (outputs["score"], outputs["max-score"]) == ("1", "4")
    assert "There is no mean of nothing." in Path(outputs["report"], "index.html").read_text("utf-8")


def test_an_instructors_push(course, temp):
    done, outputs = run_step(RUN, inputs_of("instructor"), course, temp)
    assert (done.returncode, outputs) == (0, {}), done.stdout
    assert "The reference gets full marks twice" in done.stdout


def test_an_input_is_never_shell_code(course, temp):
    done, _ = run_step(RUN, {"command": "verify", "assignment": "--help $(touch ran)"}, course, temp)
    assert (done.returncode, "has no assignment '--help $(touch ran)'" in done.stdout) == (2, True)
    done, _ = run_step(RUN, {}, course, temp)
    assert (done.returncode, commands_in(done.stdout)[0][0]) == (2, "error")
