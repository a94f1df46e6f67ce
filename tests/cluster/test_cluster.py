"""`grade --scheduler`: the marks of a local run, or no mark at all."""

import shutil
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from cluster.waiting import wait_for
from fairmark.course.loading import load_assignment
from fairmark.course.planted_bugs import load_planted_bugs
from fairmark.grading.cluster_worker import copy_for_workers
from fairmark.languages.java.jars import declared
from fairmark.model.files import write_tree
from harness import ROOT, fairmark, lost, make_course, records, write_files
from machine import need_sandbox

# Each run of the first test notes which copy of the course it is in. For one student it waits at a gate.
TESTS = """
import pathlib, time
import main

def test_doubles():
    with open("{folder}/visits", "a") as visits:
        print(main.NAME, __file__, file=visits)
    for _ in range(1200):
        if main.NAME == "held" and pathlib.Path("{folder}/gate").exists():
            time.sleep(0.05)
    assert main.double(2) == 4

def test_cannot_read_the_tests():
    assert not main.can_read(__file__)
"""
PROGRAM = """
NAME = "{name}"
def double(n):
    return n * {factor}
def can_read(path):
    try:
        return NAME != "reference" and bool(open(path).read())
    except OSError:
        return False
if __name__ == "__main__":
    print(double(int(input())))
"""
STUDENTS = {"ana": 2, "ben": 3, "cai": "", "held": 2, "ivy": 2, "jon": 4}
IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}


class Lab:
    def __init__(self, folder):
        self.folder = folder
        self.gate = folder / "gate"
        files = {
            "graders/lab/assignment.toml": 'title = "Lab"\n[policy]\nroster = "roster.csv"',
            "graders/lab/roster.csv": "\n".join(["id", *STUDENTS]),
            "graders/lab/test_lab.py": TESTS.format(folder=folder),
            "reference/lab/main.py": PROGRAM.format(name="reference", factor=2),
            "fixtures/lab/five.in": "5\n",
            "expected_output/lab/five.out": "10\n",
        }
        self.course = make_course(folder, files)
        programs = {f"{name}/main.py": PROGRAM.format(name=name, factor=n) for name, n in STUDENTS.items()}
        write_files(folder / "class", programs)

    def grade(self, out, *words, env=None):
        (self.folder / "visits").write_text("")
        call = ["grade", "lab", self.folder / "class", "--course", self.course, "--out", self.folder / out]
        return fairmark(*call, *words, env={"FAIRMARK_CACHE": str(self.folder / "cache"), **(env or {})})

    def copies(self, student=None):
        """The paths of the test file, in the order of use."""
        visits = self.folder / "visits"
        lines = [line.split(" ", 1) for line in visits.read_text().splitlines()] if visits.exists() else []
        return [path for name, path in lines if student in (None, name)]


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


def test_workers_die_and_join_and_the_results_are_a_local_runs(cluster, lab):
    need_sandbox()
    assert lab.grade("local", "--no-cache", "--jobs", "1").returncode == 0
    cluster.add_workers(one={}, two={})
    lab.gate.touch()
    (lab.folder / "visits").unlink()
    with ThreadPoolExecutor() as background:
        running = background.submit(lab.grade, "far", "--scheduler", cluster.address, env=cluster.env)
        # Dask hands the held job to the second worker; when that dies too, it waits for a new one.
        for attempt in range(2):
            copy = wait_for(lambda n=attempt: running.done() or lab.copies("held")[n:])
            assert not running.done(), running.result()
            assert not list(cluster.folder.rglob("roster.csv"))
            cluster.kill(next(name for name in cluster.workers if f"/{name}/site-packages/" in copy[0]))
        lab.gate.unlink()
        cluster.add_workers(late={})
        done = running.result()
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert (lab.folder / "far/results.json").read_text() == (lab.folder / "local/results.json").read_text()
    assert {name: len(lost(record)) for name, record in records(lab.folder / "far").items()} == {
        "ana": 0, "ben": 2, "cai": 2, "held": 0, "ivy": 0, "jon": 2
    }  # fmt: skip
    assert len(set(lab.copies())) == 3
    assert all(path.startswith(str(cluster.folder)) for path in lab.copies())
    assert not list((cluster.folder / "late").rglob("test_lab.py"))

    # The workers' sandbox is the one that counts, for the cache too.
    env = {**cluster.env, "FAIRMARK_SANDBOX": "none"}
    assert "6 unchanged" in lab.grade("far", "--scheduler", cluster.address, env=env).stdout


