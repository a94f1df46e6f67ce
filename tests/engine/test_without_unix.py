"""What Windows and macOS get, tried here with the Unix calls switched off in every process of ours."""

import json

import pytest

from harness import checks, fairmark, lost, make_course, records, write_files

SWITCH_OFF = """
    import os, select, signal, subprocess, sys

    for module, names in [
        (os, "fork forkpty killpg memfd_create getuid sched_getaffinity getloadavg"),
        (signal, "SIGALRM alarm setitimer"),
        (select, "select poll epoll"),
    ]:
        for name in names.split():
            delattr(module, name)
    sys.modules["resource"] = sys.modules["fcntl"] = None
    start = subprocess.Popen.__init__

    def without_pass_fds(self, *args, **named):
        assert not named.get("pass_fds") and not named.get("preexec_fn")
        start(self, *args, **named)

    subprocess.Popen.__init__ = without_pass_fds
"""
COURSE = {
    "graders/r/assignment.toml": 'title = "Rook ♜"\n[limits]\nwall_seconds = 1\noutput_kb = 64',
    "graders/r/test_r.py": """
        import fairmark, rook

        def test_glyph(): assert rook.glyph() == "♜"
        def test_loop(): assert rook.loop()
        def test_flood(): assert rook.flood()
        def test_talk(): assert fairmark.start().send("a1") == "♜ a1\\n"
    """,
    "reference/r/rook.py": "glyph = loop = flood = lambda: '♜'",
    "reference/r/main.py": "print('♜', input())",
    # As git leaves them on Windows.
    "fixtures/r/one.in": b"h8\r\n",
    "expected_output/r/one.out": "♜ h8\r\n".encode(),
}
WRONG = """
    import time
    def glyph(): return "♞"
    def loop():
        end = time.time() + 30
        while time.time() < end: pass
    def flood():
        for _ in range(1_000_000): print("x" * 20)
"""


@pytest.fixture
def env(tmp_path):
    folder = write_files(tmp_path / "site", {"sitecustomize.py": SWITCH_OFF})
    return {"PYTHONPATH": str(folder), "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}


def test_check(tmp_path, env):
    course = make_course(tmp_path, COURSE)
    work = write_files(tmp_path / "work", {"rook.py": WRONG, "main.py": COURSE["reference/r/main.py"]})
    done = fairmark("check", "r", work, "--course", course, "--out", tmp_path / "out", env=env)
    assert (done.returncode, done.stderr) == (1, "")
    assert "without a sandbox" in done.stdout
    record = records(tmp_path / "out")["work"]
    assert {name.partition("::")[2]: checks(record)[name]["status"] for name in lost(record)} == {
        "test_glyph": "failed",
        "test_loop": "timeout",
        "test_flood": "output_limit",
    }


def test_grade_asks_before_it_runs_without_a_sandbox(tmp_path, env):
    course = make_course(tmp_path, COURSE)
    for name in "ab":
        write_files(
            tmp_path / "class" / name, {p: COURSE[f"reference/r/{p}"] for p in ("rook.py", "main.py")}
        )
    command = ["grade", "r", tmp_path / "class", "--course", course, "--out", tmp_path / "out", "--jobs", "1"]
    refused = fairmark(*command, env=env)
    assert (refused.returncode, "--no-sandbox" in refused.stderr) == (2, True)
    assert fairmark(*command, "--no-sandbox", env=env).returncode == 0
    assert json.loads((tmp_path / "out/results.json").read_bytes())["sandbox"] == "none"
    assert [record["score"] for record in records(tmp_path / "out").values()] == [5, 5]
