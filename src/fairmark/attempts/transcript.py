"""The calls that a test made, written the way that the student could repeat them."""

import re
from collections import Counter, deque
from typing import NamedTuple

from fairmark.languages.capabilities.calls import calls_in
from fairmark.model.results import Call
from fairmark.model.text import shortened, storable

_KEPT = 400
_SHOWN = 40
# Stands for an object until we know whether it needs a name.
_MENTION = re.compile("\0([0-9]+)\0")


class _Entry(NamedTuple):
    text: str
    result: str
    raised: bool
    made: int | None
    minor: bool


class Transcript:
    def __init__(self, language: str) -> None:
        self.notation = calls_in(language)
        self._entries: deque[_Entry] = deque(maxlen=_KEPT)
        self._count = 0
        self._classes: list[str] = []

    def mention(self, class_name: str) -> str:
        """A placeholder for a new object."""
        self._classes.append(class_name)
        return f"\0{len(self._classes) - 1}\0"

    def record(
        self, text: str, result: str, *, raised: bool = False, made: str = "", minor: bool = False
    ) -> None:
        """`made` is the mention of the object that it returned. A minor call shows only if it is last."""
        self._count += not minor
        if self._entries and self._entries[-1].minor:
            self._entries.pop()
        self._entries.append(_Entry(text, result, raised, int(made[1:-1]) if made else None, minor))

    def calls(self, everything: bool = False) -> tuple[tuple[Call, ...], int]:
        """The latest calls, and how many came before them."""
        entries = list(self._entries)
        uses = Counter(int(n) for entry in entries for n in _MENTION.findall(entry.text + entry.result))
        names: dict[int, str] = {}
        per_class: Counter[str] = Counter()

        def name(match: re.Match[str]) -> str:
            number = int(match[1])
            if number not in names:
                stem = _variable_for(self._classes[number]) if number < len(self._classes) else "x"
                per_class[stem] += 1
                names[number] = f"{self.notation.member(stem)}{per_class[stem]}"
            return names[number]

        calls = []
        for entry in entries:
            text = _MENTION.sub(name, entry.text)
            if entry.made is not None and uses[entry.made] == 1 and self._is_short_construction(text):
                names[entry.made] = text
                continue
            if entry.made is not None and uses[entry.made]:
                text = _MENTION.sub(name, f"\0{entry.made}\0 = ") + text
            result = _MENTION.sub(name, entry.result)
            calls.append(Call(storable(shortened(text, 400)), storable(shortened(result, 400)), entry.raised))
        shown = _KEPT if everything else _SHOWN
        return tuple(calls[-shown:]), max(0, len(calls) - shown) + max(0, self._count - _KEPT)

    def _is_short_construction(self, text: str) -> bool:
        return len(text) <= 60 and text.removeprefix(self.notation.new)[:1].isupper()


def _variable_for(class_name: str) -> str:
    words = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in class_name)
    return re.sub(r"^_+|(?<=[0-9])_", "", words)
