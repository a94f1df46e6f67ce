"""Finds the languages and the kinds of check, each of which is a folder."""

import importlib
from functools import cache
from pathlib import Path
from types import ModuleType


@cache
def modules_named(name: str, package: str) -> dict[str, ModuleType]:
    """The module of that name in each folder of `package` that has one, by the folder's name."""
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob(f"{package}/*/{name}.py"))
    return {folder: importlib.import_module(f"fairmark.{package}.{folder}.{name}") for folder in folders}
