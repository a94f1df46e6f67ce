"""What this machine offers the tests, and what is running on it."""

import os
import sys
from functools import cache
from pathlib import Path

import pytest

from fairmark.sandbox import backends


@cache
def _problem(backend):
    return backends.problem_with(backend)


def need_sandbox(backend=None):
    problems = [_problem(name) for name in ([backend] if backend else backends.CONFINING)]
    if all(problems):
        pytest.skip(f"needs {backend or 'bubblewrap or Landlock'}: {problems[0]}")


def processes_in(folder):
    """The ids of the processes whose working folder is, or was, under `folder`."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(entry / "cwd").startswith(str(folder)):
                found.append(int(entry.name))
        except OSError:
            continue
    return found


def as_ordinary_user(*needed):
    """A command prefix that drops root. `needed` stays reachable, even inside root's home."""
    if os.getuid() != 0:
        return []
    need_sandbox("bubblewrap")
    paths = sorted({Path(path).resolve() for path in (*needed, sys.prefix, sys.base_prefix)})
    closed = sorted({p for path in paths for p in path.parents if not p.stat().st_mode & 1})
    words = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL"]
    words += [word for folder in closed for word in ("--tmpfs", str(folder))]
    for path in paths:
        if any(path.is_relative_to(folder) for folder in closed):
            words += ["--dir", str(path.parent), "--bind", str(path), str(path)]
    return [*words, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--inh-caps=-all", "--"]
