"""Lays out a Python submission so that it runs as it does for its student, and the tests still find it.

Only the folders that nothing refers to are stripped. What is left is the root: the working folder.
"""

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass, field

from fairmark.course.model import Assignment
from fairmark.files import Files
from fairmark.languages import copies
from fairmark.languages.base import Build
from fairmark.languages.locating import Reading
from fairmark.languages.python import homes
from fairmark.languages.python.homes import top_level_names
from fairmark.spelling import folded

_IMPORTED = re.compile(rb"^[ \t]*(?:from|import)[ \t]+(\.*)([\w.]*)", re.MULTILINE)

# An import's file, its leading dots, and the parts of the name that follows.
_Import = tuple[str, int, list[str]]


@dataclass(frozen=True)
class PythonBuild(Build):
    # The name under which the home is imported, such as ("src",). Empty if its modules go by their own names.
    package: tuple[str, ...] = ()
    # The folders that imports start from, in order. The first is the project's own.
    search: tuple[str, ...] = ("",)
    # The full names of the modules that `package` holds, by their short ones.
    aliases: dict[str, str] = field(default_factory=dict)

    def find_program(self, mains: tuple[str, ...]) -> str | None:
        project = self.search[0]
        found = find_program(_under(project, self.work), mains)
        return found and project + found


def arrange(files: Files, assignment: Assignment, reading: Reading | None = None) -> PythonBuild:
    """Strip the wrapper folders, and lay the provided files over the rest."""
    home, rivals = homes.find(files, assignment)
    notes = (copies.note(home, rivals),) if rivals else ()
    if not home:
        return PythonBuild(with_provided(files, assignment.provided), notes)
    work = {path: data for path, data in files.items() if not homes.is_test(path, assignment)}
    imports = _imports(work)
    anchor = _where_imports_start(home, work, imports, assignment)
    root = min(anchor, _where_the_program_runs(home, work, assignment), key=len)
    is_plain = _imports_itself_plainly(home, work, imports)
    package = () if is_plain else tuple(home[len(anchor) :].split("/")[:-1])
    search = [anchor] if package else [anchor, home]
    laid = {**_data_beside(root, home, files), **_under(root, files)}
    return PythonBuild(
        with_provided(laid, _provided_for(home[len(root) :], laid, assignment.provided)),
        notes,
        home[len(root) :],
        package=package,
        search=tuple(dict.fromkeys(folder[len(root) :] for folder in (root, *search))),
    )


def _under(folder: str, files: Files) -> dict[str, bytes]:
    return {path.removeprefix(folder): data for path, data in files.items() if path.startswith(folder)}


def _around(home: str) -> list[tuple[str, str]]:
    """Each folder that holds `home`, from the outermost, and the name that leads on from it."""
    parts = home.split("/")[:-1]
    return [("".join(f"{part}/" for part in parts[:depth]), name) for depth, name in enumerate(parts)]


def _imports(files: Files) -> list[_Import]:
    return [
        (path, len(dots), name.decode().split("."))
        for path, data in files.items()
        if path.endswith(".py")
        for dots, name in _IMPORTED.findall(data)
    ]


def _where_imports_start(home: str, files: Files, imports: list[_Import], assignment: Assignment) -> str:
    """Above the home, if the code says `from src.model import` or `from .model import`."""
    others = {*top_level_names(_under(home, files)), *sys.stdlib_module_names, *assignment.requires}
    # No import can lead through a folder with a dot in its name.
    importable = [(folder, name) for folder, name in _around(home) if "." not in home[len(folder) :]]
    for folder, name in importable:
        within = top_level_names(_under(f"{folder}{name}/", files))
        named = (parts for path, dots, parts in imports if path.startswith(folder) and not dots)
        if any(parts[0] == name and (name not in others or set(parts[1:2]) & set(within)) for parts in named):
            return folder
    leaves = any(path.startswith(home) and dots > path[len(home) :].count("/") for path, dots, _ in imports)
    return importable[-1][0] if leaves and importable else home


def _imports_itself_plainly(home: str, files: Files, imports: list[_Import]) -> bool:
    """Then the tests must too, or each class would exist twice."""
    own = set(top_level_names(_under(home, files))) - sys.stdlib_module_names - set(home.split("/"))
    return any(path.startswith(home) and not dots and parts[0] in own for path, dots, parts in imports)


def _where_the_program_runs(home: str, files: Files, assignment: Assignment) -> str:
    """Above the home, if the program is there. An IDE's leftover main.py does not count."""
    has_its_own = find_program(_under(home, files), assignment.main)
    aside = copies.looks_set_aside
    for folder, name in reversed(_around(home)):
        near = {p: d for p, d in _under(folder, files).items() if not (aside(p) or homes.is_among_tests(p))}
        if program := find_program(near, assignment.main):
            leads_there = "/" not in program and re.search(
                rb"\b%b\b" % re.escape(name.encode()), near[program]
            )
            if not has_its_own or leads_there or aside(home[len(folder) :]):
                return folder
    return home


def _data_beside(root: str, home: str, files: Files) -> Files:
    """A program in src/ may be run from there or from the folder above, so it gets the data of both."""
    above, name = _around(home)[-1]
    if root == home and name != "src":
        return {}
    other = above if root == home else home
    taken = {path.partition("/")[0] for path in _under(root, files)}
    data = {path: found for path, found in _under(other, files).items() if not path.endswith(".py")}
    return {path: found for path, found in data.items() if path.partition("/")[0] not in taken}


def _provided_for(home: str, files: Files, provided: Files) -> Files:
    """Beside the student's modules, and in the working folder too unless that would split a package."""
    packages = {
        path.partition("/")[0] for path in _under(home, files) if path.endswith(".py") and "/" in path
    }
    at_root = {path: data for path, data in provided.items() if path.partition("/")[0] not in packages}
    return {**at_root, **{home + path: data for path, data in provided.items()}}


def with_provided(files: Files, provided: Files) -> Files:
    """A student's file or folder gives way if it has a provided one's name, or would hide it."""
    folders = {path[:end] for path in provided for end, letter in enumerate(path) if letter == "/"}
    shadows = tuple(f"{stem}/" for path in provided for stem in (path, path.removesuffix(".py")))
    kept = {
        path: data for path, data in files.items() if path not in folders and not path.startswith(shadows)
    }
    return {**kept, **provided}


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
