"""One hand-in that is named by its path. A self-check loads this, and none of the platforms' layouts."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from fairmark.intake import names
from fairmark.intake.layouts import plain
from fairmark.intake.layouts.sorting import opened
from fairmark.intake.nodes import Node, disk_node
from fairmark.intake.unpacking import unpack
from fairmark.model.errors import CourseError
from fairmark.model.handins import Handin


def single_handin(path: Path, *, expected_files: Collection[str] = ()) -> Handin:
    """One folder, archive or source file."""
    node = named_by_user(path)
    student = Path(node.name).stem if names.is_source(node.name, expected_files) else plain.id_of(node)
    return Handin(student or "submission", partial(unpack, [opened(node)], expected_files))


def named_by_user(path: Path) -> Node:
    """The path that the user typed may be a link; nothing under it may."""
    try:
        return disk_node(path.resolve())
    except FileNotFoundError:
        raise CourseError(f"{path} does not exist.") from None
    except (OSError, RuntimeError) as error:
        raise CourseError(f"{path} cannot be read: {error}.") from None
