"""What can be said of a language without loading it."""

import re
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class LanguageInfo:
    """A folder is a language if its module `info` has one of these, called `INFO`."""

    # As in assignment.toml.
    name: str
    title: str
    # The first is the usual one.
    suffixes: tuple[str, ...]
    # Of files that belong to a program, but do not show which language it is in.
    header_suffixes: tuple[str, ...] = ()
    # Of files that may hold the work in another form.
    other_suffixes: tuple[str, ...] = ()
    compiled_suffixes: tuple[str, ...] = ()
    # Whether tests can import it and call into it. If not, it runs only as a whole program.
    is_callable: bool = False
    # Whether a second sandbox costs so little that one hand-in's checks are worth dividing among cores.
    starts_cheaply: bool = False
    # Whether pytest can run in the sandbox, beside the student's code.
    runs_pytest: bool = False
    # Whether a file's name must be an identifier, so that a hyphen in one was added on the way.
    names_are_identifiers: bool = False

    def owns(self, path: str) -> bool:
        return path.endswith(self.suffixes)

    def reads(self, path: str) -> bool:
        return path.endswith(self.suffixes + self.header_suffixes)

    @cached_property
    def suffix_pattern(self) -> str:
        """Matches any suffix that it reads."""
        longest_first = sorted(self.suffixes + self.header_suffixes, key=len, reverse=True)
        return f"(?:{'|'.join(map(re.escape, longest_first))})"
