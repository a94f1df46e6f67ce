"""The student pack: a course with the visible checks, and their list in place of the reference."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from fairmark.course.loading import PACK_FILE, PACK_FORMAT
from fairmark.grading import cache, packed_plan
from fairmark.grading.judges import LocalJudges
from fairmark.grading.survey import survey_for
from fairmark.kinds.pytest.modules import submission_modules
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, write_tree
from fairmark.packs import settings
from fairmark.packs.contents import FOLDERS, Contents, ContentsChooser
from fairmark.packs.division import divide
from fairmark.packs.trial import prove
from fairmark.sandbox.backends import Backend

_KEEP_LINE_ENDS = b"# Git must not convert the line ends of these files.\n* -text\n"


@dataclass(frozen=True)
class StudentPack:
    files: Files
    plan: Plan
    contents: Contents


def build(assignment: Assignment, backend: Backend, jobs: int) -> StudentPack:
    modules = submission_modules(assignment)
    with LocalJudges(assignment, backend, jobs) as judges:
        division = divide(assignment, survey_for(assignment, judges, cache.Cache()))
        contents = ContentsChooser(assignment, division, modules).choose(judges)
    record = {
        "format": PACK_FORMAT,
        "reference_paths": assignment.reference_paths,
        "modules": modules,
        "plans": {assignment.profile or "": packed_plan.stored(division.visible)},
    }
    keys = {check.key for check in division.visible.checks}
    own = settings.for_students(assignment, contents.cases, keys) | {PACK_FILE: cache.encode(record) + b"\n"}
    files = contents.files | {f"graders/{assignment.name}/{path}": data for path, data in own.items()}
    folders = {path.partition("/")[0] for path in files}
    files |= {f"{folder}/{assignment.name}/.gitattributes": _KEEP_LINE_ENDS for folder in folders}
    prove(assignment, files, backend, jobs, contents.left_out)
    return StudentPack(files, division.visible, contents)


def require_room(out: Path, name: str) -> None:
    """Only an earlier pack of this assignment is ever replaced."""
    earlier = (out / "graders" / name / PACK_FILE).is_file()
    for folder in ("reference",) if earlier else (*FOLDERS, "reference"):
        if (out / folder / name).exists():
            raise CourseError(
                f"{out / folder / name} exists, and is not part of a student pack. Choose another --out."
            )


def write(out: Path, name: str, files: Files) -> None:
    """Nothing of an earlier pack stays: a test in it may have been hidden since."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".fairmark-", dir=out) as draft:
        write_tree(Path(draft), files)
        # The graders folder holds what marks a pack, so it comes first.
        for folder in FOLDERS:
            old, new = out / folder / name, Path(draft, folder, name)
            if old.exists():
                old.rename(Path(draft, f"old-{folder}"))
            if new.exists():
                old.parent.mkdir(exist_ok=True)
                shutil.move(new, old)
