"""What lies in a download under no student's name. If it may be somebody's work, a mark waits."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from fairmark.intake import names
from fairmark.intake.layouts.sorting import Sorting, opened, refused
from fairmark.intake.nodes import Node, file_names
from fairmark.model.handins import Handin
from fairmark.model.text import say
from fairmark.sheets.sheet import plain


def place(sorting: Sorting) -> list[str]:
    """Make each stray a version of the students that it names, or else a hand-in that is not graded.

    Returns a warning for each of the others, which can change no mark.
    """
    warnings = []
    by_name: dict[str, dict[str, Handin]] = defaultdict(dict)
    for _, handin in sorting.candidates if sorting.unplaced else ():
        words = _words(handin.name)
        logins = handin.lms_ids.get("username", "").split("|")
        for name in (handin.id, handin.name, "".join(reversed(words)), *handin.members, *logins):
            by_name[plain(name)][handin.id] = handin
    for node in sorting.unplaced:
        if not (by_name and _may_be_work(node, sorting.expected_files)):
            advice = " If its name holds a student's id, give a pattern." * names.is_source(
                node.name, sorting.expected_files
            )
            warnings.append(f"{node.name} belongs to no student, and was not graded.{advice}")
        elif len(owners := _owners(node, by_name)) == 1:
            load = sorting.loader([opened(node)])
            sorting.candidates.append((node.name, Handin(owners[0], load)))
        else:
            problem = say(
                "{name} may be a student's work, but is not named like the other hand-ins. "
                "Rename it, or take it out of the download.",
                name=node.name,
            )
            sorting.candidates.append((node.name, Handin(node.name, refused(problem))))
    return warnings


def _may_be_work(node: Node, expected: Collection[str]) -> bool:
    if node.name.startswith("."):
        return False
    try:
        return any(names.may_hold_work(name, expected) for name in file_names([node]))
    except OSError:
        return True


def _owners(node: Node, by_name: dict[str, dict[str, Handin]]) -> list[str]:
    """The ids with the longest name that is a run of the node's words."""
    words = _words(node.name if node.kind == "folder" else PurePosixPath(node.name).stem)[:30]
    runs = {"".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
    known = runs & by_name.keys()
    longest = max(map(len, known), default=0)
    return sorted({student for run in known if len(run) == longest for student in by_name[run]})


def _words(name: str) -> list[str]:
    return list(filter(None, map(plain, re.split(r"[\W_]+", name))))
