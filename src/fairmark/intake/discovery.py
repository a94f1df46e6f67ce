"""Opens a download, recognises its layout and lists its hand-ins."""

import zipfile
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from fairmark.intake import limits, names, strays, versions
from fairmark.intake.archives import Allowance, open_archive
from fairmark.intake.layouts import (
    blackboard,
    brightspace,
    canvas,
    clones,
    gradescope,
    ilias,
    moodle,
    plain,
    sakai,
)
from fairmark.intake.layouts import pattern as pattern_layout
from fairmark.intake.layouts.sorting import Sorting
from fairmark.intake.nodes import Node, file_names
from fairmark.intake.single import named_by_user
from fairmark.model.errors import CourseError
from fairmark.model.handins import Download, Refusal

_MOST_WRAPPERS = 4
# One student may well hand in two copies of the work.
_SMALLEST_CLASS = 3


@dataclass(frozen=True)
class _Level:
    name: str
    nodes: list[Node]
    # What lay beside the wrappers on the way here.
    passed_over: list[Node]


def find_handins(
    path: Path,
    *,
    expected_files: Collection[str] = (),
    pattern: str | None = None,
    git_deadline: clones.Deadlines | None = None,
) -> Download:
    """List the hand-ins in a folder or archive. `expected_files` are the reference's paths."""
    with ExitStack() as resources:
        sorting = _sorted(named_by_user(path), expected_files, pattern, git_deadline, resources)
        warnings = strays.place(sorting)
        return Download(
            sorting.layout, versions.settle(sorting.candidates), tuple(warnings), resources.pop_all()
        )


def _sorted(
    root: Node,
    expected_files: Collection[str],
    pattern: str | None,
    git_deadline: clones.Deadlines | None,
    resources: ExitStack,
) -> Sorting:
    levels = _levels(root, resources)
    for level in levels:
        sorting = _by_pattern(level, expected_files, pattern) if pattern else _by_lms(level, expected_files)
        if sorting is None and not pattern and clones.are_clones(level.nodes):
            sorting = plain.sort(level.nodes, expected_files)
            clones.without_slug(sorting, level.name)
        if sorting:
            break
    else:
        if pattern:
            examples = ", ".join(node.name for node in levels[-1].nodes[:3])
            raise CourseError(f"No name in {root.name} fits the pattern '{pattern}'. Its names: {examples}")
        level = _class_level(levels, expected_files) if root.kind == "file" else levels[0]
        sorting = plain.sort(level.nodes, expected_files)
        _refuse_classes(level, expected_files)
    if git_deadline or clones.are_clones(level.nodes):
        clones.add_history(sorting, level.nodes, git_deadline)
    sorting.unplaced += level.passed_over
    return sorting


def _levels(root: Node, resources: ExitStack) -> list[_Level]:
    """The top level, then the inside of each folder or archive that is alone and so may be a wrapper."""
    try:
        levels = [_Level(root.name, _inside(root, resources), [])]
    except Refusal as refusal:
        raise CourseError(f"The download cannot be read: {refusal}") from None
    except OSError as error:
        raise CourseError(f"{error.filename} cannot be read: {error.strerror}.") from None
    while len(levels) <= _MOST_WRAPPERS:
        outer = levels[-1]
        wrappers = [node for node in outer.nodes if plain.is_handin(node)]
        if len(wrappers) != 1 or not _may_wrap(wrappers[0]):
            break
        try:
            nodes = _inside(wrappers[0], resources)
        except (Refusal, OSError):
            break
        beside = [node for node in outer.nodes if node is not wrappers[0]]
        levels.append(_Level(wrappers[0].name, nodes, outer.passed_over + beside))
    return levels


def _may_wrap(node: Node) -> bool:
    # Looking into a tar file means unpacking it, and it may be one student's, with no limits applied yet.
    zipped = node.on_disk is not None and node.name.lower().endswith(".zip")
    return node.kind == "folder" or (zipped and zipfile.is_zipfile(str(node.on_disk)))


