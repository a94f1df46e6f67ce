"""Makes the same plain calls on many edited copies of a file, in one host and far faster than checks run."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairmark.languages.capabilities.tracing import PlainCall
from fairmark.languages.editing.source import Edit
from fairmark.languages.host import Host


@dataclass(frozen=True)
class Script:
    """Calls that are made in turn on a freshly loaded file."""

    calls: tuple[PlainCall, ...]
    most_steps: int


class Behaviour(NamedTuple):
    """What a script did, as digests that can only be compared."""

    # One for each call that returned: the type and a digest of its value.
    results: tuple[str, ...]
    # What was printed, and what became of the arguments.
    effects: str
    # How it ended early, if it did.
    error: str


class Replaying(ABC):
    @abstractmethod
    def replay(
        self, host: Host, source: bytes, edits: Sequence[Edit], scripts: Sequence[Script]
    ) -> list[list[Behaviour]]:
        """Each edit's behaviour in each script: none if it does not compile or end. May raise a Fault."""

    @abstractmethod
    def variations(self, calls: Sequence[PlainCall], count: int) -> list[PlainCall]:
        """Further calls like these, which keep such properties as a list's order."""
