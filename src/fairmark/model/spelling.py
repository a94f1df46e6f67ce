"""Finds the name that someone probably meant."""

from collections.abc import Iterable

_LEAST_LIKENESS = 0.65


def closest(name: str, candidates: Iterable[str]) -> str | None:
    # The library's matcher loads in a millisecond, and each submission's judge would load it afresh.
    from difflib import SequenceMatcher

    wanted = folded(name)
    likeness = {known: SequenceMatcher(None, folded(known), wanted).ratio() for known in sorted(candidates)}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best is not None and likeness[best] >= _LEAST_LIKENESS else None


def folded(name: str) -> str:
    """The same for `get_shape` and `getShape`."""
    return name.replace("_", "").replace("-", "").lower()


def suggestion(name: str, candidates: Iterable[str]) -> str:
    """The end of an error for the instructor: the near miss, or else all the choices."""
    choices = sorted(candidates)
    if near := closest(name, choices):
        return f"Did you mean '{near}'?"
    return f"Use one of: {', '.join(choices)}." if choices else "There are none to choose from."
