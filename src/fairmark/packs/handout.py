"""The part of a student pack that its student opens: the handout, the starter code and the provided files."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from fairmark.course.loading import PACK_FILE
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files, read_tree, write_whole
from fairmark.model.text import say
from fairmark.reports.wording import wording

# Beside pack.json: the digest of each file that the last pack put in the student's folder.
RECORD = "handed-out.json"
_HANDOUT, _GUIDE = "handout.md", "CHECKING.md"


def files_for(assignment: Assignment, out: Path, wheel: str | None) -> dict[str, bytes]:
    """At the top of the pack; or, beside other assignments, in a folder named after this one."""
    others = {path.parent.name for path in out.glob(f"graders/*/{PACK_FILE}")} - {assignment.name}
    earlier = earlier_digests(out, assignment.name)
    is_at_top = _GUIDE in earlier if earlier else not others
    folder = "" if is_at_top else f"{assignment.name}/"
    files = read_tree(assignment.graders / "starter") | dict(assignment.provided)
    if (assignment.graders / _HANDOUT).is_file():
        files[_HANDOUT] = (assignment.graders / _HANDOUT).read_bytes()
    files[_GUIDE] = _guide(assignment, wheel and ("./" if is_at_top else "../") + wheel).encode()
    return {folder + path: data for path, data in files.items()}


def _guide(assignment: Assignment, wheel: str | None) -> str:
    words = wording(assignment.locale)
    install = [
        words(say("Install fairmark once, with Python 3.11 or later:")),
        f"    python -m pip install {wheel}",
    ]
    paragraphs = [
        f"# {assignment.title}",
        words(say("Write your work in this folder, beside the files that are here.")),
        *(install if wheel else [words(say("Your instructor will tell you how to install fairmark."))]),
        words(say("Then check your work from this folder, as often as you like:")),
        f"    fairmark check {assignment.name}",
        words(say("Add --watch to check at every save, or --out report for a page to open in a browser.")),
    ]
    return "\n\n".join(paragraphs) + "\n"


def record_of(files: Files) -> bytes:
    return (
        json.dumps({path: _digest(data) for path, data in sorted(files.items())}, indent=1).encode() + b"\n"
    )


def earlier_digests(out: Path, name: str) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((out / "graders" / name / RECORD).read_bytes()))
    return {}


def write(out: Path, files: Files, earlier: dict[str, str]) -> list[str]:
    """Returns the paths that were left alone, since someone wrote or changed those files."""
    kept = []
    for name in sorted({*files, *earlier}):
        path = out / name
        if not path.resolve().is_relative_to(out.resolve()):
            continue
        present = _digest(path.read_bytes()) if path.is_file() else None
        if name not in files:
            if present == earlier[name]:
                path.unlink()
        elif present in (None, earlier.get(name), _digest(files[name])):
            write_whole(path, files[name])
        else:
            kept.append(name)
    return kept


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]
