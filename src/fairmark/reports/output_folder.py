"""Gives one run the use of an output folder, and what an earlier run left there."""

import itertools
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fairmark.model.errors import CourseError
from fairmark.model.results import Header, SubmissionResult
from fairmark.reports.draft import RECORD, locked
from fairmark.reports.record import DamagedRecord, read_results


@dataclass(frozen=True)
class Earlier:
    record: Path
    # None if there is no earlier run to read.
    header: Header | None = None
    # For the instructor, if the record was damaged: where it now is.
    damage: str = ""

    def results(self) -> Iterator[SubmissionResult]:
        return read_results(self.record)[1] if self.header else iter(())


@contextmanager
def output_folder(out: Path, assignment: str) -> Iterator[Earlier]:
    """Refuses a folder that another run is using, or that holds another assignment's marks."""
    with locked(out):
        yield _earlier(out / RECORD, assignment)


def _earlier(record: Path, assignment: str) -> Earlier:
    if not record.exists():
        return Earlier(record)
    try:
        header, results = read_results(record)
        if header.assignment != assignment:
            raise CourseError(
                f"{record.parent} holds the marks of '{header.assignment}'. Choose another --out folder."
            )
        deque(results, maxlen=0)
    except DamagedRecord:
        names = (record.with_name(f"results.damaged-{number}.json") for number in itertools.count(1))
        aside = record.rename(next(name for name in names if not name.exists()))
        return Earlier(record, damage=f"{record} was damaged. It is kept as {aside.name}, and written anew.")
    return Earlier(record, header)
