"""Keeps one host's surroundings like the test's."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from fairmark.attempts.context import Attempt
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.surroundings.needs import Needs
from fairmark.boundary.surroundings.tracking import UNCHANGED, Place, Snapshot
from fairmark.sandbox.base import environment
from fairmark.sandbox.scratch import Scratch


class Mirror:
    def __init__(
        self, attempt: Attempt, tell: Callable[..., object], needs: Needs, scratch: Scratch, mirrors: bool
    ) -> None:
        self._attempt = attempt
        self._tell = tell
        self._needs = needs
        self._scratch = scratch
        self._mirrors = mirrors
        self._must_listen = mirrors and (needs.warnings or needs.logs)
        self._must_watch = mirrors and bool(needs.watched)
        self._snapshot = UNCHANGED

    @property
    def captured(self) -> tuple[str, ...]:
        """The streams for which the host reports what was written to them."""
        return self._snapshot.captured

    def is_at(self, snapshot: Snapshot) -> bool:
        """Whether `catch_up` has nothing to do."""
        return snapshot is self._snapshot and not (self._must_listen or self._must_watch or snapshot.patches)

    def knows_folder(self, folder: str) -> None:
        self._snapshot = replace(self._snapshot, folder=folder)

    def knows_random(self, module: str, state: object) -> None:
        self._snapshot = replace(
            self._snapshot, random_states={**self._snapshot.random_states, module: state}
        )

    def catch_up(self, snapshot: Snapshot) -> None:
        if self._must_listen:
            self._must_listen = False
            self._tell("mirror", "listen", self._needs.warnings, self._needs.logs)
        if self._must_watch:
            self._must_watch = False
            self._tell("watching", "watch", self._needs.watched)
        if snapshot is self._snapshot:
            return
        if not self._mirrors:
            _refuse(self._attempt, snapshot)
            return
        before, self._snapshot = self._snapshot, snapshot
        if _process(snapshot) != _process(before):
            self._set_process(snapshot, moved=snapshot.folder != before.folder)
        if snapshot.captured != before.captured:
            self._tell("watching", "capture", snapshot.captured)
        for module, state in snapshot.random_states.items():
            if state is not before.random_states.get(module):
                self._tell("mirror", "set_random", module, state)
        for name in {*before.log_levels, *snapshot.log_levels}:
            if _level(snapshot, name) != _level(before, name):
                self._tell("mirror", "set_log_level", name, _level(snapshot, name))
        for place in before.patches.keys() - snapshot.patches.keys():
            self._tell("mirror", "restore", *place)
        for place, replacement in snapshot.patches.items():
            # By identity: comparing would add a call to a mock's record.
            if place not in before.patches or [*map(id, replacement)] != [*map(id, before.patches[place])]:
                self._tell("mirror", "patch", *place, replacement)

    def _set_process(self, snapshot: Snapshot, moved: bool) -> None:
        folder = Path(snapshot.folder or self._scratch.work)
        if not folder.is_relative_to(self._scratch.root):
            raise unsupported(self._attempt, "a working folder that is not a temporary one")
        # The names of the instructor's own variables stay here too.
        known = environment(self._scratch)
        variables = tuple(
            (k, value) for k, value in snapshot.variables.items() if value is not None or k in known
        )
        self._tell("mirror", "set_process", variables, str(folder) if moved else "", snapshot.recursion_limit)


def _process(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.variables, snapshot.folder, snapshot.recursion_limit


def _level(snapshot: Snapshot, logger: str) -> int:
    return snapshot.log_levels.get(logger, logging.NOTSET if logger else logging.WARNING)


def _dotted(place: Place) -> str:
    return ".".join(filter(None, place))


def _refuse(attempt: Attempt, snapshot: Snapshot) -> None:
    """Another language has no such library, so the test would not be the one that its author meant."""
    if snapshot.patches:
        raise unsupported(attempt, f"a patch of Python's {_dotted(next(iter(snapshot.patches)))}")
    if snapshot.variables or snapshot.folder:
        raise unsupported(attempt, "a change of Python's environment or working folder")
