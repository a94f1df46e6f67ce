import json
import shutil
import signal
import subprocess
import sys
import zipfile
from functools import partial
from textwrap import dedent

import pytest

from fairmark.intake import single_handin
from fairmark.packs import engine
from harness import ROOT, checks, fairmark, grade_files, grade_folder, lost, make_course, records, write_files
from packs.secretive import COURSE, WRONG


def tree(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


HANDED_OUT = ("handout.md", "CHECKING.md", "words.txt")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("instructor"), COURSE)


@pytest.fixture(scope="module")
def pack(course, tmp_path_factory):
    earlier = {"graders/lab/pack.json": "{}", "graders/lab/test_since_hidden.py": "CANARY", "README": "ours"}
    out = write_files(tmp_path_factory.mktemp("pack"), earlier)
    done = fairmark("pack", "lab", "--for", "student", "--out", out, "--course", course, "--wheel", "-j", 1)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "used by hidden tests too: graders/lab/conftest.py, graders/lab/shared.py" in done.stdout
    return out


def test_a_pack_holds_no_secret(course, pack):
    assert sum(b"CANARY" in data for data in tree(course).values()) > 20
    files = tree(pack)
    with zipfile.ZipFile(pack / engine.WHEEL) as wheel:
        files |= {name: wheel.read(name) for name in wheel.namelist()}
    assert [name for name, data in files.items() if b"CANARY" in name.encode() + data] == ["handout.md"]
    assert [name for name in files if "bundled" in name] == ["fairmark/bundled/graders/README"]
    assert {name for name in tree(pack) if not name.endswith(".gitattributes")} == {
        "README",
        *HANDED_OUT,
        "graders/lab/handed-out.json",
        engine.WHEEL,
        "fixtures/lab/shown.files/given.txt",
        "expected_output/lab/shown.out",
        *(f"graders/lab/{name}" for name in ("assignment.toml", "pack.json", "provided/words.txt")),
        *(f"graders/lab/{name}.py" for name in ("conftest", "shared", "test_visible")),
        *(f"graders/lab/{name}" for name in ("drivers/show.py", "open/1.txt", "open/2.txt")),
    }


def test_the_archive_to_upload_gets_the_instructors_verdicts(course, pack, tmp_path):
    # The student works inside the pack, and zips all of it.
    work = write_files(shutil.copytree(pack, tmp_path / "work"), WRONG)
    archive = shutil.make_archive(tmp_path / "class" / "ana", "zip", work)
    assert set(single_handin(tmp_path / "class" / "ana.zip").load().files) == {"README", *HANDED_OUT, *WRONG}
    done = fairmark("check", "lab", archive, "--out", tmp_path / "own", "--min-score", "50%", cwd=work)
    own = records(tmp_path / "own")["ana"]
    marked = grade_folder(course, "lab", tmp_path / "class", tmp_path)["ana"]

    assert lost(own) == {"test_visible.py::test_half[3]", "test_visible.py::test_from_files"}
    portable = {
        key for key, check in checks(marked).items() if not check["hidden"] and "own-tests" not in key
    }
    assert checks(own) == {key: checks(marked)[key] for key in portable}
    assert own["fingerprint"] == marked["fingerprint"]
    header = json.loads((tmp_path / "own" / "results.json").read_bytes())
    assert header["uncounted_checks"] == len(marked["checks"]) - len(portable) == 7
    assert header["uncounted_points"] == pytest.approx(marked["max_score"] - own["max_score"])
    assert header["caveats"] == []
    # Half of what needs no person: the five points for style are not in it.
    assert "reaches the minimum of 4.79" in done.stdout
    assert done.returncode == 0


def test_a_stray_input_and_full_visible_marks_read_alike_in_both_modes(course, pack, tmp_path):
    right = dedent(COURSE["reference/lab/calc.py"])
    work = {"asks": right + "input('n: ')", "numbers-only": right.replace("x + x", "abs(x) * 2")}
    marked = grade_files(course, "lab", {name: {"calc.py": code} for name, code in work.items()}, tmp_path)
    printed = {}
    for name, code in work.items():
        folder = write_files(tmp_path / name, {"calc.py": code})
        printed[name] = fairmark("check", "lab", folder, "--course", pack, "--out", folder / "out").stdout
        own = checks(records(folder / "out")[name])
        assert own == {key: checks(marked[name])[key] for key in own}
    assert "calc.py, line 5" in printed["asks"]
    assert "test_CANARY.py::test_CANARY_secret[2]" in lost(marked["numbers-only"])
    assert "Checks passed: 6 of 6" in printed["numbers-only"]
    assert "Hidden checks are not counted here" in printed["numbers-only"]


def test_watch_checks_again_after_a_save(pack, tmp_path):
    work = write_files(tmp_path / "work", WRONG)
    command = [sys.executable, ROOT / "cli.py", "check", "lab", "--course", pack, "--watch", "-k", "half"]
    # A test run that was started in the background would pass on its deafness to Ctrl-C.
    hearing = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [*command, "--out", "report"], cwd=work, stdout=subprocess.PIPE, preexec_fn=hearing
    ) as watcher:

        def next_run():
            lines = []
            while b"Ctrl-C" not in (line := watcher.stdout.readline()):
                assert line, lines
                lines.append(line)
            return b"".join(lines).decode()

        try:
            assert "Checks passed: 1 of 2" in next_run()
            write_files(work, {"lab/calc.py": "def half(x): return x // 2"})
            assert "Checks passed: 2 of 2" in next_run()
        finally:
            watcher.send_signal(signal.SIGINT)
        assert watcher.stdout.read() == b""
    assert watcher.returncode == 0


def test_only_an_earlier_pack_is_replaced(course, pack, tmp_path):
    before = tree(course)
    for options, complaint in [
        (["--course", course, "--out", course], "is not part of a student pack"),
        (["--course", course, "--out", course / "graders" / "lab" / "out"], "inside the course's graders"),
        (["--course", pack, "--out", tmp_path], "is a student pack"),
    ]:
        done = fairmark("pack", "lab", "--for", "student", *options)
        assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr
    assert tree(course) == before
