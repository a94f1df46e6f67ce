"""Tells what belongs to an installed library, of which a host has its own copy."""

import sys
import types
from typing import Any

_FUNCTIONS = (types.FunctionType, types.BuiltinFunctionType, types.MethodDescriptorType, type)
_TEST_TOOLS = ("fairmark", "pytest", "_pytest", "pluggy", "hypothesis")


def library_name(value: Any) -> tuple[str, str] | None:
    """Where the host finds its own copy of a function, class or module of an installed library."""
    if type(value) is types.ModuleType:
        return (value.__name__, "") if _is_library(value.__name__) else None
    if not issubclass(type(value), _FUNCTIONS) or type(value).__module__.startswith("fairmark."):
        return None
    module = getattr(getattr(value, "__objclass__", value), "__module__", None) or ""
    found: object = sys.modules.get(module) if _is_library(module) else None
    name: str = getattr(value, "__qualname__", "")
    for part in name.split("."):
        found = getattr(found, part, None)
    return (module, name) if found is value else None


def _is_library(name: str) -> bool:
    module, top = sys.modules.get(name), name.partition(".")[0]
    if type(module) is not types.ModuleType or top in _TEST_TOOLS:
        return False
    return top in sys.stdlib_module_names or "-packages" in str(vars(module).get("__file__"))


def is_mock(value: object) -> bool:
    mock = sys.modules.get("unittest.mock")
    return mock is not None and issubclass(type(value), mock.NonCallableMock)
