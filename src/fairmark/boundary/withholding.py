"""Questions that would show the student's code the expected value.

A check first runs without them, so that no object can learn the answer or lie about it. If it passes and one
was withheld, it runs again in a new host where all are asked, and must pass there too.
"""

from dataclasses import dataclass

# The allowance under which a check runs the second time.
ASK_EVERYTHING = "ask everything"


@dataclass(frozen=True)
class Withheld:
    """An operator that the student's class defines, and the answer that the judge gave in its place."""

    operator: str
    target: object
    operands: tuple[object, ...]
    answer: object
