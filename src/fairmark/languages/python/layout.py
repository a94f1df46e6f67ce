"""Finds a Python submission's root, its modules and its programs, wherever the student put them."""

from collections.abc import Collection

from fairmark.course.model import Assignment
from fairmark.files import Files
from fairmark.languages import copies
from fairmark.spelling import folded
from fairmark.text import Text


def top_level_names(paths: Collection[str]) -> tuple[str, ...]:
    names = {path.partition("/")[0].removesuffix(".py") for path in paths if path.endswith(".py")}
    return tuple(sorted(name for name in names if name.isidentifier()))


def arrange(files: Files, assignment: Assignment) -> tuple[Files, tuple[Text, ...]]:
    """Strip the wrapper folders, and lay the provided files over the rest."""
    tops = {folded(name) for name in (*assignment.modules, *top_level_names(assignment.reference_paths))}
    expected = tops | {folded(name) for name in assignment.main}
    packages = {path.partition("/")[0] for path in assignment.reference_paths if "/" in path}
    found: dict[str, set[str]] = {}
    for path in files:
        if path.endswith(".py"):
            parts = path.removesuffix(".py").split("/")
            for depth, part in enumerate(parts):
                root = "".join(f"{folder}/" for folder in parts[:depth])
                names = found.setdefault(root, set())
                # A program inside one of the reference's packages does not make that package a root.
                wanted = tops if depth and parts[depth - 1] in packages else expected
                # A folder named after the one module inside it is a wrapper, not that module.
                if folded(part) in wanted and not _wraps(parts, depth, assignment):
                    names.add(folded(part))
    best = max(map(len, found.values()), default=0)
    roots = [root for root in found if len(found[root]) == best]
    roots.sort(key=lambda root: (copies.looks_set_aside(root), root.count("/"), root))
    root = roots[0] if best else _common_folder(files)
    notes = (copies.note(root, roots[1:]),) if best and len(roots) > 1 else ()
    inside = {path.removeprefix(root): data for path, data in files.items() if path.startswith(root)}
    return with_provided(inside, assignment.provided), notes


def with_provided(files: Files, provided: Files) -> Files:
    """A student's file or folder gives way if it has a provided one's name, or would hide it."""
    folders = {path[:end] for path in provided for end, letter in enumerate(path) if letter == "/"}
    shadows = tuple(f"{stem}/" for path in provided for stem in (path, path.removesuffix(".py")))
    kept = {
        path: data for path, data in files.items() if path not in folders and not path.startswith(shadows)
    }
    return {**kept, **provided}


def _wraps(parts: list[str], depth: int, assignment: Assignment) -> bool:
    is_folder = depth < len(parts) - 1
    return is_folder and f"{parts[depth]}.py" in assignment.reference_paths and parts[-1] != "__init__"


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
