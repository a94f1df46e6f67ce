"""The translations that a student pack may hold: none of what only hidden checks say."""

import json

from fairmark.course.translations import Translations, path_in_grader
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.files import Files


def packed_translations(assignment: Assignment, visible: Plan, packed: Files) -> dict[str, bytes]:
    """By their path in the course. `packed` are the pack's tests and data."""
    words = assignment.extension(Translations)
    texts = [text for check in visible.checks for text in (check.title, check.hint, check.void, check.credit)]
    phrases = words.found_in(
        [*filter(None, texts), *(data.decode(errors="replace") for data in packed.values())]
    )
    headings = {assignment.title, *(group.title for group in assignment.groups)}
    phrases |= {
        phrase: translation for phrase, translation in words.phrases.items() if translation in headings
    }
    lines = (" = ".join(json.dumps(text, ensure_ascii=False) for text in pair) for pair in phrases.items())
    path = f"graders/{assignment.name}/{path_in_grader(assignment.locale)}"
    return {path: "".join(f"{line}\n" for line in lines).encode()} if phrases else {}
