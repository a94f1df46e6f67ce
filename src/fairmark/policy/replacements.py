"""Corrected hand-ins, which are graded in place of the download's at every run."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from fairmark.intake import single_handin
from fairmark.intake.names import is_archive, is_junk
from fairmark.model.errors import CourseError
from fairmark.model.handins import Contents, Handin
from fairmark.model.spelling import suggestion
from fairmark.model.text import say
from fairmark.sheets.matching import by_alias, key


def replaced(folder: Path, handins: Sequence[Handin], expected_files: Collection[str]) -> dict[str, Handin]:
    """By id. Each keeps the time of the original, so an appeal is never late."""
    paths = [path for path in sorted(folder.iterdir()) if not is_junk(path.name)] if folder.is_dir() else []
    known = by_alias(handins) if paths else {}
    found: dict[str, tuple[Path, Handin]] = {}
    for path in (path for path in paths if not path.name.startswith(".")):
        if not path.is_dir() and not is_archive(path.name):
            raise CourseError(
                f"{path} is not a folder or an archive. Put it in a folder named by its student's id."
            )
        new = single_handin(path, expected_files=expected_files)
        old = known.get(new.id) or known.get(key(new.id))
        if old is None:
            advice = suggestion(new.id, [handin.id for handin in handins])
            raise CourseError(f"{path}: no student has the id '{new.id}'. {advice}")
        if old.id in found:
            raise CourseError(f"{found[old.id][0]} and {path} both replace the work of {old.id}. Keep one.")
        found[old.id] = path, replace(old, load=partial(_noted, new), versions=())
    return {student: handin for student, (_, handin) in found.items()}


def _noted(replacement: Handin) -> Contents:
    contents = replacement.load()
    note = say("Your instructor graded a corrected hand-in in place of the original.")
    return replace(contents, notes=(note, *contents.notes))
