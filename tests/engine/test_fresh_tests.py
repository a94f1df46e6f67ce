"""Whatever a check leaves in the instructor's own modules, the next check does not find."""

import pytest

from harness import checks, fairmark, grade_files, lost, make_course

# What a file sets up, and a line that changes it and passes only the first time.
STATES = {
    "list": ("SEEN = []", "SEEN.append(1); assert SEEN == [1]"),
    "nested": ("GRID = {'rows': [[0]]}", "GRID['rows'][0][0] += 1; assert GRID['rows'] == [[1]]"),
    "rebound": ("COUNT = 0", "global COUNT; COUNT += 1; assert COUNT == 1"),
    "class": ("class Log:\n    calls = 0", "Log.calls += 1; assert Log.calls == 1"),
    "instance": ("class Log: pass\nLOG = Log()", "assert not vars(LOG); LOG.used = True"),
    "default": ("def note(seen=[]):\n    seen.append(1)\n    return seen", "assert note() == [1]"),
    "generator": ("INPUTS = (n for n in (1, 2))", "assert next(INPUTS) == 1"),
    "stream": ("import io\nOUT = io.StringIO()", "OUT.write('a'); assert OUT.getvalue() == 'a'"),
    "mock": ("from unittest.mock import Mock\nSPY = Mock()", "SPY(); SPY.assert_called_once()"),
    "cached": (
        "import functools\n@functools.cache\ndef box(): return []",
        "box().append(1); assert box() == [1]",
    ),
    "helper": ("import notes", "notes.SEEN.append(1); assert notes.SEEN == [1]"),
    "helper_again": ("from notes import SEEN", "SEEN.append(1); assert SEEN == [1]"),
    "late_helper": ("", "import later; later.SEEN.append(1); assert later.SEEN == [1]"),
}
OTHERS = {
    "graders/w/notes.py": "SEEN = []",
    "graders/w/later.py": "SEEN = []",
    "graders/w/conftest.py": "import pytest\nSHARED = []\n@pytest.fixture\ndef shared(): return SHARED",
    "graders/w/test_shared.py": """
        import pytest, work
        @pytest.mark.parametrize("turn", [1, 2])
        def test_conftest(shared, turn):
            shared.append(work.one())
            assert shared == [1]
        @pytest.mark.parametrize("turn", [1, 2])
        @pytest.mark.parametrize("given", [[]])
        def test_parameter(given, turn):
            given.append(work.one())
            assert given == [1]
    """,
    "reference/w/work.py": "def one(): return 1\ndef two(): return 2",
}


def test_one_wrong_function_costs_only_its_checks(tmp_path):
    tests = {
        f"graders/w/test_{name}.py": f"import work\n{setting}\n"
        f"def test_two(): {use}; assert work.two() == 2\ndef test_one(): {use}; assert work.one() == 1\n"
        for name, (setting, use) in STATES.items()
    }
    course = make_course(tmp_path, tests | OTHERS)
    [record] = grade_files(course, "w", {"a": {"work.py": "def one(): return 1"}}, tmp_path).values()
    assert lost(record) == {f"test_{name}.py::test_two" for name in STATES}
    assert len(checks(record)) == 2 * len(STATES) + 4


@pytest.mark.parametrize(
    ("tests", "settings"),
    [
        ("def test_a(): assert work.one()\ndef test_a(): assert work.two()", ""),
        ("def test_a(): assert work.one()\ndef test_a(): assert work.two()", "tests_in_sandbox = true"),
        ("class TestW:\n def test_a(self): assert work.one()\n def test_a(self): assert work.two()", ""),
    ],
)
def test_two_tests_of_one_name_are_refused(tmp_path, tests, settings):
    files = {
        "graders/w/assignment.toml": f'title = "W"\n{settings}',
        "graders/w/test_w.py": f"import work\n{tests}",
        "reference/w/work.py": OTHERS["reference/w/work.py"],
    }
    done = fairmark("verify", "w", "--course", make_course(tmp_path, files))
    assert done.returncode != 0
    assert "test_w.py: test_a is defined at line" in done.stdout + done.stderr
