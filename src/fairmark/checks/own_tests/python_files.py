"""Chooses which of a student's files lie beside their pytest tests."""

from fairmark.files import Files
from fairmark.languages.python.homes import top_level_names
from fairmark.spelling import folded


def is_test(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.endswith(".py") and (
        name.startswith("test_") or name.endswith("_test.py") or name == "tests.py"
    )


def tests_and_helpers(handed_in: Files, correct: Files) -> Files:
    """All but the student's solution: a test that reached it by another name would never meet a fault."""
    modules = {folded(name) for name in top_level_names(correct) if not name.startswith("test")}
    # A folder that is named after a plain module only wraps the work.
    packages = modules - {folded(path.removesuffix(".py")) for path in correct}

    def is_solution(path: str) -> bool:
        *folders, name = map(folded, path.removesuffix(".py").split("/"))
        if not path.endswith(".py") or (path not in correct and (is_test(path) or name == "conftest")):
            return False
        return name in modules or not packages.isdisjoint(folders)

    files = _unwrapped(handed_in, packages)
    # A test inside the solution's package may use relative imports.
    markers = {path: b"" for path in files.keys() & correct.keys() if path.endswith("/__init__.py")}
    # And any test may import through a folder that held nothing else, as in `from src.stack import Stack`.
    markers |= {
        f"{path.rpartition('/')[0]}/.emptied": b"" for path in files if "/" in path and is_solution(path)
    }
    return markers | {path: data for path, data in files.items() if not is_solution(path)}


def _unwrapped(files: Files, packages: set[str]) -> Files:
    while len(tops := {path.partition("/")[:2] for path in files}) == 1:
        [(top, slash)] = tops
        if not slash or folded(top) in packages or top.startswith("test") or f"{top}/__init__.py" in files:
            break
        files = {path.partition("/")[2]: data for path, data in files.items()}
    return files
