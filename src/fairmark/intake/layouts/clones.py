"""A folder of git clones: the working trees, or each one's last commit before its deadline."""

import os.path
import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from typing import TypeAlias

from fairmark.intake import names
from fairmark.intake.git import Commit, Repository
from fairmark.intake.layouts.sorting import Sorting, refused
from fairmark.intake.nodes import Node
from fairmark.intake.placing import named_files
from fairmark.intake.unpacking import unpack
from fairmark.intake.versions import with_versions
from fairmark.model.errors import CourseError, MachineError
from fairmark.model.handins import Contents, Handin, Refusal, Version
from fairmark.model.text import Text, say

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
    """Give each clone the time of its work and, with `deadlines`, the files that it had by then."""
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
            problem = say(
                "{name} is not a git clone, so what it held at the deadline is not known.", name=source
            )
            sorting.candidates[number] = source, replace(handin, load=refused(problem))


def _dated(handin: Handin, clone: Node, deadline: datetime | None, sorting: Sorting) -> Handin:
    try:
        with Repository(clone) as repository:
            commits = repository.commits()
    except Refusal as refusal:
        return replace(handin, load=refused(refusal.reason)) if deadline else handin
    if deadline:
        later = next((n for n, c in enumerate(commits) if c.time.timestamp() <= deadline.timestamp()), None)
        if later is None:
            return replace(handin, load=refused(say("No commit was made before the deadline.")))
        commit = commits[later]
        note = say(
            "Commit {commit} was graded. Commits after the deadline: {count}.",
            commit=commit.id[:10],
            count=later,
        )
        load = partial(_load, clone, commit, sorting.expected_files, [note])
        return replace(handin, load=load, submitted_at=commit.time)
    is_work = _work_test(handin, sorting.expected_files)
    changes = (commit for commit in commits if any(map(is_work, commit.changed)))
    last = next(changes, commits[0])
    versions = [Version(f"commit {last.id[:7]}", handin.load, last.time)]
    # A bot or an assistant may have tidied the code or written in it, so the commit before theirs is offered.
    own = next((c for c in changes if c.author != last.author and not _is_bots(c)), None)
    if own and (_is_bots(last) or all(c.author != last.author for c in commits[commits.index(own) :])):
        load = partial(_load, clone, own, sorting.expected_files, [])
        versions.append(Version(f"commit {own.id[:7]}", load, own.time, superseded=True))
    elif _is_bots(last):
        return handin  # A shallow clone may hold nothing else, and then the student's time is unknown.
    return with_versions(handin, versions)


def _is_bots(commit: Commit) -> bool:
    return commit.author.endswith("[bot]") or commit.author.lower().replace(" ", "-").startswith(
        "github-action"
    )


def _work_test(handin: Handin, expected_files: Collection[str]) -> Callable[[str], bool]:
    """Whether a path bears on the mark: code, what the assignment asks for, or a file that the code names."""
    asked = {name for name in map(names.last_part, expected_files) if not name.lower().startswith("readme")}
    code_names = cache(lambda: named_files(handin.load().files, expected_files))

    def is_work(path: str) -> bool:
        parts = path.split("/")
        # The instructor may push a newer student pack.
        if parts[0] == "graders" or any(part.startswith(".") or names.is_junk(part) for part in parts):
            return False
        name = parts[-1]
        return (
            names.may_hold_work(name, expected_files)
            or name in asked
            or name == "fairmark.toml"
            or code_names()(name)
        )

    return is_work


def _load(clone: Node, commit: Commit, expected_files: Collection[str], notes: Sequence[Text]) -> Contents:
    try:
        with Repository(clone) as repository:
            return unpack(repository.files(commit.id), expected_files, notes)
    except Refusal as refusal:
        return Contents(problem=refusal.reason)
