"""Brightspace: `1001-500 - Student A - Mar 1, 2026 910 AM` for each upload, as a folder or a prefix."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime

from fairmark.intake.layouts.sorting import Sorting, opened
from fairmark.intake.nodes import Node
from fairmark.intake.versions import of_attempts
from fairmark.model.handins import Contents, Handin, Version
from fairmark.sheets.values import parse_moment

# A site may put the login before the name. The date is in the language of whoever downloaded it.
_ENTRY = re.compile(
    r"(?P<user>\d+)(?:-\d+)? - (?:(?P<login>\S+) - )?(?P<name>.+?) ?- "
    r"(?P<when>(?P<day>[^-]{0,30}\b20\d\d(?:-\d\d-\d\d)?),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)"
    r"(?P<half> ?[AaPp]\.? ?[Mm]\.?)?(?: ?\(\d+\))?)(?: ?- (?P<file>.+))?"
)


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("Brightspace download", expected_files)
    uploads = [node for node in nodes if node.name != "index.html"]
    for entries in sorting.grouped(uploads, _ENTRY, lambda entry: entry["user"]):
        _add(sorting, entries)
    return sorting


def _add(sorting: Sorting, entries: list[tuple[re.Match[str], Node]]) -> None:
    files: dict[str, list[Node]] = defaultdict(list)
    for entry, node in entries:
        files[entry["when"]].append(node.renamed(entry["file"]) if entry["file"] else opened(node))
    moments = {entry["when"]: _moment(entry) for entry, _ in entries}
    uploads = [Version(when, sorting.loader(nodes), moments[when]) for when, nodes in files.items()]
    if len(set(filter(None, moments.values()))) == len(uploads):
        uploads = of_attempts(
            sorted(uploads, key=lambda upload: upload.submitted_at or datetime.min), sorting.expected_files
        )
    user, login, name = entries[0][0].group("user", "login", "name")
    ids = {"brightspace": user} | ({"username": login} if login else {})
    sorting.add_versions(Handin(f"{name}_{user}", Contents, name, lms_ids=ids), uploads)


def _moment(entry: re.Match[str]) -> datetime | None:
    half = re.sub(r"\W", "", entry["half"] or "").upper()
    with suppress(ValueError):
        moment = parse_moment(f"{entry['day']} {entry['hour']}:{entry['minute']} {half}".strip(), None)
        return moment if isinstance(moment, datetime) else None
    return None
