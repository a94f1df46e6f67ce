"""How a call, a value and an exception are written for a student who works in this language."""

import shlex
from collections.abc import Collection, Sequence
from functools import cache

from fairmark.languages.capabilities import capability


class Calls:
    """As the instructor's test writes them, unless a language says otherwise."""

    # Whether a line of a pytest test reads as this language.
    is_as_in_tests = True
    # What stands before a class's name to make an object of it.
    new = ""
    # The operation, on the wire, by which an object describes itself to its author.
    describing = "repr"
    # Whether the host can tell beforehand that a read is a program's last.
    foresees_last_read = True

    def member(self, name: str) -> str:
        return name

    def constant(self, value: bool | None) -> str:
        return repr(value)

    def as_text(self, subject: str) -> str:
        return f"str({subject})"

    def exceptions(self, wanted: str) -> str:
        """`wanted` is pytest's wording for one class or several, such as `any of (TypeError, KeyError)`."""
        return wanted

    def command(self, language: str, entry: str, args: Sequence[str], paths: Collection[str]) -> str:
        """What the student types, in the folder that holds `paths`, to run their program."""
        return shlex.join([language, entry, *args])

    def is_end_of_input(self, exception: str, message: object) -> bool:
        return exception == "EOFError"


@cache
def calls_in(language: str) -> Calls:
    return capability(language, Calls) or Calls()
