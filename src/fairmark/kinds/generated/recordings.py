"""The file that holds one generated check's cases and the reference's answers, a case on each line."""

import json
from dataclasses import dataclass, replace
from typing import Any

from fairmark.kinds.generated.naming import path_for
from fairmark.kinds.generated.values import decode, text_of
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError

_FORMAT = 1


@dataclass(frozen=True)
class Case:
    """Inputs and answers are in the form that `values.encode` gives."""

    # Which draw it was. With the seed, this is enough to draw it again.
    number: int
    inputs: dict[str, Any]
    answers: list[Any]

    @property
    def key(self) -> str:
        return text_of(self.inputs)


@dataclass(frozen=True)
class Recording:
    # The stage whose own reference answered, if it has one.
    stage: str | None
    # The version that drew the cases. Replaying them needs none.
    hypothesis: str
    # The inputs that are lists of steps, and whether any value is one that Hypothesis can simplify.
    steps: tuple[str, ...]
    simplifies: bool
    cases: tuple[Case, ...]

    def dump(self) -> bytes:
        head = {"format": _FORMAT, **vars(self), "cases": len(self.cases)}
        lines = [head, *map(vars, self.cases)]
        return "".join(f"{text_of(line)}\n" for line in lines).encode(errors="backslashreplace")

    def is_like(self, other: "Recording") -> bool:
        # As text, since NaN is not equal to itself.
        return replace(self, hypothesis=other.hypothesis).dump() == other.dump()


def parse(data: bytes) -> Recording | None:
    """None if it is damaged."""
    try:
        head, *lines = (json.loads(line) for line in data.splitlines() if line.strip())
        cases = tuple(Case(**line) for line in lines)
        for case in cases:
            decode([*case.inputs.values(), *case.answers])
        if head["format"] != _FORMAT or not 0 < len(cases) == head["cases"]:
            return None
        return Recording(head["stage"], head["hypothesis"], tuple(head["steps"]), head["simplifies"], cases)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def load(assignment: Assignment, key: str) -> Recording:
    data = assignment.recordings.get(path_for(key))
    if recording := parse(data or b""):
        return recording
    problem = "are missing" if data is None else "cannot be read"
    fix = f"Write them with: fairmark record {assignment.name}"
    raise CourseError(
        f"{assignment.goldens / path_for(key)}: the cases of {key.rpartition('#')[0]} {problem}. "
        + (fix if assignment.reference else "Download the assignment again.")
    )
