"""Blackboard: `Lab 1_studenta_attempt_2026-03-01-23-10-05_Main.java`, and a receipt for each attempt."""

import os.path
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from fairmark.intake.layouts.sorting import Sorting, refused
from fairmark.intake.limits import MB, RECEIPT_MB
from fairmark.intake.names import parts_of, repaired
from fairmark.intake.nodes import Node
from fairmark.intake.versions import of_attempts
from fairmark.model.handins import Contents, Handin, Refusal, Version
from fairmark.model.text import say

_ENTRY = re.compile(r"(?P<prefix>.+?_.+?)_[^\W\d_]+_(?P<stamp>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
# A receipt's labels are translated, so only their shape is matched.
_NAME_LINE = re.compile(r"[^:\n]++: *+(?P<name>.{0,300}) \((?P<user>[^()\n]+)\)")
_FILE_LINES = re.compile(
    r"^[ \t]++[^:\n]++: *+(?P<original>.++)\n[ \t]++[^:\n]++: *+(?P<stored>.+)$", re.MULTILINE
)


@dataclass
class _Attempt:
    receipt: str = ""
    oversized_receipt: str = ""
    # By the name that each has after the stamp.
    files: dict[str, Node] = field(default_factory=dict)


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("Blackboard download", expected_files)
    by_prefix: dict[str, dict[datetime, _Attempt]] = defaultdict(lambda: defaultdict(_Attempt))
    for node in nodes:
        entry = _ENTRY.fullmatch(node.name) if node.kind != "unsafe" else None
        moment = _moment(entry["stamp"]) if entry else None
        if not entry or not moment:
            sorting.unplaced.append(node)
        elif entry["file"]:
            by_prefix[entry["prefix"]][moment].files[entry["file"]] = node
        elif node.size > RECEIPT_MB * MB:
            by_prefix[entry["prefix"]][moment].oversized_receipt = node.name
        else:
            by_prefix[entry["prefix"]][moment].receipt = _text(node)
    title = _title(by_prefix)
    for prefix, attempts in by_prefix.items():
        _add(sorting, prefix.removeprefix(title), attempts)
    return sorting


def _moment(stamp: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
    return None


def _text(receipt: Node) -> str:
    with suppress(Refusal, OSError):  # The file names say all that is needed.
        return receipt.read(RECEIPT_MB * MB).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return ""


def _title(by_prefix: dict[str, dict[datetime, _Attempt]]) -> str:
    """With its closing underscore. Both the title and a user name can hold others."""
    for prefix, attempts in by_prefix.items():
        for attempt in attempts.values():
            if (line := _NAME_LINE.match(attempt.receipt)) and prefix.endswith("_" + line["user"]):
                return prefix.removesuffix(line["user"])
    shared = os.path.commonprefix([prefix[:-1] for prefix in by_prefix])  # noqa: RUF071 (they are not paths)
    return shared[: shared.rfind("_") + 1]


def _add(sorting: Sorting, student: str, attempts: dict[datetime, _Attempt]) -> None:
    # An attempt without files is usually a remark about the one before it.
    moments = sorted(moment for moment in attempts if attempts[moment].files) or [max(attempts)]
    line = _NAME_LINE.match(attempts[moments[-1]].receipt)
    versions = of_attempts(
        [_version(sorting, moment, attempts[moment]) for moment in moments], sorting.expected_files
    )
    sorting.add_versions(Handin(student, Contents, line["name"] if line else ""), versions)


def _version(sorting: Sorting, moment: datetime, attempt: _Attempt) -> Version:
    originals = {
        repaired(found["stored"]): found["original"] for found in _FILE_LINES.finditer(attempt.receipt)
    }
    files = [
        node.renamed(_file_name(originals.get(node.name, "")) or name) for name, node in attempt.files.items()
    ]
    load = sorting.loader(files, has_text=not files)
    if attempt.oversized_receipt:
        load = refused(
            say("{name} holds more than {limit} MB.", name=attempt.oversized_receipt, limit=RECEIPT_MB)
        )
    # A spreadsheet would turn a bare date into one of its own.
    return Version(f"attempt_{moment:%Y-%m-%d-%H-%M-%S}", load, moment)


def _file_name(original: str) -> str:
    """Students can write in a receipt, so take no path from it."""
    return next((part for part in reversed(parts_of(repaired(original))) if part != ".."), "")
