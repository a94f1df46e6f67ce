"""Java's compiler finds missing names, so little is left to read from an exception."""

from fairmark.languages.capabilities.symptoms import Symptoms


class JavaSymptoms(Symptoms):
    open_loops = frozenset({"while_statement", "do_statement", "for_statement"})
    stack_overflow = "StackOverflowError"
    raising = "throw"


CAPABILITY = JavaSymptoms()
