"""Planting small bugs in a source file."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple


class Knockout(NamedTuple):
    """One line in the place of a function's whole body."""

    function: str
    line: int
    through: int
    text: str


class Edits(ABC):
    @property
    @abstractmethod
    def version(self) -> str:
        """It changes whenever `variants` may."""

    @abstractmethod
    def is_test(self, path: str) -> bool: ...

    @abstractmethod
    def variants(self, source: str) -> Iterator[tuple[str, str]]:
        """Each changed text of `source`, after the name of the function that the change is in.

        Each compiles, and differs from the source and from the others in more than layout.
        Raises SyntaxError if the source does not compile.
        """

    @abstractmethod
    def knockouts(self, source: str) -> Iterator[Knockout]: ...
