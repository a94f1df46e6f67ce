"""A course with a secret in every place that can hold one. Each secret has the word CANARY in it."""

COURSE = {
    "graders/lab/assignment.toml": """
        # CANARY in a comment
        Title = "Lab"
        provided = ["words.txt"]
        profiles = ["fair", "pinned"]
        stages = [{ name = "first" }, { name = "second" }]

        [groups.basics]
        weight = 12
        checks = ["test_visible.py", "test_CANARY.py::test_CANARY_secret"]

        [cases."*"]
        float_tolerance = 0.01
        ignore-trailing-space = true

        [cases.shown]
        driver = "show"
        args = ["2"]

        [cases.CANARY-case]
        hidden = true
        driver = "CANARY_driver"
        args = ["CANARY argument"]
        hint = "CANARY hint"

        [cases."shown.CANARY"]
        profile = "pinned"

        [checks."marked/test_by_table.py"]
        hidden = true
        title = "CANARY title"

        [manual.style]
        points = 5

        [manual.CANARY-interview]
        hidden = true

        [pack]
        include = ["*.toml", "faulty"]

        [policy]
        roster = "class.csv"
        deadline = 2099-01-01
        timezone = "UTC"
        extensions = { CANARY-student = "2 days" }
    """,
    "graders/lab/class.csv": "id\nCANARY-student\n",
    "graders/lab/conftest.py": """
        import pytest

        @pytest.fixture
        def two(): return 2
    """,
    "graders/lab/shared.py": """
        from pathlib import Path

        def numbers(folder):
            return [int(p.read_text().split()[0]) for p in sorted(Path(__file__).parent.glob(f"{folder}/*"))]
    """,
    "graders/lab/test_visible.py": """
        import calc, pytest
        from shared import numbers

        def test_double(two): assert calc.double(two) == 4

        @pytest.mark.parametrize("n", [1, 3])
        def test_half(n): assert calc.half(2 * n) == n

        def test_from_files():
            for n in numbers("open"):
                assert calc.double(n) == n + n

        def test_word(): assert calc.word() == "rook"
    """,
    "graders/lab/open/1.txt": "1",
    "graders/lab/open/2.txt": "100",
    "graders/lab/test_CANARY.py": """
        import calc, pytest
        from only_hidden import CANARY_VALUES
        from shared import numbers

        pytestmark = pytest.mark.hidden

        @pytest.mark.hint("Try a negative number.")
        @pytest.mark.parametrize("n", CANARY_VALUES)
        def test_CANARY_secret(n):
            '''Doubles anything'''
            assert calc.double(n) == n + n
            assert calc.double(numbers("closed")[0]) == 14
    """,
    "graders/lab/only_hidden.py": "CANARY_VALUES = ['CANARY_123', -1]",
    "graders/lab/closed/1.txt": "7 CANARY",
    "graders/lab/marked/conftest.py": "import pytest\n@pytest.fixture\ndef word(): return 'CANARY'",
    "graders/lab/marked/test_by_table.py": "import calc\ndef test_it(word): assert calc.double(word)",
    "graders/lab/test_skipped.py": "import pytest\n@pytest.mark.skip\ndef test_CANARY(): pass",
    "graders/lab/drivers/show.py": "import sys, calc\nprint('half', calc.half(int(sys.argv[1])))",
    "graders/lab/drivers/CANARY_driver.py": "import sys, calc\nprint(calc.double(sys.argv[1]))",
    "graders/lab/faulty/faults.toml": """
        [faults.CANARY-fault]
        python = { file = "calc.py", old = "x + x  # CANARY", new = "x" }
    """,
    "graders/lab/faulty/tests/test_own.py": "import calc\ndef test_CANARY(): assert calc.double(2) == 4",
    "graders/lab/mutants.toml": "# CANARY",
    "graders/lab/handout.md": "CANARY notes",
    "graders/lab/test_visible.py.orig": "CANARY backup",
    "graders/lab/__pycache__/test_hidden.cpython-311.pyc": "CANARY",
    "graders/other/assignment.toml": 'title = "CANARY"',
    "marks/lab.csv": "id,comment\nCANARY-student,CANARY",
    "reference/lab/calc.py": """
        def double(x): return x + x  # CANARY
        def half(x): return x / 2
        def word(): return open("words.txt").read()
    """,
    "reference/lab/main.py": "print(input())  # CANARY",
    "reference/lab/stages/first/main.py": "print(input())  # CANARY of a stage",
    "reference/lab/words.txt": "rook",
    "fixtures/lab/shown.files/given.txt": "given",
    "fixtures/lab/shown.CANARY.in": "CANARY of another profile\n",
    "fixtures/lab/CANARY-case.files/secret.txt": "CANARY",
    "fixtures/lab/stray.txt": "CANARY",
    "expected_output/lab/shown.out": "half 1.0\n",
    "expected_output/lab/shown.CANARY.out": "CANARY of another profile\n",
    "expected_output/lab/CANARY-case.out": "CANARY argumentCANARY argument\n",
    "expected_output/lab/orphan.out": "CANARY",
}
# It passes the golden case only by the tolerance, and fails only on the second data file and on half of 6.
WRONG = {
    "lab/calc.py": """
        def double(x): return x + x if x != 100 else 0
        def half(x): return {2: 1, 6: 0}[x]
        def word(): return open("words.txt").read()
    """,
    "lab/words.txt": "the student's own",
}
