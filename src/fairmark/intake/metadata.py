"""Reads the YAML file of a Gradescope export, in memory that does not grow with the results in it."""

from collections.abc import Iterable
from typing import Any

import yaml

from fairmark.intake import limits
from fairmark.intake.nodes import Node
from fairmark.model.errors import CourseError
from fairmark.model.handins import Refusal

_UNUSED = (":results", ":history")


def read_records(file: Node) -> dict[str, Any]:
    """Every value stays text, so that an id such as 007 is kept, and Ruby's tags mean nothing."""
    if file.size > limits.METADATA_MB * limits.MB:
        raise CourseError(f"{file.name} is larger than the limit of {limits.METADATA_MB} MB.")
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        records = _built(yaml.parse(file.read(file.size + 1), loader))
    except (yaml.YAMLError, Refusal, OSError) as error:
        raise CourseError(f"{file.name} cannot be read: {error}\nDownload the export again.") from None
    if not isinstance(records, dict):
        raise CourseError(f"{file.name} lists no submissions. Download the export again.")
    return records


def _built(events: Iterable[yaml.Event]) -> object:
    """yaml.load would hold every record's results at once, and crashes on deep nesting."""
    anchors: dict[str | None, object] = {}
    unfinished: list[tuple[str | None, list[object]]] = [(None, [])]
    for event in events:
        value: object
        if isinstance(event, yaml.CollectionStartEvent):
            if len(unfinished) > limits.METADATA_DEPTH:
                raise yaml.YAMLError(f"it is nested more than {limits.METADATA_DEPTH} deep.")
            unfinished.append((event.anchor, []))
            continue
        if isinstance(event, yaml.ScalarEvent):
            anchor, value = event.anchor, event.value
        elif isinstance(event, yaml.AliasEvent):
            anchor, value = None, anchors.get(event.anchor)
        elif isinstance(event, yaml.SequenceEndEvent):
            anchor, value = unfinished.pop()
        elif isinstance(event, yaml.MappingEndEvent):
            anchor, items = unfinished.pop()
            pairs = zip(items[::2], items[1::2], strict=True)
            value = {key: item for key, item in pairs if isinstance(key, str) and key not in _UNUSED}
        else:
            continue
        anchors[anchor] = value
        unfinished[-1][1].append(value)
    return next(iter(unfinished[0][1]), None)
