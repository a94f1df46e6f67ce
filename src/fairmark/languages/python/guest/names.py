"""Finds the module or member that a test names, in the spelling and the file that the student chose."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fairmark.languages.python.guest.sources import Sources

_MODULE = type(sys)
# Once salvage is installed: the slip for which a value stands in, if it does.
slip_behind: list[Callable[[object], object]] = []


class Refusal(BaseException):
    """A request cannot be carried out. `fault` is the message that says why."""

    def __init__(self, kind: str, **fields: object) -> None:
        self.fault = {"fault": kind, **fields}


class LoadFailure(BaseException):
    """Importing a module raised `error`."""

    def __init__(self, module: str, error: BaseException) -> None:
        self.module = module
        self.error = error


def camel_case(name: str) -> str:
    bare = name.lstrip("_")
    first, *rest = bare.split("_")
    return name[: len(name) - len(bare)] + first + "".join(word[:1].upper() + word[1:] for word in rest)


def snake_case(name: str) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def _modules_in(folder: str) -> list[str]:
    try:
        entries = sorted(os.listdir(folder))
    except OSError:
        return []
    return [
        name.removesuffix(".py")
        for name in entries
        if name.endswith(".py") or (name.isidentifier() and os.path.isdir(f"{folder}/{name}"))
    ]


def _load(name: str) -> Any:
    try:
        __import__(name)
        return sys.modules[name]
    except BaseException as error:
        raise LoadFailure(name, error) from None


def _is_beside_the_home(sources: Sources, name: str) -> bool:
    """Such as the main program, or a provided module that both import by its plain name."""
    here, at_home = (_folded(name) in map(_folded, _modules_in(f)) for f in (sources.project, sources.home))
    return here and (not at_home or name in sources.provided)


def import_module(sources: Sources, wanted: str) -> Any:
    """Only the student's own files count: a library of the same name must not stand in for them."""
    parts = wanted.split(".")
    folder, found = sources.home, list(sources.package)
    if folder != sources.project and _is_beside_the_home(sources, parts[0]):
        folder, found = sources.project, []
    for index, part in enumerate(parts):
        names = _modules_in(folder)
        match = part if part in names else next((n for n in names if _folded(n) == _folded(part)), None)
        if match is None and index:
            return member(sources, import_module(sources, ".".join(parts[:index])), part, a_module=True)
        if match is None:
            others = [name for name in os.listdir(folder) if not name.startswith(".")]
            file = part if index + 1 < len(parts) else f"{part}.py"
            raise Refusal("missing", owner="", name=file, candidates=others)
        found.append(match)
        folder = os.path.join(folder, match)
    module = _load(".".join(found))
    if not any(
        sources.name(path) for path in [getattr(module, "__file__", None), *vars(module).get("__path__", ())]
    ):
        raise Refusal("missing", owner="", name=f"{wanted}.py", candidates=[])
    return module


def spelling(target: object, name: str) -> str:
    """`name`, or its other spelling if that is the one that `target` has."""
    if name[:1].isupper() or name.endswith("__"):
        return name
    names = dir(target)
    return next((known for known in (name, camel_case(name), snake_case(name)) if known in names), name)


def member(sources: Sources, target: Any, name: str, a_module: bool = False) -> Any:
    try:
        value = getattr(target, name)
    except AttributeError:
        other = spelling(target, name)
        if other != name:
            return getattr(target, other)
        # A property exists, and raised this itself.
        if any(hasattr(vars(kind).get(name), "fget") for kind in type(target).__mro__):
            raise
        value = _in_package(sources, target, name)
    if slip_behind and (slip := slip_behind[0](value)):
        raise Refusal("left_out", slip=slip)
    # Java's habit: the class Board, in the file Board.py.
    if (
        not a_module
        and type(value) is _MODULE
        and name[:1].isupper()
        and isinstance(vars(value).get(name), type)
    ):
        return vars(value)[name]
    return value


def _in_package(sources: Sources, target: Any, name: str) -> Any:
    is_module = isinstance(target, _MODULE)
    folders = [path for path in vars(target).get("__path__", ()) if sources.name(path)] if is_module else []
    files, wanted = _modules_in(folders[0]) if folders and not name.startswith("__") else [], _folded(name)
    alike = [file for file in files if _folded(file) == wanted]
    if alike and not name[:1].isupper():
        return _load(f"{target.__name__}.{alike[0]}")
    for file in alike:
        if name in vars(module := _load(f"{target.__name__}.{file}")):
            return vars(module)[name]
    classes: list[str] = []
    for file in files:
        own = _classes_in(os.path.join(folders[0], f"{file}.py"))
        if name in own and name in vars(module := _load(f"{target.__name__}.{file}")):
            return vars(module)[name]
        classes += own
    raise absent(target, name, classes)


def absent(target: Any, name: str, more: list[str] | None = None) -> Refusal:
    owner = target.__name__ if isinstance(target, _MODULE | type) else type(target).__name__
    candidates = [known for known in [*dir(target), *(more or ())] if not known.startswith("__")]
    return Refusal("missing", owner=owner, name=name, candidates=candidates)


def _classes_in(path: str) -> list[str]:
    try:
        with open(path, "rb") as stream:
            lines = stream.read().decode("utf-8", "replace").lstrip("\ufeff").splitlines()
    except OSError:
        return []
    headers = [line[6:].replace("(", " ").replace(":", " ").split() for line in lines if line[:6] == "class "]
    return [words[0] for words in headers if words]
