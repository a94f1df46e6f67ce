"""Which files the instructor's tests open, so that a pack can hold those and no others."""

import os
import sys


def watch_opened_files() -> set[str]:
    """The set grows for the rest of this process's life, which in a judge's fork is one job."""
    opened: set[str] = set()

    def note(event: str, args: tuple[object, ...]) -> None:
        if event in ("open", "sqlite3.connect") and isinstance(args[0], str | bytes | os.PathLike):
            opened.add(os.path.abspath(os.fsdecode(args[0])))

    sys.addaudithook(note)
    return opened
