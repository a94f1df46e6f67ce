"""The judge's end of the replayer, and further calls made from those that the checks make."""

import ast
import json
import random
from collections.abc import Iterator, Sequence

from fairmark.languages.capabilities.replaying import Behaviour, Replaying, Script
from fairmark.languages.capabilities.tracing import PlainCall
from fairmark.languages.editing.source import Edit
from fairmark.languages.host import Host
from fairmark.model import faults
from fairmark.sandbox.base import compiled

_REPLAYER = "fairmark.languages.python.guest.replayer"
_CODE = ["bytes", compiled(_REPLAYER).hex()]
_TRIES_PER_CALL = 8


class PythonReplaying(Replaying):
    def replay(
        self, host: Host, source: bytes, edits: Sequence[Edit], scripts: Sequence[Script]
    ) -> list[list[Behaviour]]:
        request = [source.decode(), [edit[:3] for edit in edits], [(s.calls, s.most_steps) for s in scripts]]
        host.send({"op": "extra", "args": [_REPLAYER, _CODE, "replay", json.dumps(request)]})
        try:
            answers = [
                [
                    Behaviour(tuple(map(str, results)), str(effects), str(error))
                    for results, effects, error in one
                ]
                for one in json.loads(host.receive()["return"])
            ]
        except (LookupError, TypeError, ValueError, RecursionError):
            raise faults.garbled() from None
        if len(answers) != len(edits) or any(len(one) not in (0, len(scripts)) for one in answers):
            raise faults.garbled()
        return answers

    def variations(self, calls: Sequence[PlainCall], count: int) -> list[PlainCall]:
        """`count` for each function."""
        seen: dict[str, list[tuple[object, ...]]] = {}
        for name, text in calls:
            try:
                seen.setdefault(name, []).append(ast.literal_eval(text))
            except (ValueError, SyntaxError):
                continue
        found: list[PlainCall] = []
        for name, examples in seen.items():
            chance = random.Random(name)
            made = ((name, ascii(_varied(examples, chance))) for _ in range(count * _TRIES_PER_CALL))
            found += [call for call in dict.fromkeys(made if examples else ()) if call not in calls][:count]
        return found


def _varied(examples: list[tuple[object, ...]], chance: random.Random) -> tuple[object, ...]:
    """Single values come from the call's collections, or from the range of the other calls."""
    example = chance.choice(examples)
    varied = []
    for position, value in enumerate(example):
        others = [other[position] for other in examples if len(other) == len(example)]
        if isinstance(value, list | tuple):
            alike = [other for other in others if isinstance(other, list | tuple)]
            value = type(value)(_other_items(value, alike, chance))
        else:
            inside = [item for item in _items(example) if _is_like(item, value)]
            numbers = [other for other in others if type(other) is int]
            between = [chance.randint(min(numbers), max(numbers))] if numbers else others
            value = chance.choice(chance.choice([inside, others, between]))
        varied.append(value)
    return tuple(varied)


def _other_items(
    items: Sequence[object], alike: Sequence[Sequence[object]], chance: random.Random
) -> list[object]:
    """Some of them, in another order unless every example is sorted."""
    sizes = set(map(len, alike))
    # What has one size in every call may be a record, such as a point.
    if len(sizes) == 1:
        return list(chance.choice(alike))
    kept = [item for item in items if chance.random() < 0.7]
    if not all(map(_may_be_ordered, alike)) and chance.random() < 0.5:
        chance.shuffle(kept)
    return kept if kept or 0 in sizes else list(items)


def _may_be_ordered(items: Sequence[object]) -> bool:
    numbers = [item for item in items if isinstance(item, int | float)]
    return len(numbers) < len(items) or numbers == sorted(numbers)


def _items(value: object) -> Iterator[object]:
    yield value
    for item in value if isinstance(value, list | tuple) else ():
        yield from _items(item)


def _is_like(one: object, other: object) -> bool:
    return type(one) is type(other) and str(one).isalpha() == str(other).isalpha()


CAPABILITY = PythonReplaying()
