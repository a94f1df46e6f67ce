"""Python's exceptions that mean a missing name."""

import re
from collections.abc import Mapping

from fairmark.languages.capabilities.symptoms import MissingName, Symptoms

_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
_NO_ATTRIBUTE = re.compile(r"AttributeError: (?:type object )?'(\w+)' (?:object )?has no attribute '(\w+)'")
_UNHASHABLE = re.compile(r"TypeError: .*?unhashable type: '(\w+)'")


class PythonSymptoms(Symptoms):
    open_loops = frozenset({"while_statement"})
    stack_overflow = "RecursionError"
    raising = "raise"

    def missing_name(self, error: str, sources: Mapping[str, str]) -> MissingName | None:
        if found := _UNDEFINED.match(error):
            return MissingName(found[1], is_blamed_where_used=True)
        if (found := _NO_ATTRIBUTE.match(error)) and _has_class(found[1], sources):
            return MissingName(found[2], is_blamed_where_used=False)
        if (found := _UNHASHABLE.match(error)) and _has_class(found[1], sources):
            return MissingName(f"{found[1]}.__hash__", is_blamed_where_used=False)
        return None


def _has_class(name: str, sources: Mapping[str, str]) -> bool:
    return any(re.search(rf"\bclass +{name}\b", text) for text in sources.values())


CAPABILITY = PythonSymptoms()
