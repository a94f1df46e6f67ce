"""pytest and unittest files as checks."""

from fairmark.model.text import Text, say


def caveat() -> Text:
    return say(
        "These tests run in the same process as the submission, so code that was written to cheat could read "
        "them or tamper with their results."
    )
