"""Opens a download, recognises its layout and lists its hand-ins."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path

from fairmark.errors import CourseError
from fairmark.intake import limits, names, rivals
from fairmark.intake.archives import Allowance, open_archive
from fairmark.intake.layouts import plain
from fairmark.intake.layouts.sorting import opened
from fairmark.intake.model import Download, Handin, Refusal
from fairmark.intake.nodes import Node, disk_node
from fairmark.intake.unpacking import unpack


def find_handins(
    path: Path,
    *,
    expected_files: Collection[str] = (),
    pattern: str | None = None,
    git_deadline: Callable[[str], datetime | None] | None = None,
) -> Download:
    """List the hand-ins in a folder or archive. `expected_files` are the reference's paths."""
    with ExitStack() as resources:
        nodes = _top_level(_named_by_user(path), resources)
        sorting = plain.sort(nodes, expected_files)
        handins, warnings = rivals.settle(sorting.candidates)
        warnings += sorting.warnings
        warnings += [f"{node.name} belongs to no student, and was not graded." for node in sorting.unplaced]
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


def _top_level(node: Node, resources: ExitStack) -> list[Node]:
    try:
        if node.kind == "folder":
            nodes = node.children()
        elif node.on_disk and names.is_archive(node.name):
            allowance = Allowance(limits.DOWNLOAD_MB, limits.DOWNLOAD_ENTRIES)
            stream = resources.enter_context(node.on_disk.open("rb"))
            nodes = open_archive(node.name, stream, allowance, resources)
        else:
            raise CourseError(
                f"{node.name} is not a folder or an archive. For one file, use `fairmark check`."
            )
    except Refusal as refusal:
        raise CourseError(f"The download cannot be read: {refusal}") from None
    except OSError as error:
        raise CourseError(f"{error.filename} cannot be read: {error.strerror}.") from None
    return [node for node in nodes if not names.is_junk(node.name)]
