"""A student needs nothing but the pack."""

import subprocess
import sys

from harness import fairmark, make_course, write_files

SOLUTION = "def first():\n    return open('words.txt').read().split()[0]\n"
COURSE = {
    "graders/words/assignment.toml": 'title = "Words"\nprovided = ["words.txt"]',
    "graders/words/handout.md": "Write first().",
    "graders/words/starter/words.py": "def first():\n    pass\n",
    "graders/words/starter/notes.txt": "Old notes.",
    "graders/words/test_words.py": "from words import first\ndef test_first(): assert first() == 'fig'",
    "reference/words/words.py": SOLUTION,
    "reference/words/words.txt": "fig lime",
}


def test_the_pack_is_the_handout(tmp_path):
    course, pack = make_course(tmp_path, COURSE), tmp_path / "pack"

    def packed():
        done = fairmark("pack", "words", "--for", "student", "--out", pack, "--course", course)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    packed()
    assert (pack / "handout.md").read_text() == "Write first()."
    assert "fairmark check" in (pack / "CHECKING.md").read_text()
    assert fairmark("check", cwd=pack).returncode == 1
    write_files(pack, {"words.py": SOLUTION})
    subprocess.run([sys.executable, "-B", "-c", "import words; words.first()"], cwd=pack, check=True)
    assert fairmark("check", cwd=pack).returncode == 0

    (course / "graders/words/starter/notes.txt").unlink()
    write_files(course, {"graders/words/handout.md": "Write first() well."})
    assert "differ from the last pack's: words.py" in packed()
    assert (pack / "words.py").read_text() == SOLUTION
    assert (pack / "handout.md").read_text() == "Write first() well."
    assert not (pack / "notes.txt").exists()
