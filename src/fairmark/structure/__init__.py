"""Checks on how a submission is built, written once for Python and Java. No student code is run."""

from fairmark.structure.lookup import find, types
from fairmark.structure.model import Field, Method, Parameter
from fairmark.structure.requirements import Type

__all__ = ["Field", "Method", "Parameter", "Type", "find", "types"]
