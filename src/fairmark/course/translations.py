"""A course's own titles, hints and messages in the language of its students: graders/NAME/translations/."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.toml_table import Table

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# A placeholder's value may be a phrase with placeholders of its own.
_DEEPEST = 6


@dataclass(frozen=True)
class Translations:
    """By the author's own words, in which `{name}` stands for whatever a test puts there."""

    phrases: dict[str, str] = field(default_factory=dict)

    def of(self, text: str, depth: int = _DEEPEST) -> str:
        """Text that has no translation stays as it is."""
        if text in self.phrases:
            return self.phrases[text]
        for pieces, translation in self._templates if depth else ():
            if (values := _values(pieces, text)) is not None:
                return self._filled(translation, values, depth - 1)
        return text

    def of_title(self, title: str) -> str:
        """A parametrised test's title ends in its case."""
        test, bracket, case = title.partition(" [")
        return self.phrases.get(title) or self.of(test) + bracket + case

    def found_in(self, texts: Iterable[str]) -> dict[str, str]:
        """The phrases that tell nothing which `texts` do not."""
        # In source code, a long string is written as several short ones.
        whole = re.sub(r"""["']\s*\+?\s*f?["']|\\(?=["'])""", "", "\0".join(texts))
        return {
            phrase: translation
            for phrase, translation in self.phrases.items()
            if all(words in whole for words in _PLACEHOLDER.split(phrase)[::2])
        }

    def _filled(self, translation: str, values: dict[str, str], depth: int) -> str:
        return _PLACEHOLDER.sub(lambda found: self.of(values[found[1]], depth), translation)

    @cached_property
    def _templates(self) -> list[tuple[list[str], str]]:
        """Words and placeholders' names by turns. The one with the most words is tried first."""
        split = [(_PLACEHOLDER.split(phrase), translation) for phrase, translation in self.phrases.items()]
        return sorted((one for one in split if one[0][1:]), key=lambda one: -sum(map(len, one[0][::2])))


def path_in_grader(locale: str) -> str:
    return f"translations/{locale}.toml"


def translated(assignment: Assignment) -> Assignment:
    """With its own titles in its locale, and the `Translations` for all else among its extensions."""
    file = assignment.graders / path_in_grader(assignment.locale)
    if not file.is_file():
        return assignment
    phrases = Table.parse(file.read_bytes(), file).data
    for phrase, translation in phrases.items():
        if not isinstance(translation, str):
            raise CourseError(f'{file}: \'{phrase}\' has no translation. Write "Your words" = "Translation".')
        if unknown := set(_PLACEHOLDER.findall(translation)) - set(_PLACEHOLDER.findall(phrase)):
            raise CourseError(f"{file}: '{phrase}' has no {{{min(unknown)}}}, which its translation uses.")
    words = Translations({phrase: str(text) for phrase, text in phrases.items() if text})
    return replace(
        assignment,
        title=words.of(assignment.title),
        groups=tuple(replace(group, title=words.of(group.title)) for group in assignment.groups),
        stages=tuple(replace(stage, title=words.of(stage.title)) for stage in assignment.stages),
        extensions=(*assignment.extensions, words),
    )


def _values(pieces: list[str], text: str) -> dict[str, str] | None:
    """No regular expression: the text may quote a student, who could make one backtrack."""
    start, end = len(pieces[0]), len(text) - len(pieces[-1])
    if start > end or not (text.startswith(pieces[0]) and text.endswith(pieces[-1])):
        return None
    values = {}
    for name, words in zip(pieces[1:-2:2], pieces[2:-1:2], strict=True):
        if (found := text.find(words, start, end)) < 0:
            return None
        values[name], start = text[start:found], found + len(words)
    return values | {pieces[-2]: text[start:end]}
