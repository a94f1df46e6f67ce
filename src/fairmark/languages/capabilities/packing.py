"""What a pack must know of a language: which of the instructor's files need which, and what to install."""

from collections.abc import Collection
from dataclasses import dataclass, field

from fairmark.languages import registry
from fairmark.languages.capabilities import capability
from fairmark.model.assignment import Assignment

# The key of the code that runs without being named: loose statements, hooks and automatic fixtures.
UNNAMED = ""


@dataclass
class Outline:
    """What one source file defines, and which names each definition uses."""

    uses: dict[str, set[str]] = field(default_factory=dict)
    # Those keys of `uses` that are defined here rather than imported.
    defined: set[str] = field(default_factory=set)
    # Modules, with the leading dots of a relative import.
    imports: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)

    @property
    def names(self) -> set[str]:
        return set().union(*self.uses.values())

    def add(self, name: str, uses: set[str], *, defined: bool = True) -> None:
        self.uses.setdefault(name, set()).update(uses)
        if defined and name != UNNAMED:
            self.defined.add(name)


class Packing:
    """Paths are under graders/NAME. The defaults suit a language in which no tests are written."""

    # Whether the judge opens such files whatever the checks, so that their being opened shows no need.
    is_opened_unasked = False

    def outline(self, data: bytes) -> Outline:
        return Outline()

    def helpers(self, path: str, found: Outline, code: set[str], submission: Collection[str]) -> set[str]:
        """Those of `code` that this file uses directly. `submission` names the student's modules."""
        return set()

    def drivers(self, found: Outline, is_driver: bool) -> Collection[str]:
        """The words in a file that may name a driver that it needs."""
        return ()

    def included(self, path: str, found: Outline) -> set[str]:
        """The paths that a driver may take in as text."""
        return set()

    def how_to_hide(self, file: str) -> tuple[str, str]:
        """A name for a second file of tests, and the instruction that makes all of them hidden."""
        return f"hidden_{file}", "hide it in assignment.toml"

    def system_packages(self, assignment: Assignment) -> list[str]:
        """Debian's packages. Of `a|b`, the first that exists is installed."""
        return []

    def carried(self, assignment: Assignment) -> dict[str, dict[str, bytes]]:
        """Copies of what may lie anywhere on the instructor's machine, by the key that lists them."""
        return {}


def packing_for(language: str) -> Packing:
    return capability(language, Packing) or Packing()


def packing_of_file(path: str, assignment: Assignment | None = None) -> Packing | None:
    """None if it is no source file. Only `assignment` knows the languages that it declares."""
    languages = registry.known(assignment) if assignment else registry.built_in()
    return next((packing_for(name) for name, info in languages.items() if info.reads(path)), None)
