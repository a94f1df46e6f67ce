"""What a beginner's program takes for granted works in a sandbox, or else costs no mark."""

import os
import shutil
import subprocess
import sys

import pytest

from fairmark.model.assignment import Limits
from fairmark.sandbox.backends import CONFINING, Backend
from fairmark.sandbox.base import Launch
from harness import ROOT, checks, grade_files, lost, make_course, records, write_files
from machine import as_ordinary_user, need_sandbox

COURSE = {
    "graders/c/assignment.toml": 'title = "C"\n[limits]\ndisk_mb = 1\nseconds = 10',
    "graders/c/test_c.py": """
        import pytest, calc

        @pytest.mark.parametrize("turn", [1, 2])
        def test_answer(turn, capfd):
            assert calc.answer() == 42
            assert capfd.readouterr() == ("", "")
    """,
    "reference/c/calc.py": "def answer(): return 42",
}
SCRIPT = b"#!/usr/bin/env python3\r\nimport click\r\nprint(42)\r\n"
EVERYWHERE = {
    "name": "assert getpass.getuser() == subprocess.getoutput('whoami') == 'student'",
    "home": "path = Path.home() / '.notes'; assert not path.exists(); path.write_text('x')",
    "screen": "assert not subprocess.call('clear && cls && pause && cmd /c cls', shell=True)",
    "script": "assert subprocess.getoutput('./tool.py') == '42'",
}
WITH_NAMESPACES = {
    "passwd": "import pwd; assert pwd.getpwuid(os.getuid()).pw_dir == os.environ['HOME']",
    "tmp": "path = Path('/tmp/notes-of-a-student'); assert not path.exists(); path.write_text('x')",
    "wipes-tmp": "os.chdir('/tmp'); os.makedirs('a/b'); os.chmod('a', 0); os.chmod('.', 0o500)",
    "locks": "import multiprocessing; multiprocessing.Lock()",
}
FILLS = "Path('/tmp/big-of-a-student').write_bytes(bytes(1_500_000))"


def handin(deed):
    source = (
        f"import getpass, os, subprocess\nfrom pathlib import Path\ndef answer():\n    {deed}\n    return 42"
    )
    return {"calc.py": source, "tool.py": SCRIPT}


def grade_as(prefix, home, deeds, **env):
    course = make_course(home, COURSE)
    for name, deed in deeds.items():
        write_files(home / "class" / name, handin(deed))
    command = [
        sys.executable,
        ROOT / "cli.py",
        "grade",
        "c",
        home / "class",
        "--course",
        course,
        "--no-cache",
    ]
    env = os.environ | {"FAIRMARK_CACHE": str(home / "cache")} | env
    done = subprocess.run([*prefix, *command, "--out", home / "out"], env=env, capture_output=True, cwd=home)
    assert done.returncode in (0, 3), done.stderr
    return records(home / "out")


@pytest.mark.parametrize("as_user", [False, True])
def test_under_bubblewrap_all_of_it_works(tmp_path, as_user):
    need_sandbox("bubblewrap")
    tmp_path.chmod(0o777)
    prefix = as_ordinary_user(ROOT, tmp_path) if as_user else []
    deeds = EVERYWHERE | WITH_NAMESPACES | {"fills": FILLS}
    graded = grade_as(prefix, tmp_path, deeds, FAIRMARK_SANDBOX="bubblewrap")
    assert {check["status"] for check in graded.pop("fills")["checks"]} == {"output_limit"}
    assert {name: record["checks"] for name, record in graded.items() if lost(record)} == {}
    assert not os.path.exists("/tmp/notes-of-a-student")


def test_what_landlock_lacks_is_not_graded(tmp_path):
    need_sandbox("landlock")
    lacking = {name: WITH_NAMESPACES[name] for name in ("tmp", "locks", "passwd")}
    lacking["catches"] = "try: open('/tmp/notes-of-a-student', 'w')\n    except OSError: return None"
    students = {name: handin(deed) for name, deed in (EVERYWHERE | lacking | {"wrong": "return 0"}).items()}
    course = make_course(tmp_path, COURSE)
    graded = grade_files(course, "c", students, tmp_path, env={"FAIRMARK_SANDBOX": "landlock"}, status=3)
    scores = dict.fromkeys(EVERYWHERE, 2) | dict.fromkeys(lacking) | {"wrong": 0}
    assert {name: record["score"] for name, record in graded.items()} == scores
    assert "/tmp" in next(iter(checks(graded["catches"]).values()))["message"]


def test_condas_python_in_roots_home_under_dockers_capabilities(tmp_path):
    need_sandbox("landlock")
    if not shutil.which("setpriv"):
        pytest.skip("needs setpriv")
    site = write_files(
        tmp_path / "home/site-packages", {"sitecustomize.py": "import os; del os.memfd_create"}
    )
    site.parent.chmod(0o700)
    docker = ["setpriv", "--bounding-set=-sys_admin,-dac_read_search"] if os.getuid() == 0 else []
    deeds = {
        "right": EVERYWHERE["script"],
        "reads": f"open({str(tmp_path / 'course/reference/c/calc.py')!r})",
        "writes": f"open({str(site / 'sitecustomize.py')!r}, 'a')",
    }
    graded = grade_as(docker, tmp_path, deeds, PYTHONPATH=str(site), FAIRMARK_SANDBOX="landlock")
    assert {name: record["score"] for name, record in graded.items()} == {"right": 2, "reads": 0, "writes": 0}


@pytest.mark.parametrize("backend", CONFINING)
def test_a_program_reads_its_own_status_but_not_its_own_memory(backend):
    need_sandbox(backend)
    need_sandbox("landlock")
    script = 'for f in status mem task/$$/mem; do true </proc/self/$f && printf "$f " >&0; done; echo end >&0'
    with Backend(backend).open() as sandbox:
        process, said = sandbox.start(Launch(Limits(), ("/bin/sh", "-c", script))), b""
        while piece := process.read(20):
            said += piece
        process.close()
    assert said == b"status end\n"
