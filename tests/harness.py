"""Drives the real command line, as a user would."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parent.parent


def fairmark(*args, env=None, cwd=None, stdin=""):
    return subprocess.run(
        [sys.executable, str(ROOT / "cli.py"), *map(str, args)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        cwd=cwd,
    )


def write_files(folder, files):
    """Text is dedented; bytes are written as they are."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return folder


def read_files(folder):
    paths = [
        path for path in sorted(Path(folder).rglob("*")) if path.is_file() and "__pycache__" not in path.parts
    ]
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def make_course(tmp_path, files):
    return write_files(tmp_path / "course", files)


def records(out):
    return {record["id"]: record for record in json.loads((out / "results.json").read_bytes())["submissions"]}


def grade_folder(course, name, folder, tmp_path, only=None, args=(), env=None, status=0, explain=False):
    """Returns each submission's record by id. The first call's reports are in tmp_path/out."""
    out = tmp_path / "out"
    if out.exists():
        out = Path(tempfile.mkdtemp(prefix="out-", dir=tmp_path))
    chosen = ["-k", only] if only else []
    chosen += [] if explain else ["--no-explain"]
    done = fairmark("grade", name, folder, "--course", course, "--out", out, *chosen, *args, env=env)
    assert done.returncode == status, done.stdout + done.stderr
    return records(out)


def grade_files(course, name, submissions, tmp_path, **options):
    folder = Path(tempfile.mkdtemp(prefix="class-", dir=tmp_path))
    for student, files in submissions.items():
        write_files(folder / student, files)
    return grade_folder(course, name, folder, tmp_path, **options)


def lost(record):
    """The ids of the checks that did not pass. Pending ones are not lost."""
    return {check["id"] for check in record["checks"] if check["status"] not in ("passed", "pending")}


def checks(record):
    return {check["id"]: check for check in record["checks"]}
