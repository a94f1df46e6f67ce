"""Finds a Python submission's home: the folder that holds what the reference has at its top."""

from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath

from fairmark.course.model import Assignment
from fairmark.files import Files
from fairmark.languages import copies
from fairmark.spelling import folded

_TEST_FOLDERS = frozenset(("test", "tests"))
# A name that the author lists under `modules` outweighs all that are only guessed.
_LISTED = 1000


def top_level_names(paths: Collection[str]) -> tuple[str, ...]:
    names = {path.partition("/")[0].removesuffix(".py") for path in paths if path.endswith(".py")}
    return tuple(sorted(name for name in names if name.isidentifier()))


def is_test(path: str, assignment: Assignment) -> bool:
    """A test of the student's own."""
    name = path.rpartition("/")[2]
    return (name.startswith("test_") or name == "conftest.py") and path not in assignment.reference_paths


def is_among_tests(path: str) -> bool:
    return not _TEST_FOLDERS.isdisjoint(path.split("/"))


def find(files: Files, assignment: Assignment) -> tuple[str, list[str]]:
    """The home, with its final slash, and the other folders that hold some of the same modules."""
    weights = _weights(assignment)
    found = _expected_names(files, assignment, weights)

    def preference(folder: str) -> tuple[object, ...]:
        weight = sum(weights[name] for name in found[folder])
        doubts = is_among_tests(folder), not weight, copies.looks_set_aside(folder)
        return doubts, -weight, -len(found[folder]), folder.count("/"), folder

    if not found:
        return _common_folder(files), []
    home = min(found, key=preference)
    telling = {name for name in found[home] if weights[name]} or found[home]
    rivals = [folder for folder in found if folder != home and found[folder] & telling]
    return home, [folder for folder in rivals if not is_among_tests(folder)]


def _weights(assignment: Assignment) -> dict[str, int]:
    """How many of the reference's files each name stands for. Any project may have a main.py."""
    handed_in = [path for path in assignment.reference_paths if path not in assignment.provided]
    weights = Counter(dict.fromkeys(map(folded, _listed_within(assignment)), _LISTED))
    weights.update(folded(PurePosixPath(path).stem) for path in handed_in if path.endswith(".java"))
    weights.update(folded(name) for path in handed_in for name in top_level_names([path]))
    weights.update(map(folded, _java_packages(assignment)))
    return {**weights, **dict.fromkeys(map(folded, assignment.main), 0)}


def _listed_within(assignment: Assignment) -> set[str]:
    """Those of `modules` that the reference has only in a folder, as in src/calc.py.

    A student pack lists every module. That must not make it choose differently from its course.
    """
    paths = [path for path in assignment.reference_paths if path.endswith(".py")]
    within = {part for path in paths for part in path.removesuffix(".py").split("/")[1:]}
    return within.intersection(assignment.modules) - set(top_level_names(paths))


def _java_packages(assignment: Assignment) -> set[str]:
    folders = [path.split("/")[-2:-1] for path in assignment.reference_paths if path.endswith(".java")]
    return {name for found in folders for name in found} - {"src", "java"}


def _expected_names(files: Files, assignment: Assignment, expected: Collection[str]) -> dict[str, set[str]]:
    """For each folder that could be the home, those of `expected` that it holds."""
    packages = {path.partition("/")[0] for path in assignment.reference_paths if "/" in path}
    packages = set(map(folded, packages | _java_packages(assignment)))
    sources = [path for path in files if path.endswith(".py") and not is_test(path, assignment)]
    listed = set(map(folded, _listed_within(assignment)))
    nesting = _nesting(sources)
    nested_in_the_reference = {name for _, name in _nesting(assignment.reference_paths)}

    def is_wrapper(folder: str, name: str) -> bool:
        """A folder that is named after the module or package inside it is not that module."""
        if name in packages:
            return (folder, name) in nesting and name not in nested_in_the_reference
        return not files.get(f"{folder}__init__.py", b"").strip()

    found: dict[str, set[str]] = {}
    for path in sources:
        outside = ""
        for part in path.split("/"):
            name, inside = folded(part.removesuffix(".py")), f"{outside}{part}/"
            is_file = inside == f"{path}/"
            if name in expected and part != "__main__.py" and (is_file or not is_wrapper(inside, name)):
                found.setdefault(outside, set()).add(name)
            outside = inside

    def is_package(folder: str) -> bool:
        """Programs may lie in a package."""
        last = folder.removesuffix("/").rpartition("/")[2]
        is_there = folded(last) in found.get(folder.removesuffix(f"{last}/"), ())
        return bool(last) and is_there and found[folder].isdisjoint(listed)

    return {folder: names for folder, names in found.items() if not is_package(folder)}


def _nesting(paths: Collection[str]) -> set[tuple[str, str]]:
    """Each folder that holds one of its own name somewhere, and that name."""
    found = set()
    for parts in {tuple(path.split("/")[:-1]) for path in paths}:
        names = list(map(folded, parts))
        for depth, name in enumerate(names):
            if name in names[depth + 1 :] and _TEST_FOLDERS.isdisjoint(parts[depth + 1 :]):
                found.add(("/".join(parts[: depth + 1]) + "/", name))
    return found


def _common_folder(files: Files) -> str:
    sources = [path.split("/")[:-1] for path in files if path.endswith(".py")]
    shared = []
    for level in zip(*sources, strict=False):
        if len(set(level)) > 1:
            break
        shared.append(f"{level[0]}/")
    return "".join(shared)
