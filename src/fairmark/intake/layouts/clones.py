"""A folder of git clones: the working trees, or each one's last commit before its deadline."""

import os.path
import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TypeAlias

from fairmark.errors import CourseError, MachineError
from fairmark.intake.git import Repository
from fairmark.intake.layouts.sorting import Sorting
from fairmark.intake.model import Contents, Handin, Refusal
from fairmark.intake.nodes import Node
from fairmark.intake.unpacking import unpack
from fairmark.text import say

Deadlines: TypeAlias = Callable[[str], datetime | None]


def is_clone(node: Node) -> bool:
    return node.kind == "folder" and node.on_disk is not None and os.path.lexists(node.on_disk / ".git")


def are_clones(nodes: Sequence[Node]) -> bool:
    return sum(map(is_clone, nodes)) * 2 > sum(node.kind == "folder" for node in nodes)


def without_slug(sorting: Sorting, folder_name: str) -> None:
    """GitHub Classroom puts SLUG-LOGIN in SLUG-submissions. Both parts can hold hyphens."""
    prefix = folder_name.removesuffix("submissions")
    if folder_name.endswith("-submissions"):
        sorting.candidates = [
            (source, replace(handin, id=handin.id.removeprefix(prefix) or handin.id))
            for source, handin in sorting.candidates
        ]


def add_history(sorting: Sorting, nodes: Sequence[Node], deadlines: Deadlines | None) -> None:
    """Give each clone the time of its commit and, with `deadlines`, that commit's files."""
    clones = {node.name: node for node in nodes if is_clone(node)}
    if deadlines and not clones:
        raise CourseError("Commits before the deadline were asked for, but the folder holds no git clones.")
    if deadlines and not shutil.which("git"):
        raise MachineError("git is not installed, so the commits before the deadline cannot be read.")
    sorting.layout = "git clones, last commit before the deadline" if deadlines else "git clones"
    for number, (source, handin) in enumerate(sorting.candidates):
        deadline = deadlines(handin.id) if deadlines else None
        if source in clones and shutil.which("git"):
            sorting.candidates[number] = source, _dated(handin, clones[source], deadline, sorting)
        elif deadline:
            sorting.warnings.append(f"{source} is not a git clone, and was graded as it is.")


def _dated(handin: Handin, clone: Node, deadline: datetime | None, sorting: Sorting) -> Handin:
    try:
        with Repository(clone) as repository:
            commits = repository.commits()
    except Refusal as refusal:
        return replace(handin, load=partial(Contents, problem=refusal.reason)) if deadline else handin
    if deadline is None:
        return replace(handin, submitted_at=commits[0][1])
    commit = next((commit for commit in commits if commit[1].timestamp() <= deadline.timestamp()), None)
    if commit is None:
        return replace(handin, load=partial(Contents, problem=say("No commit was made before the deadline.")))
    load = partial(_load, clone, commit[0], commits.index(commit), sorting.expected_files)
    return replace(handin, load=load, submitted_at=commit[1])


def _load(clone: Node, commit: str, later: int, expected_files: Collection[str]) -> Contents:
    note = say(
        "Commit {commit} was graded. Commits after the deadline: {count}.", commit=commit[:10], count=later
    )
    try:
        with Repository(clone) as repository:
            return unpack(repository.files(commit), expected_files, [note])
    except Refusal as refusal:
        return Contents(problem=refusal.reason)
