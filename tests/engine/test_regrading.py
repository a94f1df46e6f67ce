"""A second run grades only what changed, says whose marks moved, and survives being killed."""

import os
import signal
import subprocess
import sys
import time

import pytest

from harness import ROOT, fairmark, make_course, records, write_files
from machine import need_sandbox, processes_in

# The test notes each submission that it is run on, so the cache is watched from outside.
TESTS = """
    import work

    def test_value():
        with open({log!r}, "a") as log:
            log.write(work.NAME + " ")
        assert work.value() == 1

    def test_other():
        assert work.value() > 0
"""


def work(name, value=1, before="pass"):
    return {f"{name}/work.py": f"NAME = {name!r}\ndef value():\n    {before}\n    return {value}\n"}


class Classroom:
    def __init__(self, home):
        self.log, self.out, self.temporary = home / "log", home / "out", write_files(home / "tmp", {})
        files = {
            "graders/w/test_w.py": TESTS.format(log=str(self.log)),
            "reference/w/work.py": "NAME = ''\ndef value(): return 1",
        }
        self.course = make_course(home, files)
        self.folder = write_files(home / "class", work("a") | work("b", 2) | work("c"))
        self.env = {"FAIRMARK_CACHE": str(home / "cache"), "TMPDIR": str(self.temporary)}
        self.command = ["grade", "w", self.folder, "--course", self.course, "--out", self.out]
        # The search for causes runs a failed submission again.
        self.command.append("--no-explain")
        self.configure("")

    def configure(self, toml):
        (self.course / "graders/w/assignment.toml").write_text(f'title = "W"\n{toml}')

    def grade(self, *args):
        """Who was run, and what was printed."""
        self.log.write_text("")
        done = fairmark(*self.command, *args, env=self.env)
        assert done.returncode == 0, done.stdout + done.stderr
        return sorted(self.log.read_text().split()), done.stdout

    def scores(self):
        return {name: record["score"] for name, record in records(self.out).items()}


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    assert room.grade()[0] == ["a", "b", "c"]
    return room


def test_only_what_changed_is_run(room):
    first = (room.out / "results.json").read_bytes()
    assert room.grade()[0] == []
    assert (room.out / "results.json").read_bytes() == first
    write_files(room.folder, work("b"))
    ran, printed = room.grade()
    assert ran == ["b"]
    assert "b: 1/2 -> 2/2 (the submission changed: test_w.py::test_value)" in printed
    assert room.grade("--no-cache")[0] == ["a", "b", "c"]


def test_points_and_voiding_run_no_student_code(room):
    room.configure('[checks."*test_value"]\npoints = 3')
    ran, printed = room.grade()
    assert (ran, room.scores()) == ([], {"a": 4, "b": 1, "c": 4})
    assert "a: 2/2 -> 4/4 (the checks or their points changed: test_w.py::test_value)" in printed
    room.configure('[checks."*test_other"]\nvoid = "Unfair."')
    assert (room.grade()[0], room.scores()) == ([], {"a": 1, "b": 0, "c": 1})


def test_a_changed_test_or_limit_runs_everyone(room):
    room.configure("[limits]\nseconds = 3")
    assert room.grade()[0] == ["a", "b", "c"]
    file = room.course / "graders/w/test_w.py"
    file.write_text(file.read_text().replace("== 1", ">= 1"))
    assert (room.grade()[0], room.scores()) == (["a", "b", "c"], {"a": 2, "b": 2, "c": 2})


def test_only_keeps_the_rest(room):
    write_files(room.folder, work("b") | work("c", 0))
    assert (room.grade("--only", "b")[0], room.scores()) == (["b"], {"a": 2, "b": 2, "c": 2})
    assert sorted(os.listdir(room.out / "students")) == ["a.html", "b.html", "c.html"]


def test_only_holds_the_marks_that_are_out_of_date(room):
    def states():
        return {name: record["state"] for name, record in records(room.out).items()}

    room.grade("--only", "a")
    assert set(states().values()) == {"graded"}
    room.configure('[checks."*test_value"]\nvoid = "Unfair."')
    assert "? b, c: The work, the checks or the marks sheet changed" in room.grade("--only", "a")[1]
    assert states() == {"a": "graded", "b": "provisional", "c": "provisional"}
    room.configure("")
    write_files(room.folder, work("c", 0))
    room.grade("--only", "a")
    assert states() == {"a": "graded", "b": "graded", "c": "provisional"}


@pytest.mark.parametrize(("first", "second"), [(("-k", "other"), ()), ((), ("-k", "other"))])
def test_only_never_mixes_some_checks_with_all(room, first, second):
    room.grade(*first)
    before = room.scores()
    done = fairmark(*room.command, "--only", "a", *second, env=room.env)
    assert (done.returncode, room.scores()) == (2, before)
    assert "Leave out --only" in done.stderr


def test_only_takes_an_email_address(room, tmp_path):
    write_files(tmp_path, {"roster.csv": "id,email\na,a@example.edu\nb,b@example.edu\nc,c@example.edu\n"})
    assert room.grade("--roster", tmp_path / "roster.csv", "--only", "b@example.edu", "--no-cache")[0] == [
        "b"
    ]


def test_a_damaged_cache_costs_only_time(room, tmp_path):
    for entry in (tmp_path / "cache/results").iterdir():
        entry.write_bytes(entry.read_bytes()[:20])
    assert (room.grade()[0], room.scores()) == (["a", "b", "c"], {"a": 2, "b": 1, "c": 2})


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_whole_files_and_resumes(room, how):
    need_sandbox()
    before = (room.out / "results.json").read_bytes()
    room.configure('[checks."*"]\nwall_seconds = 300')
    write_files(room.folder, work("c", before="import time; time.sleep(200)"))
    room.log.write_text("")
    command = [sys.executable, ROOT / "cli.py", *room.command, "--jobs", "1"]
    with subprocess.Popen(
        command, env=os.environ | room.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as run:
        wait_for(lambda: "c" in room.log.read_text())
        run.send_signal(how)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode == (130 if how == signal.SIGINT else -how)
    wait_for(lambda: not processes_in(room.temporary) and not list(room.temporary.glob("fairmark*")))
    assert (room.out / "results.json").read_bytes() == before
    write_files(room.folder, work("c", 0))
    assert (room.grade()[0], room.scores()) == (["c"], {"a": 2, "b": 1, "c": 0})
    assert not list(room.out.rglob("*.part"))


def test_a_full_disk_leaves_no_half_written_file(room):
    need_sandbox("bubblewrap")
    # The small disk exists only inside this command, so the last line of each file is printed from there.
    script = '"$@"; echo "status $?"; for f in $(find "$0" -type f); do tail -n 1 "$f"; echo; done'
    small = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL", "--size", "65536", "--tmpfs", room.out]
    command = [*small, "sh", "-c", script, room.out, sys.executable, ROOT / "cli.py", *room.command]
    done = subprocess.run(command, env=os.environ | room.env, capture_output=True, text=True)
    assert "No space left on device" in done.stderr
    endings = list(filter(None, done.stdout.split("status 3\n")[1].splitlines()))
    assert endings == []
    assert room.grade()[0] == []
