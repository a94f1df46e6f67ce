"""The translations that a student pack may hold: none of what only hidden checks say."""

import json

from fairmark.course.translations import Translations, path_in_grader
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files


def packed_translations(assignment: Assignment, packed: Files) -> dict[str, bytes]:
    """By their path in the course. `packed` is all else that the pack holds."""
    words = assignment.extension(Translations)
    phrases = words.found_in(data.decode(errors="replace") for data in packed.values())
    lines = (" = ".join(json.dumps(text, ensure_ascii=False) for text in pair) for pair in phrases.items())
    path = f"graders/{assignment.name}/{path_in_grader(assignment.locale)}"
    return {path: "".join(f"{line}\n" for line in lines).encode()} if phrases else {}
