"""A beginner's program runs as it does on the student's own computer."""

import subprocess
import sys

import pytest

from fairmark.languages.python import requirements
from fairmark.model.assignment import Assignment
from fairmark.model.errors import FairmarkError
from harness import checks, grade_files, lost, make_course, write_files

ANSWER = "print(2 * int(line))\n"
PLAIN = "line = input()\n" + ANSWER
DEPTH = """
import sys
def down(depth):
    try:
        return down(depth + 1)
    except RecursionError:
        return depth
"""
DIALOGUE = """
    import fairmark

    def test_dialogue():
        program = fairmark.start()
        assert (program.opening, program.send("4"), program.exit_status) == ("", "8\\n", 0)
"""
RIGHT = {
    "site": "help, copyright, credits, license, quit\nimport os\nos.getlogin()\n" + PLAIN + "exit()",
    "open-0": "line = open(0).readline()\n" + ANSWER,
    "buffer": "import sys\nline = sys.stdin.buffer.readline()\n" + ANSWER,
    "os-read": "import os\nline = os.read(0, 99)\n" + ANSWER,
    "fileinput": "import fileinput\nline = next(fileinput.input())\n" + ANSWER,
    "getpass": "from getpass import getpass\nline = getpass('')\n" + ANSWER,
    "clears": "import os\nos.system('cls')\nos.system('clear')\n" + PLAIN,
    "pause": PLAIN + "input('\\nPress Enter to exit')",
    "printed-pause": PLAIN + "print('Press any key...')\ninput()",
    "pause-in-main": """
        def main():
            while True:
                print(2 * int(input()))
                _ = input("Hit return to finish")
                break
        if __name__ == "__main__":
            main()
    """,
    "raised-limit": "import functools, sys\nsys.setrecursionlimit(10**6)\n"
    "down = functools.cache(lambda n: n and down(n - 1))\ndown(40_000)\n" + PLAIN,
}
WRONG = {
    "asks-for-more": PLAIN + "more = int(input())",
    "pauses-midway": "line = input()\ninput('Press Enter to go on')\n" + ANSWER,
    "pauses-in-a-loop": "for _ in 'ab':\n    print(2 * int(input()))\n    input('Press Enter')",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ordinary")
    (folder / "depth.py").write_text(DEPTH + "print(down(1), sys.getrecursionlimit())")
    usual = subprocess.check_output([sys.executable, folder / "depth.py"], text=True).split()
    depth = f"{DEPTH}assert [down(1), sys.getrecursionlimit()] == [{', '.join(usual)}], down(1)\n{PLAIN}"
    files = {
        "reference/twice/main.py": PLAIN,
        "graders/twice/test_twice.py": DIALOGUE,
        "fixtures/twice/four.in": "4\n",
        "expected_output/twice/four.out": "8\n",
    }
    programs = {name: {"main.py": text} for name, text in {**RIGHT, **WRONG, "depth": depth}.items()}
    return grade_files(make_course(folder, files), "twice", programs, folder)


@pytest.mark.parametrize("name", [*RIGHT, "depth"])
def test_costs_nothing(graded, name):
    assert lost(graded[name]) == set(), [check["message"] for check in graded[name]["checks"]]


@pytest.mark.parametrize("name", WRONG)
def test_a_program_that_needs_more_input_fails(graded, name):
    assert graded[name]["score"] == 0
    assert "more input" in checks(graded[name])["golden::four"]["message"]


WORK = """
    import os, random, secrets, time, uuid
    import atlas, courier, table
    from atlas import maps

    def first_word():
        return os.read(atlas.TABLE, 6)

    assert courier.WORKER.is_alive()

    def roll():
        random.seed(time.time())
        rolls = [random.random(), random.Random().random(), random.Random().random()]
        random.seed()
        return [*rolls, random.random(), secrets.token_hex(), str(uuid.uuid4())]
"""
# It holds a file open, its submodule is slow to import, and its other module starts a thread.
LIBRARY = {
    "atlas/__init__.py": "import os\nTABLE = os.open(__file__, os.O_RDONLY)",
    "atlas/maps.py": "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass",
    "world_atlas-2.1.dist-info/METADATA": "Name: world-atlas\nVersion: 2.1\n"
    "Requires-Dist: gone; extra=='all'",
    "world_atlas-2.1.dist-info/RECORD": "atlas/__init__.py,,\natlas/maps.py,,\ncourier.py,,",
    "courier.py": "import threading, time\n"
    "WORKER = threading.Thread(target=time.sleep, args=[60], daemon=True)\nWORKER.start()",
}


def test_chance_libraries_and_compiling_decide_no_mark(tmp_path):
    tests = """
        import fairmark, pytest
        from work import first_word, roll

        @pytest.mark.parametrize("turn", range(2))
        def test_open_file(turn):
            assert first_word() == b"import"

        def test_chance():
            assert len(set(roll())) == 6
            assert fairmark.run().stdout == fairmark.run().stdout
    """
    work = {"work.py": WORK, "main.py": "import work\nprint(work.roll())", "table.py": ""}
    files = {
        "graders/w/assignment.toml": 'title = "W"\nrequires = ["World-Atlas>=2"]\n[limits]\nseconds = 0.2',
        "graders/w/test_w.py": tests,
        **{f"reference/w/{name}": text for name, text in work.items()},
    }
    work["table.py"] = f"PAIRS = {[(n, n) for n in range(45_000)]}"
    env = {"PYTHONPATH": str(write_files(tmp_path / "site-packages", LIBRARY))}
    assert lost(grade_files(make_course(tmp_path, files), "w", {"a": work}, tmp_path, env=env)["a"]) == set()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("world-atlas<2", "the installed world-atlas is version 2.1"),
        ("world-atlas[all]", "but gone is not installed"),
        ("no-such-package", "which is not installed"),
        ("world atlas", "key 'requires' takes lines such as"),
    ],
)
def test_a_requirement_that_is_not_met_is_named(tmp_path, monkeypatch, line, words):
    monkeypatch.syspath_prepend(write_files(tmp_path, LIBRARY))
    with pytest.raises(FairmarkError, match=words):
        requirements.versions(Assignment("w", tmp_path, "W", requires=(line,)))


def test_a_requirement_names_a_distribution_or_an_import(tmp_path):
    lines = ("PyYAML>=5  # settings", "pytest", "no-such-package; python_version < '3'")
    assert len(requirements.versions(Assignment("w", tmp_path, "W", requires=lines))) == 2
    assert {"yaml", "pytest"} <= requirements.import_names(lines)
