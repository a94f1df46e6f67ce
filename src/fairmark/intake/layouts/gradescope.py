"""A Gradescope export: `submission_70001/` folders, and a YAML file that says whose each is."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from fairmark.errors import CourseError
from fairmark.intake.layouts.sorting import Sorting, opened
from fairmark.intake.model import Handin, Refusal
from fairmark.intake.nodes import Node
from fairmark.sheets.values import parse_moment

_METADATA = "submission_metadata.yml"


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("Gradescope export", expected_files)
    metadata = next((node for node in nodes if node.name == _METADATA and node.kind == "file"), None)
    if metadata is None or not any(node.name.startswith("submission_") for node in nodes if node != metadata):
        return sorting
    records = _records(metadata)
    for node in nodes:
        if node.name in records or (node.kind == "folder" and node.name.startswith("submission_")):
            _add(sorting, node, records.pop(node.name, None))
        elif node is not metadata:
            sorting.unplaced.append(node)
    sorting.warnings += [f"{_METADATA} lists {name}, which is not in the download." for name in records]
    return sorting


def _records(metadata: Node) -> dict[str, Any]:
    import yaml

    # This loader builds no objects, ignores Ruby's tags, and leaves an id such as 007 as text.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        records = yaml.load(metadata.read(metadata.size + 1), loader)
    except (yaml.YAMLError, Refusal, OSError) as error:
        raise CourseError(f"{_METADATA} cannot be read: {error}\nDownload the export again.") from None
    if not isinstance(records, dict):
        raise CourseError(f"{_METADATA} lists no submissions. Download the export again.")
    return records


def _add(sorting: Sorting, node: Node, record: object) -> None:
    submitters = _field(record, "submitters")
    people = [person for person in submitters if isinstance(person, dict)] if submitters else []
    emails, numbers, names = ([_text(person, key) for person in people] for key in ("email", "sid", "name"))
    # The address is the account; the other two are optional, and need not be unique.
    ids = sorted(
        filter(None, (next(filter(None, own), "") for own in zip(emails, numbers, names, strict=True)))
    )
    if not ids:
        sorting.warnings.append(
            f"{_METADATA} does not say whose {node.name} is. It was graded under that name."
        )
    lms_ids = {"email": "|".join(filter(None, emails)), "sid": "|".join(filter(None, numbers))}
    handin = Handin(
        "+".join(ids) or node.name,
        sorting.loader([opened(node)]),
        ", ".join(filter(None, names)),
        tuple(ids) if len(ids) > 1 else (),
        {kind: value for kind, value in lms_ids.items() if value},
        _moment(_text(record, "created_at")),
    )
    sorting.candidates.append((node.name, handin))


def _field(record: object, key: str) -> Any:
    return record.get(":" + key, record.get(key)) if isinstance(record, dict) else None


def _text(record: object, key: str) -> str:
    value = _field(record, key)
    return value.strip() if isinstance(value, str) and value not in ("~", "null") else ""


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        moment = parse_moment(text, None)
        return moment if isinstance(moment, datetime) else None
    return None
