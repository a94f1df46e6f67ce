"""Tells a check that the machine or the sandbox failed from one that the student did."""

import re

from fairmark.attempts.context import Examination
from fairmark.judge.client import JudgeDied
from fairmark.languages import registry
from fairmark.model.assignment import Limits
from fairmark.model.errors import MachineError
from fairmark.model.text import Text

_CAN_KILL = re.compile(rb"SIGKILL|\bos\.kill|raise_signal|destroyForcibly|\bkill\W+(?:9|KILL)")


def missing_from_sandbox(examination: Examination, limits: Limits) -> Text | None:
    """After a failed check: what the code needs that this sandbox lacks.

    Raises MachineError if the machine ran short, since that casts doubt on the other checks too.
    """
    sandbox, files = examination.runtime.sandbox, examination.build.files
    if shortage := sandbox.shortages.first(limits):
        raise MachineError(shortage)
    sources = [data for path, data in files.items() if registry.is_source(path, examination.assignment)]
    if sandbox.saw_a_kill and not any(map(_CAN_KILL.search, sources)):
        # Like a judge's death, it earns the submission a second try.
        raise JudgeDied("The machine killed the program, as it does when memory runs out. Try fewer --jobs.")
    return next((lack.reason for lack in sandbox.lacks if any(map(lack.is_needed_by, sources))), None)
