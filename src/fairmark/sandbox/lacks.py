"""What an ordinary computer has, and a sandbox without namespaces cannot give.

A program may catch the refusal and carry on wrongly, so a need is read from its sources, not its failure.
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from fairmark.model.text import Text, say

_IN_TMP = re.compile(rb"""["'](/(?:var/)?tmp)(?:/([^"'/\\\0\s]*)(/?)|["'])""")
_PROCESSES = re.compile(rb"(?:import|from)\b.*\bmultiprocessing\b")
_LOCKED = re.compile(rb"(?:Pool|Lock|Queue|Semaphore|Event|Condition|Barrier|Value|Array|Manager|Memory)\(")


@dataclass(frozen=True)
class Lack:
    is_needed_by: Callable[[bytes], bool]
    reason: Text


def _names_tmp(source: bytes) -> bool:
    """A folder that is in the real /tmp is someone else's, and no sandbox would show it."""
    return any(
        not (slash and os.path.isdir(os.path.join(root, name)))
        for root, name, slash in _IN_TMP.findall(source)
    )


def _looks_up_its_user(source: bytes) -> bool:
    return b"getpwuid(" in source or b"getpwnam(" in source


def _locks_between_processes(source: bytes) -> bool:
    return b"ProcessPoolExecutor(" in source or bool(_PROCESSES.search(source) and _LOCKED.search(source))


WITHOUT_NAMESPACES = (
    Lack(_names_tmp, say("This sandbox cannot give a program its own /tmp. It needs bubblewrap.")),
    Lack(_looks_up_its_user, say("This sandbox has no entry for its user. It needs bubblewrap.")),
    # Such locks live in /dev/shm.
    Lack(_locks_between_processes, say("This sandbox cannot run multiprocessing. It needs bubblewrap.")),
)
