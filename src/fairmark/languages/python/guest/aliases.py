"""One module for each file, when a project is imported both as `src.shop` and as `shop`.

Loaded twice, each of its classes would exist twice, and a test would compare one with the other.
"""

from __future__ import annotations

import _frozen_importlib as importing
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Aliases:
    """A finder and loader for `sys.meta_path`."""

    def __init__(self, full_names: dict[str, str]) -> None:
        self._full_names = full_names

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        top, dot, rest = name.partition(".")
        if top not in self._full_names:
            return None
        this: Any = self
        return importing.ModuleSpec(name, this, loader_state=self._full_names[top] + dot + rest)

    def create_module(self, spec: Any) -> None:
        # Now, before a circular import could find the empty stand-in in sys.modules.
        __import__(spec.loader_state)

    def exec_module(self, module: Any) -> None:
        sys.modules[module.__name__] = sys.modules[module.__spec__.loader_state]