def _inside(node: Node, resources: ExitStack) -> list[Node]:
    if node.kind == "folder":
        nodes = node.children()
    elif node.on_disk and names.is_archive(node.name):
        allowance = Allowance(limits.DOWNLOAD_MB, limits.DOWNLOAD_ENTRIES)
        nodes = open_archive(
            node.name, resources.enter_context(node.on_disk.open("rb")), allowance, resources
        )
    else:
        raise CourseError(f"{node.name} is not a folder or an archive. For one file, use `fairmark check`.")
    return [node for node in nodes if not names.is_junk(node.name) and node.name != ".gitignore"]


def _by_pattern(level: _Level, expected_files: Collection[str], text: str) -> Sorting | None:
    sorting = pattern_layout.sort(level.nodes, expected_files, text)
    return sorting if sorting.candidates else None


def _by_lms(level: _Level, expected_files: Collection[str]) -> Sorting | None:
    """An LMS's layout must explain at least as many students as it leaves out."""
    sorts = [gradescope.sort, moodle.sort, blackboard.sort, brightspace.sort, sakai.sort, canvas.sort]
    # ILIAS's names could be anybody's, but it puts them in a folder of its own, beside a workbook.
    if level.name in ilias.FOLDER_NAMES or any(node.name.endswith(".xlsx") for node in level.passed_over):
        sorts.append(ilias.sort)
    for sort in sorts:
        sorting = sort(level.nodes, expected_files)
        if sorting.candidates and len(sorting.candidates) >= sum(map(plain.is_handin, sorting.unplaced)):
            return sorting
    return None


def _class_level(levels: list[_Level], expected_files: Collection[str]) -> _Level:
    """Of an archive. Packing a class's folder wraps it once; any more wrappers need better evidence."""
    if len(levels) > 1 and _is_class(levels[1], expected_files):
        return levels[1]
    return levels[-1] if _holders(levels[-1], expected_files) else levels[0]


def _is_class(level: _Level, expected_files: Collection[str]) -> bool:
    """Whether an archive's only folder holds a class, rather than one student's project."""
    project = {"src", *(path.partition("/")[0] for path in expected_files)}
    return sum(map(plain.is_handin, level.nodes)) > 1 and not any(
        node.name in project or names.is_source(node.name, expected_files) for node in level.nodes
    )


def _refuse_classes(level: _Level, expected_files: Collection[str]) -> None:
    """Each hand-in may be a class of its own: a section, a second download, or one folder too many."""
    seen: set[str] = set()
    for node in filter(plain.is_handin, level.nodes):
        with ExitStack() as resources:
            try:
                inner = _levels(node, resources)[-1] if _may_wrap(node) else None
                by_lms = _by_lms(inner, expected_files) if inner else None
                students = {handin.id for _, handin in by_lms.candidates} if by_lms else set()
                if inner and len(students) < 2:
                    by_lms, students = None, _holders(inner, expected_files)
            except (CourseError, OSError):
                return
        # Students share the names of their folders, such as those of exercises. Classes do not.
        if not students or (seen & students and not by_lms):
            return
        seen |= students
    if seen:
        first = next(filter(plain.is_handin, level.nodes)).name
        raise CourseError(
            f"{first} seems to hold a class ({', '.join(sorted(seen)[:3])}), and not one student's work. "
            "Give the folder that has each student's hand-in directly inside it. "
            f"If {first} is one student's, add --pattern '{{id}}'."
        )


def _holders(level: _Level, expected_files: Collection[str]) -> set[str]:
    """The names that each hold a copy of the work. None, if they could be one student's."""
    wanted = set(map(names.last_part, expected_files))
    holders = {
        node.name
        for node in level.nodes
        if any(
            names.is_archive(name) or (names.is_source(name, expected_files) and name in wanted)
            for name in file_names([node])
        )
    }
    return holders if len(holders) >= _SMALLEST_CLASS and _is_class(level, expected_files) else set()
