"""How Java writes calls, constants and exceptions."""

import re

from fairmark.languages.capabilities.calls import Calls

# What a test's exceptions are called here. The other direction is in PlainValues.java.
_EXCEPTIONS = {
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


class JavaCalls(Calls):
    new = "new "
    describing = "str"
    foresees_last_read = False

    def member(self, name: str) -> str:
        return name if name.isupper() else re.sub(r"(?<=[^_])_+(.?)", lambda found: found[1].upper(), name)

    def constant(self, value: bool | None) -> str:
        return "null" if value is None else str(value).lower()

    def as_text(self, subject: str) -> str:
        return f"{subject}.toString()"

    def exceptions(self, wanted: str) -> str:
        names = re.findall(r"[\w.]+", wanted.removeprefix("any of"))
        return " / ".join(dict.fromkeys(_EXCEPTIONS.get(name, name) for name in names))

    def is_end_of_input(self, exception: str, message: object) -> bool:
        return (exception, message) == ("NoSuchElementException", "No line found")


CAPABILITY = JavaCalls()
