"""Finds a Python submission's root, its modules and its programs, wherever the student put them."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from fairmark.course.model import Assignment
from fairmark.files import Files
from fairmark.languages import copies
from fairmark.languages.base import Build
from fairmark.spelling import folded

_TEST_FOLDERS = frozenset(("test", "tests"))


@dataclass(frozen=True)
class PythonBuild(Build):
    # The folders that were stripped, outermost first.
    wrappers: tuple[str, ...] = ()


def top_level_names(paths: Collection[str]) -> tuple[str, ...]:
    names = {path.partition("/")[0].removesuffix(".py") for path in paths if path.endswith(".py")}
    return tuple(sorted(name for name in names if name.isidentifier()))


def is_test(path: str, assignment: Assignment) -> bool:
    """A test of the student's own."""
    name = path.rpartition("/")[2]
    return (name.startswith("test_") or name == "conftest.py") and path not in assignment.reference_paths


def arrange(files: Files, assignment: Assignment) -> PythonBuild:
    """Strip the wrapper folders, and lay the provided files over the rest."""
    root, *rivals = _likeliest_roots(files, assignment) or [_common_folder(files)]
    inside = _under(root, files)
    if not find_program(inside, assignment.main):
        inside = {**_around_the_program(root, files, assignment), **inside}
    return PythonBuild(
        with_provided(inside, assignment.provided),
        (copies.note(root, rivals),) if rivals else (),
        tuple(root.split("/")[:-1]),
    )


def _likeliest_roots(files: Files, assignment: Assignment) -> list[str]:
    """The folders that hold most of what the reference has at its top, the best first."""
    weights = _weights(assignment)
    found = _expected_names(files, assignment, weights)

    def fullness(root: str) -> tuple[int, bool]:
        return sum(weights[name] for name in found[root]), _TEST_FOLDERS.isdisjoint(root.split("/"))

    best = max(map(fullness, found), default=None)
    roots = [root for root in found if fullness(root) == best]
    return sorted(roots, key=lambda r: (copies.looks_set_aside(r), -len(found[r]), r.count("/"), r))


def _weights(assignment: Assignment) -> dict[str, int]:
    """How many of the reference's files each name stands for. Any project may have a main.py."""
    weights = Counter(map(folded, assignment.modules))
    weights.update(folded(name) for path in assignment.reference_paths for name in top_level_names([path]))
    weights.update(map(folded, _java_packages(assignment)))
    return {**weights, **dict.fromkeys(map(folded, assignment.main), 0)}


def _java_packages(assignment: Assignment) -> set[str]:
    folders = [path.split("/")[-2:-1] for path in assignment.reference_paths if path.endswith(".java")]
    return {name for found in folders for name in found} - {"src", "java"}


def _expected_names(files: Files, assignment: Assignment, expected: Collection[str]) -> dict[str, set[str]]:
    """For each folder that could be the root, those of `expected` that it holds."""
    packages = {path.partition("/")[0] for path in assignment.reference_paths if "/" in path} - {"src"}
    packages |= _java_packages(assignment)
    doubled = _doubled_folders(files)
    doubled_in_the_reference = {folder[-1] for folder in _doubled_folders(assignment.reference_paths)}

    def is_wrapper(parts: list[str], depth: int) -> bool:
        """A folder that is named after the module or package inside it is not that module."""
        if tuple(parts[: depth + 1]) in doubled and parts[depth] not in doubled_in_the_reference:
            return True
        is_folder = depth < len(parts) - 1
        return is_folder and f"{parts[depth]}.py" in assignment.reference_paths and parts[-1] != "__init__"

    found: dict[str, set[str]] = {}
    for path in files:
        if path.endswith(".py") and not is_test(path, assignment):
            parts = path.removesuffix(".py").split("/")
            for depth, part in enumerate(parts):
                if folded(part) in expected and part != "__main__" and not is_wrapper(parts, depth):
                    found.setdefault("".join(f"{f}/" for f in parts[:depth]), set()).add(folded(part))

    def is_package(root: str) -> bool:
        """Programs may lie in a package. A wrapper with a package's name has that package inside."""
        name = root.removesuffix("/").rpartition("/")[2]
        outside = root.removesuffix(f"{name}/")
        return name in packages and folded(name) in found.get(outside, set()) - found[root]

    return {root: names for root, names in found.items() if not is_package(root)}


def _under(folder: str, files: Files) -> dict[str, bytes]:
    return {path.removeprefix(folder): data for path, data in files.items() if path.startswith(folder)}


def _around_the_program(root: str, files: Files, assignment: Assignment) -> Files:
    """For a main.py that lies beside src/: all else that is there, unless the root has its name."""
    taken = {path.partition("/")[0].removesuffix(".py") for path in _under(root, files)}
    parts = root.split("/")[:-1]
    for depth in reversed(range(len(parts))):
        folder = "".join(f"{part}/" for part in parts[:depth])
        near = _under(
            folder, {p: d for p, d in files.items() if not (p.startswith(root) and p.endswith(".py"))}
        )
        if find_program([path for path in near if "/" not in path], assignment.main):
            return {p: d for p, d in near.items() if p.partition("/")[0].removesuffix(".py") not in taken}
    return {}


def with_provided(files: Files, provided: Files) -> Files:
    """A student's file or folder gives way if it has a provided one's name, or would hide it."""
    folders = {path[:end] for path in provided for end, letter in enumerate(path) if letter == "/"}
    shadows = tuple(f"{stem}/" for path in provided for stem in (path, path.removesuffix(".py")))
    kept = {
        path: data for path, data in files.items() if path not in folders and not path.startswith(shadows)
    }
    return {**kept, **provided}


def _doubled_folders(paths: Collection[str]) -> set[tuple[str, ...]]:
    """Those that hold a folder of their own name, with Python in it."""
    folders = {tuple(path.split("/")[:-1]) for path in paths if path.endswith(".py")}
    return {parts[:end] for parts in folders for end in range(1, len(parts)) if parts[end - 1] == parts[end]}


def _common_folder(files: Files) -> str:
    sources = [path.split("/")[:-1] for path in files if path.endswith(".py")]
    shared = []
    for level in zip(*sources, strict=False):
        if len(set(level)) > 1:
            break
        shared.append(f"{level[0]}/")
    return "".join(shared)


def find_program(paths: Collection[str], mains: tuple[str, ...]) -> str | None:
    """The shallowest file that one of `mains` names, in either spelling."""
    sources = sorted((path for path in paths if path.endswith(".py")), key=lambda p: (p.count("/"), p))
    for main in mains:
        stem = main.removesuffix(".py").replace(".", "/")
        endings = (folded(f"/{stem}.py"), folded(f"/{stem}/__main__.py"))
        if f"{stem}.py" in paths:
            return f"{stem}.py"
        if match := next((path for path in sources if folded(f"/{path}").endswith(endings)), None):
            return match
    return None
