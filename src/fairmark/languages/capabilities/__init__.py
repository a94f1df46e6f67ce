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
    return cast(
        C | None, _load(f"fairmark.languages.{folder_of(language)}.{interface.__module__.rpartition('.')[2]}")
    )


@cache
def _load(module: str) -> object:
    return importlib.import_module(module).CAPABILITY if find_spec(module) else None
