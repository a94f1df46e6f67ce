"""Checks on how a submission is built, written once for every language. No student code is run."""

from fairmark.languages.declarations import Field, Method, Parameter
from fairmark.structure.lookup import find, programs, types
from fairmark.structure.requirements import Type, require_documented
from fairmark.structure.writing_rules import forbid, require

__all__ = [
    "Field",
    "Method",
    "Parameter",
    "Type",
    "find",
    "forbid",
    "programs",
    "require",
    "require_documented",
    "types",
]
