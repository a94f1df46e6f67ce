"""The languages, and which one a submission is written in."""

import importlib
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from fairmark.course.model import LANGUAGES, Assignment
from fairmark.files import Files
from fairmark.spelling import folded
from fairmark.text import Text, say

if TYPE_CHECKING:
    from fairmark.languages.base import Language


def load(name: str) -> "Language":
    """A language is the class `Name` in the module `fairmark.languages.name.language`."""
    module = importlib.import_module(f"fairmark.languages.{name}.language")
    language: Language = getattr(module, name.capitalize())()
    return language


def detect(files: Files, assignment: Assignment) -> tuple[str | None, tuple[Text, ...]]:
    """The language to grade in, if there is one, and what the student should know about that."""
    sources = {name: [path for path in files if path.endswith(suffix)] for name, suffix in LANGUAGES.items()}
    present = [name for name in LANGUAGES if sources[name]]
    allowed = [name for name in assignment.languages if name in present]
    wanted = ", ".join(name.capitalize() for name in assignment.languages)
    if not present:
        suffixes = ", ".join(LANGUAGES[name] for name in assignment.languages)
        return None, (say("Your submission holds no source files ({suffixes}).", suffixes=suffixes),)
    if not allowed:
        sentence = say(
            "Your submission is in {found}, which this assignment does not allow. It accepts: {wanted}.",
            found=present[0].capitalize(),
            wanted=wanted,
        )
        return None, (sentence,)
    chosen = max(allowed, key=lambda name: _expected_files(sources[name], assignment))
    if len(present) == 1:
        return chosen, ()
    sentence = say(
        "Your submission holds both Python and Java files. Only the {chosen} ones were graded.",
        chosen=chosen.capitalize(),
    )
    return chosen, (sentence,)


def _expected_files(paths: Collection[str], assignment: Assignment) -> int:
    expected = {folded(PurePosixPath(path).stem) for path in (*assignment.reference_paths, *assignment.main)}
    return len(expected & {folded(PurePosixPath(path).stem) for path in paths})
