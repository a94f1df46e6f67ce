"""A machine that runs short gives nobody a zero, and a run that is ended leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

from fairmark.model.assignment import Limits
from fairmark.sandbox import shortages
from fairmark.sandbox.run_folder import run_folder
from fairmark.sandbox.scratch import Scratch
from harness import ROOT, fairmark, make_course, records, write_files
from machine import need_sandbox, processes_in

COURSE = {
    "graders/w/assignment.toml": 'title = "W"\n[limits]\nwall_seconds = 60',
    "graders/w/test_w.py": "import work\ndef test_it(): assert work.value() == 1",
    "reference/w/work.py": "def value(): return 1",
}
WAITS = "import time; open('waiting', 'w').close(); time.sleep(30)"


class Room:
    def __init__(self, home, deed):
        self.out, self.temporary = home / "out", write_files(home / "tmp", {})
        folder = write_files(home / "class", {"a/work.py": f"def value():\n    {deed}\n    return 1\n"})
        self.args = ["grade", "w", folder, "--course", make_course(home, COURSE), "--out", self.out]
        self.env = {"TMPDIR": str(self.temporary), "FAIRMARK_CACHE": str(home / "cache")}

    def start(self, *args, prefix=()):
        command = [*prefix, sys.executable, ROOT / "cli.py", *self.args, *args]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, env=os.environ | self.env, **pipes)

    def waiting(self):
        """The working folder of the student's process, once that waits."""
        found = (folder for folder, _, names in os.walk(self.temporary) if "waiting" in names)
        return next(found, None)


def eventually(condition):
    deadline = time.monotonic() + 25
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@pytest.mark.parametrize(
    ("deed", "cramp", "cause"),
    [
        ("open('big', 'wb').write(bytes(900_000))", "disk", "temporary disk"),
        ("files = [open(__file__) for _ in range(300)]", "-n 128", "ulimit -n"),
    ],
)
def test_a_shortage_is_named_and_never_cached(tmp_path, deed, cramp, cause):
    need_sandbox("bubblewrap")
    room = Room(tmp_path, deed)
    small = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--cap-add",
        "ALL",
        "--size",
        "400000",
        "--tmpfs",
        room.temporary,
    ]
    run = room.start(prefix=small if cramp == "disk" else ["sh", "-c", f'ulimit {cramp}; exec "$@"', "sh"])
    assert cause in " ".join(run.communicate()[0].split())
    assert (run.returncode, records(room.out)["a"]["state"]) == (3, "not_graded")
    assert fairmark(*room.args, env=room.env).returncode == 0
    assert records(room.out)["a"]["score"] == 1


def test_a_program_that_the_machine_kills_is_tried_again_and_then_not_graded(tmp_path):
    need_sandbox()
    room = Room(tmp_path, WAITS)
    run, folder = room.start(), None
    for _ in range(2):
        folder = eventually(lambda last=folder: room.waiting() != last and room.waiting())
        for pid in processes_in(folder):
            # The judge works in that folder too.
            with open(f"/proc/{pid}/cmdline") as command:
                if "judge.server" not in command.read():
                    os.kill(pid, signal.SIGKILL)
    assert "memory runs out" in " ".join(run.communicate()[0].split())
    assert records(room.out)["a"]["state"] == "not_graded"


def test_a_control_groups_refusal_is_a_shortage(tmp_path, monkeypatch):
    events = write_files(tmp_path, {"pids.events": "max 3\n"}) / "pids.events"
    reason = shortages._COUNTERS["pids.events", "max"]
    monkeypatch.setattr(shortages, "counters", lambda: [(events, "max", reason)])
    scratch = Scratch(None)
    watch = shortages.Shortages(scratch)
    before = watch.first(Limits())
    events.write_text("max 4\n")
    assert (before, watch.first(Limits())) == (None, reason)
    scratch.close()


@pytest.mark.parametrize(
    ("how", "flags"),
    [(signal.SIGTERM, []), (signal.SIGHUP, ["--no-sandbox"]), (signal.SIGKILL, ["--no-sandbox"])],
)
def test_a_run_that_is_ended_leaves_nothing(tmp_path, how, flags):
    need_sandbox()
    room = Room(tmp_path, "import subprocess; subprocess.Popen(['sleep', '30']); " + WAITS)
    run = room.start(*flags)
    eventually(room.waiting)
    run.send_signal(how)
    assert "Traceback" not in run.communicate()[0]
    assert run.returncode == (-how if how == signal.SIGKILL else 128 + how)
    eventually(lambda: not processes_in(room.temporary) and not os.listdir(room.temporary))


@pytest.mark.parametrize("strike", ["strike()", "type('Finalised', (), {'__del__': strike})()"])
def test_ctrl_c_during_the_imports_prints_no_traceback(tmp_path, strike):
    slow_import = f"""
        import signal, time
        def strike(*_): signal.raise_signal(signal.SIGINT)
        {strike}
        for _ in range(2000): time.sleep(0.01)
    """
    done = fairmark("list", env={"PYTHONPATH": str(write_files(tmp_path, {"click.py": slow_import}))})
    assert (done.returncode, done.stderr.split(".")[0]) == (130, "Interrupted")


def test_only_the_folders_of_dead_runs_are_swept(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with run_folder():
        [living] = tmp_path.iterdir()
        write_files(tmp_path, {"fairmark-run-dead/claimed": "", "fairmark-run-dead/work/a.py": ""})
        with monkeypatch.context() as second:
            second.setattr("tempfile.tempdir", str(tmp_path))
            with run_folder():
                pass
        assert list(tmp_path.iterdir()) == [living]
    assert list(tmp_path.iterdir()) == []