def test_unfit_workers_and_a_dying_scheduler_give_no_zero(cluster, lab, tmp_path):
    older = shutil.copytree(ROOT / "src/fairmark", tmp_path / "older/fairmark")
    with (older / "__init__.py").open("a") as source:
        source.write('__version__ = "0.0.1"\n')
    cluster.add_workers(bare={"FAIRMARK_SANDBOX": "none"}, old={"PYTHONPATH": str(older.parent)})
    done = lab.grade("out", "--scheduler", cluster.address, env=cluster.env)
    assert done.returncode == 3
    assert "No sandbox works on it" in done.stderr
    assert "It has fairmark 0.0.1" in done.stderr
    assert not (lab.folder / "out").exists()

    lab.gate.touch()
    with ThreadPoolExecutor() as background:
        words = ["--scheduler", cluster.address, "--no-sandbox", "--jobs", "1"]
        running = background.submit(lab.grade, "out", *words, env=cluster.env | IMPATIENT)
        wait_for(lambda: running.done() or lab.copies("held"))
        cluster.scheduler.kill()
        done = running.result()
    assert (done.returncode, done.stderr) == (3, ""), done.stdout
    assert "is left out. It has fairmark 0.0.1" in done.stdout
    scores = {name: record["score"] for name, record in records(lab.folder / "out").items()}
    # Without a sandbox, each loses the check that the tests cannot be read.
    assert scores == {"ana": 2, "ben": 0, "cai": 0, "held": None, "ivy": None, "jon": None}


@pytest.mark.parametrize("scheme", ["tcp", "http"])
def test_an_unreachable_scheduler_is_an_error(lab, scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        done = lab.grade("out", "--scheduler", address, env=IMPATIENT)
    assert done.returncode == 3
    assert done.stderr.startswith(f"error: --scheduler {address}: no Dask scheduler could be reached")
    assert "Traceback" not in done.stderr
    assert not (lab.folder / "out").exists()


def test_without_the_extra_the_error_names_it(lab, tmp_path):
    shadow = write_files(
        tmp_path / "shadow", {"dask.py": "raise ModuleNotFoundError('No module named dask')"}
    )
    done = lab.grade("out", "--scheduler", "unused", env={"PYTHONPATH": str(shadow)})
    assert done.returncode == 3
    assert "fairmark[cluster]" in done.stderr


def test_a_jar_and_a_solution_elsewhere_in_the_course_go_with_it(lab, tmp_path):
    (lab.course / "lib").mkdir()
    with zipfile.ZipFile(lab.course / "lib/tools.jar", "w") as jar:
        jar.writestr("Tool.class", "made up")
    faults = """
        correct.java = "solutions/java"
        [faults.triples]
        python = { file = "main.py", old = "* 2", new = "* 3" }
        java = { file = "Main.java", old = "* 2", new = "* 3" }
    """
    write_files(lab.course, {"graders/lab/faulty/faults.toml": faults, "solutions/java/Main.java": "n * 2"})
    assignment = load_assignment(lab.course, "lab")
    assignment = replace(assignment, classpath=("lib/*.jar",), languages=("python", "java"))
    sent = copy_for_workers(assignment, no_sandbox=False)
    write_tree(tmp_path / "copy", sent.files)
    copied = replace(sent.assignment, course=tmp_path / "copy")
    assert load_planted_bugs(copied).correct("java") == {"Main.java": b"n * 2"}
    (found,) = declared(copied)
    assert found.is_relative_to(tmp_path / "copy")
    assert found.read_bytes() == (lab.course / "lib/tools.jar").read_bytes()
