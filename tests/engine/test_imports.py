"""A submission's modules are imported as Python itself would import them, and anew for each check."""

import subprocess
import sys

from harness import grade_files, lost, make_course, write_files

PROGRAM = {
    "main.py": """
        import importlib, sys
        import shop.stock.count, twin, loose.part
        from shop import prices
        for module in (shop, shop.stock, shop.stock.count, prices, twin, loose.part):
            print(module.__name__, module.__package__, hasattr(module, "__path__"), module.__file__[-11:])
        print(importlib.reload(prices).RUNS, twin.WHO, sys.modules["shop.prices"] is prices)
        for _ in range(2):
            try:
                import broken
            except ZeroDivisionError:
                print("broken" in sys.modules)
        try:
            import hen
        except ImportError as error:
            print("partially initialized" in str(error))
        import swapped
        print(swapped)
        with open("edited.py", "w") as stream:
            stream.write("WHO = 'new'")
        sys.path.insert(0, "loose")
        import part
        del sys.path[0]
        import edited
        print(edited.WHO, part.WHO)
    """,
    "shop/__init__.py": "from . import prices",
    "shop/prices.py": "RUNS = globals().get('RUNS', 0) + 1",
    "shop/stock/__init__.py": "",
    "shop/stock/count.py": "from ..prices import RUNS",
    "twin.py": "WHO = 'file'",
    "twin/__init__.py": "WHO = 'package'",
    "part.py": "WHO = 'top'",
    "loose/part.py": "WHO = 'loose'",
    "broken.py": "1 / 0",
    "hen.py": "from egg import EGG\nHEN = 1",
    "egg.py": "from hen import HEN\nEGG = 1",
    "swapped.py": "import sys\nsys.modules[__name__] = 42",
    "edited.py": "WHO = 'old'",
}
MEDDLER = """
    import builtins, math, os, random, sys
    seen = []
    def meddle():
        before = [len(seen), hasattr(builtins, "x"), hasattr(math, "x"), "X" in os.environ, random.random()]
        seen.append(1)
        builtins.x = math.x = os.environ["X"] = "1"
        return before
"""


def test_as_python_does(tmp_path):
    folder = write_files(tmp_path / "plain", PROGRAM)
    expected = subprocess.check_output([sys.executable, "-B", "main.py"], cwd=folder)
    files = {f"reference/imports/{path}": text for path, text in PROGRAM.items()}
    files["graders/imports/assignment.toml"] = 'title = "Imports"'
    for case in "abc":
        files |= {f"fixtures/imports/{case}.in": "", f"expected_output/imports/{case}.out": expected}
    changed = PROGRAM | {"loose/part.py": "WHO = 'top'"}
    graded = grade_files(make_course(tmp_path, files), "imports", {"same": PROGRAM, "not": changed}, tmp_path)
    assert [graded["same"]["score"], graded["not"]["score"]] == [3, 0]


def test_no_check_sees_what_another_changed(tmp_path):
    tests = """
        import pytest
        from state import meddle

        @pytest.mark.parametrize("turn", range(7))
        def test_fresh(turn):
            assert meddle() == [0, False, False, False, pytest.approx(0.8444218515)]
    """
    course = make_course(
        tmp_path, {"graders/state/test_state.py": tests, "reference/state/state.py": MEDDLER}
    )
    assert lost(grade_files(course, "state", {"a": {"state.py": MEDDLER}}, tmp_path)["a"]) == set()
