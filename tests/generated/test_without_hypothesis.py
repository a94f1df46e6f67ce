"""A plain install replays generated cases, and says what it needs to draw them."""

from harness import ROOT, fairmark, write_files


def test_verify_gives_the_line_to_type(tmp_path):
    absent = write_files(tmp_path, {"sitecustomize.py": "import sys\nsys.modules['hypothesis'] = None"})
    done = fairmark("verify", "battleship-p2", "--course", ROOT, env={"PYTHONPATH": str(absent)})
    assert (done.returncode, '-m pip install "hypothesis' in done.stderr) == (2, True), done.stderr
