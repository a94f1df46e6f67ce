"""Gives each id one hand-in. Rivals are graded only if they hold the same files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from fairmark.files import Files
from fairmark.intake.model import Contents, Handin
from fairmark.text import say


def settle(candidates: Sequence[tuple[str, Handin]]) -> tuple[tuple[Handin, ...], list[str]]:
    """The hand-ins in order of id, and a warning for each id that has rivals."""
    by_id: dict[str, list[tuple[str, Handin]]] = {}
    for source, handin in candidates:
        by_id.setdefault(handin.id, []).append((source, handin))
    handins, warnings = [], []
    for student, rivals in sorted(by_id.items()):
        handin = rivals[0][1]
        if len(rivals) > 1:
            sources = ", ".join(source for source, _ in rivals)
            warnings.append(
                f"{student} has {len(rivals)} hand-ins: {sources}. "
                "Unless they hold the same files, none is graded: remove all but one."
            )
            handin = replace(handin, load=partial(_if_alike, [rival for _, rival in rivals], sources))
        handins.append(handin)
    return tuple(handins), warnings


def _if_alike(rivals: list[Handin], sources: str) -> Contents:
    first = rivals[0].load()
    for rival in rivals[1:]:
        other = rival.load()
        if first.problem or other.problem or _unwrapped(first.files) != _unwrapped(other.files):
            return Contents(
                problem=say("There are different hand-ins for one student: {names}.", names=sources)
            )
    return first


def _unwrapped(files: Files) -> Files:
    while len({path.partition("/")[0] for path in files}) == 1 and all("/" in path for path in files):
        files = {path.partition("/")[2]: data for path, data in files.items()}
    return files
