"""Takes a student's names out of what the desk shows of their work."""

import re
from collections.abc import Callable

from fairmark.model.results import SubmissionResult
from fairmark.sheets.matching import MEMBER_NAMES, aliases

_BLOT = "▒▒▒"
_SHORTEST = 3


def blotter(result: SubmissionResult) -> Callable[[str], str]:
    """A single word of a name counts only with its capital, or a student called Max would lose `max`."""
    names = [result.name, *result.lms_ids.get(MEMBER_NAMES, "").split("|")]
    words = {word for name in names for word in re.findall(r"[^\W\d_]+", name) if len(word) >= _SHORTEST}
    whole = {name for name in (*aliases(result), *(n for n in names if " " in n)) if len(name) >= _SHORTEST}
    choices = [f"(?i:{re.escape(name)})" for name in sorted(whole, key=len, reverse=True)]
    choices += [spelling for word in sorted(words) for spelling in (word.capitalize(), word.upper())]
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(choices) or '(?!)'})(?![^\W_])")
    return lambda text: pattern.sub(_BLOT, text)
