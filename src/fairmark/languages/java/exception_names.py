"""What a test's Python exceptions are called in Java. The other direction is in PlainValues.java."""

import re

_IN_JAVA = {
    "ValueError": "IllegalArgumentException",
    "TypeError": "NullPointerException",
    "AttributeError": "NullPointerException",
    "IndexError": "IndexOutOfBoundsException",
    "KeyError": "NoSuchElementException",
    "StopIteration": "NoSuchElementException",
    "ZeroDivisionError": "ArithmeticException",
    "RuntimeError": "IllegalStateException",
    "NotImplementedError": "UnsupportedOperationException",
    "OSError": "IOException",
    "FileNotFoundError": "FileNotFoundException",
}


def in_java(wanted: str) -> str:
    """`wanted` is pytest's wording for one class or several, such as `any of (TypeError, KeyError)`."""
    names = re.findall(r"[\w.]+", wanted.removeprefix("any of"))
    return " / ".join(dict.fromkeys(_IN_JAVA.get(name, name) for name in names))
