"""Finds the name that someone probably meant."""

from collections.abc import Iterable

_LEAST_LIKENESS = 65


def closest(name: str, candidates: Iterable[str]) -> str | None:
    from rapidfuzz import fuzz, process

    best = process.extractOne(
        name, sorted(candidates), scorer=fuzz.ratio, processor=folded, score_cutoff=_LEAST_LIKENESS
    )
    return best[0] if best else None


def folded(name: str) -> str:
    """The same for `get_shape` and `getShape`."""
    return name.replace("_", "").replace("-", "").lower()


def suggestion(name: str, candidates: Iterable[str]) -> str:
    """The end of an error for the instructor: the near miss, or else all the choices."""
    choices = sorted(candidates)
    if near := closest(name, choices):
        return f"Did you mean '{near}'?"
    return f"Use one of: {', '.join(choices)}." if choices else "There are none to choose from."
