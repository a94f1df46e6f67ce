"""A source file as tokens, blind to names and layout, for similarity."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from fairmark.languages.info import LanguageInfo

# Its code, its offset in bytes, the numbers of its block and statement, and the hashes of its own name, its
# function's and its class's. A name's code is 0. A block is a function, or the rest of a class or of the
# file. The hash is 0 of what is no name, and of what runs although nothing names it.
Token = tuple[int, int, int, int, int, int, int]


class Tokens(ABC):
    @abstractmethod
    def tokens(self, source: bytes, language: LanguageInfo) -> Iterator[Token]:
        """`source` is UTF-8, and need not be valid code."""
