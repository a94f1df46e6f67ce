"""Edits that may mend a Python file."""

from fairmark.languages.capabilities.mending import Mending
from fairmark.languages.python.mending.source import PythonSource

CAPABILITY = Mending(PythonSource, cost_of_a_copy=1)
