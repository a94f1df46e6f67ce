"""The parts of GitHub's runner that the tests need, from its documentation."""

import os
import re
import subprocess
import sys

import yaml

from harness import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
_ESCAPES = {"%0A": "\n", "%0D": "\r", "%25": "%", "%3A": ":", "%2C": ","}


def _unescaped(text, codes="0A|0D|25"):
    return re.sub(f"%({codes})", lambda found: _ESCAPES[found[0]], text)


def commands_in(output):
    """Each command as its kind, properties and message. `splitlines` ends more lines than the runner does."""
    commands = []
    for line in output.splitlines():
        assert "##[" not in line
        if line.lstrip().startswith("::"):
            head, _, message = line.lstrip()[2:].partition("::")
            kind, _, listed = head.partition(" ")
            pairs = [pair.split("=", 1) for pair in listed.split(",") if pair]
            properties = {key: _unescaped(value, "0A|0D|25|3A|2C") for key, value in pairs}
            commands.append((kind, properties, _unescaped(message)))
    return commands


def run_step(step, inputs, workspace, temp, **env):
    """Returns the finished process and the step's outputs."""
    values = {
        f"inputs.{name}": inputs.get(name, about["default"]) for name, about in ACTION["inputs"].items()
    }
    values["steps.python.outputs.python-path"] = sys.executable
    own = {name: values[re.fullmatch(r"\$\{\{ (\S+) }}", value)[1]] for name, value in step["env"].items()}
    for name in ("output", "summary"):
        (temp / name).write_text("")
    env |= {"GITHUB_ACTION_PATH": ROOT, "GITHUB_WORKSPACE": workspace, "RUNNER_TEMP": temp}
    env |= {"GITHUB_OUTPUT": temp / "output", "GITHUB_STEP_SUMMARY": temp / "summary"}
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=workspace,
        env={**os.environ, **env, **own},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return done, dict(line.split("=", 1) for line in (temp / "output").read_text().splitlines())
