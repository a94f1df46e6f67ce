"""Finds the first error in what any compiler printed, and the student's line for it."""

import posixpath
import re
from collections.abc import Collection, Iterator

from fairmark.model import faults
from fairmark.model.faults import Fault
from fairmark.model.results import Frame
from fairmark.model.text import shortened

_ERROR = re.compile(
    r"(?:^|: |\*\*\* )(?:fatal )?error(?:\[\w+\]| \w+)?: (?!ld returned|linker command)(?:\S+\.o: )?(.*)"
    r"|: ((?:undefined reference|multiple definition).*)|^(\w+Error: .*)",
    re.IGNORECASE,
)
_PLACE = re.compile(r"([^\s:\"'(]+(?: \(\d+\))?\.\w+|[Mm]akefile)(?::|\"?,? line |\()(\d{1,9})")
_LINES_SHOWN = 12


def first_error(printed: str, files: Collection[str], folder: str) -> Fault:
    """`files` are the student's, and the compiler ran in `folder`."""
    lines = [shortened(line, 400) for line in printed.strip().splitlines()[:5000]] or [""]
    # A line of source that is quoted under a warning may hold the word too.
    found = ((n, _ERROR.search(line)) for n, line in enumerate(lines) if not line.startswith((" ", "\t")))
    at, error = next(((n, match) for n, match in found if match), (0, None))
    # An error inside a library's file follows the line that led there. Other places follow their error.
    before = lines[:at][::-1] if _PLACE.search(lines[at]) else []
    places = (frame for line in (lines[at], *before, *lines[at:]) for frame in _places(line, files, folder))
    summary = next(filter(None, error.groups()), "") if error else lines[0]
    detail = "\n".join([summary, *lines[at : at + _LINES_SHOWN]])
    return faults.does_not_compile(tuple(filter(None, [next(places, None)])), detail)


def _places(line: str, files: Collection[str], folder: str) -> Iterator[Frame]:
    for place in _PLACE.finditer(line):
        written = line[: place.end(1)]
        # A name may hold spaces.
        starts = [place.start(), *(space.end() for space in re.finditer("^| ", line[: place.start()]))]
        paths = (posixpath.normpath(folder + written[start:]) for start in starts)
        if path := next((path for path in paths if path in files), None):
            yield Frame(path, int(place[2]))
