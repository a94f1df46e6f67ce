"""How Java writes calls, constants and exceptions."""

import re
import shlex
from collections.abc import Collection, Sequence
from functools import lru_cache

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
    is_as_in_tests = False
    new = "new "
    describing = "str"
    foresees_last_read = False

    def member(self, name: str) -> str:
        return _camel_case(name)

    def constant(self, value: bool | None) -> str:
        return "null" if value is None else str(value).lower()

    def as_text(self, subject: str) -> str:
        return f"{subject}.toString()"

    def exceptions(self, wanted: str) -> str:
        names = re.findall(r"[\w.]+", wanted.removeprefix("any of"))
        return " / ".join(dict.fromkeys(_EXCEPTIONS.get(name, name) for name in names))

    def command(self, language: str, entry: str, args: Sequence[str], paths: Collection[str]) -> str:
        tail = f"/{entry.partition('$')[0].replace('.', '/')}.java"
        if file := min((path for path in paths if f"/{path}".endswith(tail)), key=len, default=None):
            sources = ["-sourcepath", f"/{file}".removesuffix(tail)[1:] or ".", file]
        else:
            # Its folders do not follow its packages, so javac cannot find the other files by itself.
            sources = sorted(path for path in paths if path.endswith(".java"))
        steps = ["javac", "-d", "out", *sources], ["java", "-cp", "out", entry, *args]
        return "\n".join(map(shlex.join, steps))

    def is_end_of_input(self, exception: str, message: object) -> bool:
        return (exception, message) == ("NoSuchElementException", "No line found")


@lru_cache(1024)
def _camel_case(name: str) -> str:
    return name if name.isupper() else re.sub(r"(?<=[^_])_+(.?)", lambda found: found[1].upper(), name)


CAPABILITY = JavaCalls()
