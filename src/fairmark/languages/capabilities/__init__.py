"""What a language may offer besides building and running, one interface for each module here.

A language has the capability `NAME` if its folder holds a module `NAME` with an object `CAPABILITY`.
"""

import importlib
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import TypeVar, cast

from fairmark.languages.registry import folder_of

C = TypeVar("C")


def capability(language: str, interface: Callable[..., C]) -> C | None:
    """None if the language lacks it."""
    return cast("C | None", _load(language, interface.__module__))


@cache
def _load(language: str, interface_module: str) -> object:
    module = f"fairmark.languages.{folder_of(language)}.{interface_module.rpartition('.')[2]}"
    return importlib.import_module(module).CAPABILITY if find_spec(module) else None
