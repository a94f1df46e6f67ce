"""Tokens by Pygments' lexer for the language's suffix. Without one, every word is taken for a name."""

import zlib
from collections.abc import Iterator
from functools import cache

from pygments.lexer import Lexer, RegexLexer
from pygments.lexers import find_lexer_class_for_filename, get_lexer_by_name
from pygments.token import Comment, Literal, Name, Punctuation, String, Text
from pygments.util import ClassNotFound

from fairmark.languages.capabilities.tokens import Token, Tokens
from fairmark.languages.info import LanguageInfo


class _Words(RegexLexer):
    tokens = {"root": [(r"\s+", Text), (r'"[^"\n]*+"|\d+', Literal), (r"\w+", Name), (r".", Punctuation)]}  # noqa: RUF012


class _LexedTokens(Tokens):
    def tokens(self, source: bytes, language: LanguageInfo) -> Iterator[Token]:
        """A statement ends at a semicolon or a brace, or else with its line; a block at a last brace."""
        text = source.decode()
        ends = (";", "{", "}") if ";\n" in text else ("\n",)
        offset = block = statement = depth = 0
        for _, kind, word in _lexer(language).get_tokens_unprocessed(text):
            if word.strip() and not _is_any(kind, Comment, String.Doc):
                is_name = _is_any(kind, Name) and not _is_any(kind, Name.Builtin)
                yield 0 if is_name else zlib.crc32(word.strip().encode()), offset, block, statement, 0, 0, 0
            offset += len(word.encode())
            if not _is_any(kind, Literal, Comment):
                statement += any(end in word for end in ends)
                depth += word.count("{") - word.count("}")
                block += "}" in word and depth <= 0


def _is_any(kind: tuple[str, ...], *families: tuple[str, ...]) -> bool:
    return any(kind[: len(family)] == family for family in families)


@cache
def _lexer(language: LanguageInfo) -> Lexer:
    try:
        return get_lexer_by_name(language.name)
    except ClassNotFound:
        lexer: Lexer = (find_lexer_class_for_filename(f"x{language.suffixes[0]}") or _Words)()
        return lexer


CAPABILITY = _LexedTokens()
