"""Tells a check that the machine or the sandbox failed from one that the student did."""

import re

from fairmark.attempts.context import Attempt
from fairmark.judge.client import JudgeDied
from fairmark.model.assignment import LANGUAGES
from fairmark.model.checks import Outcome
from fairmark.model.errors import MachineError

_CAN_KILL = re.compile(rb"SIGKILL|\bos\.kill|raise_signal|destroyForcibly|\bkill\W+(?:9|KILL)")


def unless_the_machines_fault(outcome: Outcome, attempt: Attempt) -> Outcome:
    """Raises MachineError if the machine ran short, since that casts doubt on the other checks too."""
    if not outcome.is_failure:
        return outcome
    sandbox = attempt.examination.runtime.sandbox
    if shortage := sandbox.shortages.first(attempt.limits):
        raise MachineError(shortage)
    sources = [data for path, data in attempt.files.items() if path.endswith(tuple(LANGUAGES.values()))]
    if sandbox.saw_a_kill and not any(map(_CAN_KILL.search, sources)):
        # Like a judge's death, it earns the submission a second try.
        raise JudgeDied("The machine killed the program, as it does when memory runs out. Try fewer --jobs.")
    for lack in sandbox.lacks:
        if any(map(lack.is_needed_by, sources)):
            if attempt.examination.is_reference:
                raise MachineError(str(lack.reason))
            return Outcome("not_graded", (lack.reason,))
    return outcome
