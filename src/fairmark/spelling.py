"""Finds the name that someone probably meant."""

from collections.abc import Iterable

_LEAST_LIKENESS = 0.65


def closest(name: str, candidates: Iterable[str]) -> str | None:
    # The library's matcher loads in a millisecond, and each submission's judge would load it afresh.
    from difflib import get_close_matches

    spellings = {folded(candidate): candidate for candidate in sorted(candidates, reverse=True)}
    best = get_close_matches(folded(name), spellings, n=1, cutoff=_LEAST_LIKENESS)
    return spellings[best[0]] if best else None


def folded(name: str) -> str:
    """The same for `get_shape` and `getShape`."""
    return name.replace("_", "").replace("-", "").lower()


def suggestion(name: str, candidates: Iterable[str]) -> str:
    """The end of an error for the instructor: the near miss, or else all the choices."""
    choices = sorted(candidates)
    if near := closest(name, choices):
        return f"Did you mean '{near}'?"
    return f"Use one of: {', '.join(choices)}." if choices else "There are none to choose from."
