"""Chooses which of a student's files lie beside their pytest tests."""

from itertools import pairwise

from fairmark.languages.finding.folders import common_folder, leading_to, under
from fairmark.languages.python.source_file import PythonFile, top_level_names
from fairmark.model.files import Files
from fairmark.model.spelling import folded


def is_test(path: str, data: bytes) -> bool:
    """Whether pytest is run on it. What lies in a folder of tests may only be their helper."""
    file = PythonFile(path, data)
    return (
        path.endswith(file.suffix)
        and file.stem != "conftest"
        and file.looks_like_a_test(in_test_folder=False)
    )


def tests_and_helpers(handed_in: Files, correct: Files) -> Files:
    """All but the student's solution: a test that reached it by another name would never meet a fault."""
    modules = {folded(name) for name in top_level_names(correct) if not name.startswith("test")}
    # A folder that is named after a plain module only wraps the work.
    packages = modules - {folded(path.removesuffix(".py")) for path in correct}

    def is_solution(path: str) -> bool:
        *folders, name = map(folded, path.removesuffix(".py").split("/"))
        if not path.endswith(".py") or (
            path not in correct and (is_test(path, files[path]) or name == "conftest")
        ):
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
    """From the innermost folder that holds everything, and that is no package or folder of tests."""
    for outer, folder in pairwise(leading_to(common_folder(files))):
        name = folder[len(outer) : -1]
        if folded(name) in packages or name.startswith("test") or f"{folder}__init__.py" in files:
            return under(outer, files)
    return under(common_folder(files), files)
