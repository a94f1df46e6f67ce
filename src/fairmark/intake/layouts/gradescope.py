"""A Gradescope export: `submission_70001/` folders, and a YAML file that says whose each is."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from fairmark.intake.layouts.sorting import Sorting, opened, refused
from fairmark.intake.nodes import Node
from fairmark.model.handins import Contents, Handin
from fairmark.model.text import say
from fairmark.sheets.values import parse_moment

_METADATA = "submission_metadata.yml"


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("Gradescope export", expected_files)
    metadata = next((node for node in nodes if node.name == _METADATA and node.kind == "file"), None)
    if metadata is None or not any(node.name.startswith("submission_") for node in nodes if node != metadata):
        return sorting
    from fairmark.intake.metadata import read_records  # YAML is slow to import.

    handins = {name: _handin(name, record) for name, record in read_records(metadata).items()}
    has_owners = any(handin.id != name for name, handin in handins.items())
    for node in nodes:
        if node.name in handins or (node.kind == "folder" and node.name.startswith("submission_")):
            handin = handins.pop(node.name, Handin(node.name, Contents))
            load = sorting.loader([opened(node)])
            if has_owners and handin.id == node.name:
                load = refused(say("{file} does not say whose {name} is.", file=_METADATA, name=node.name))
            sorting.candidates.append((node.name, replace(handin, load=load)))
        elif node is not metadata:
            sorting.unplaced.append(node)
    for name, handin in handins.items():
        if handin.id != name:
            load = refused(
                say("{file} lists {name}, which is not in the download.", file=_METADATA, name=name)
            )
            sorting.candidates.append((name, replace(handin, load=load)))
    return sorting


def _handin(folder: str, record: object) -> Handin:
    """Without its files."""
    submitters = _field(record, "submitters")
    people = [person for person in submitters if isinstance(person, dict)] if submitters else []
    emails, numbers, names = ([_text(person, key) for person in people] for key in ("email", "sid", "name"))
    # The address is the account; the other two are optional, and need not be unique.
    ids = sorted(
        filter(None, (next(filter(None, own), "") for own in zip(emails, numbers, names, strict=True)))
    )
    lms_ids = {"email": "|".join(filter(None, emails)), "sid": "|".join(filter(None, numbers))}
    return Handin(
        "+".join(ids) or folder,
        Contents,
        ", ".join(filter(None, names)),
        tuple(ids) if len(ids) > 1 else (),
        {kind: value for kind, value in lms_ids.items() if value},
        _moment(_text(record, "created_at")),
    )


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
