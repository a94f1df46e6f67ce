"""Opens a download, recognises its layout and lists its hand-ins."""

import zipfile
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fairmark.errors import CourseError
from fairmark.intake import limits, names, rivals
from fairmark.intake.archives import Allowance, open_archive
from fairmark.intake.layouts import blackboard, canvas, clones, gradescope, moodle, plain
from fairmark.intake.layouts import pattern as pattern_layout
from fairmark.intake.layouts.sorting import Sorting, opened
from fairmark.intake.model import Download, Handin, Refusal
from fairmark.intake.nodes import Node, disk_node
from fairmark.intake.unpacking import unpack

_MOST_WRAPPERS = 3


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
        sorting = _sorted(_named_by_user(path), expected_files, pattern, git_deadline, resources)
        handins, warnings = rivals.settle(sorting.candidates)
        warnings += sorting.warnings + [_unplaced(node) for node in sorting.unplaced]
        return Download(sorting.layout, handins, tuple(warnings), resources.pop_all())


def single_handin(path: Path, *, expected_files: Collection[str] = ()) -> Handin:
    """One folder, archive or source file."""
    node = _named_by_user(path)
    student = Path(node.name).stem if names.is_source(node.name) else plain.id_of(node)
    return Handin(student or "submission", partial(unpack, [opened(node)], expected_files))


def _named_by_user(path: Path) -> Node:
    """The path that the user typed may be a link; nothing under it may."""
    try:
        return disk_node(path.resolve())
    except FileNotFoundError:
        raise CourseError(f"{path} does not exist.") from None
    except (OSError, RuntimeError) as error:
        raise CourseError(f"{path} cannot be read: {error}.") from None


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
        wrapped = root.kind == "file" and len(levels) > 1 and _is_class(levels[1], expected_files)
        level = levels[wrapped]
        sorting = plain.sort(level.nodes, expected_files)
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
    for sort in (gradescope.sort, moodle.sort, blackboard.sort, canvas.sort):
        sorting = sort(level.nodes, expected_files)
        if sorting.candidates and len(sorting.candidates) >= sum(map(plain.is_handin, sorting.unplaced)):
            return sorting
    return None


def _is_class(level: _Level, expected_files: Collection[str]) -> bool:
    """Whether an archive's only folder holds a class, rather than one student's project."""
    project = {"src", *(path.partition("/")[0] for path in expected_files)}
    return sum(map(plain.is_handin, level.nodes)) > 1 and not any(
        node.name in project or names.is_source(node.name) for node in level.nodes
    )


def _unplaced(node: Node) -> str:
    advice = " If its name holds a student's id, give a pattern." if names.is_source(node.name) else ""
    return f"{node.name} belongs to no student, and was not graded.{advice}"
