"""Edits that may mend a Java file."""

from fairmark.languages.capabilities.mending import Mending
from fairmark.languages.java.mending.source import JavaSource

CAPABILITY = Mending(JavaSource, cost_of_a_copy=8)
