"""Keeps one host's surroundings like the test's."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairmark.attempts.verdict import unsupported
from fairmark.boundary.surroundings.needs import Needs
from fairmark.boundary.surroundings.tracking import UNCHANGED, Place, Snapshot
from fairmark.sandbox.base import environment
from fairmark.sandbox.scratch import Scratch


class Mirror:
    def __init__(self, tell: Callable[..., Any], needs: Needs, scratch: Scratch, is_python: bool) -> None:
        self._tell = tell
        self._needs = needs
        self._scratch = scratch
        self._is_python = is_python
        self._must_listen = is_python and (needs.warnings or needs.logs)
        self._must_watch = is_python and bool(needs.watched)
        self._scene = UNCHANGED

    @property
    def captured(self) -> tuple[str, ...]:
        """The streams for which the host reports what was written to them."""
        return self._scene.captured

    def knows_folder(self, folder: str) -> None:
        self._scene = replace(self._scene, folder=folder)

    def knows_random(self, module: str, state: object) -> None:
        self._scene = replace(self._scene, random_states={**self._scene.random_states, module: state})

    def catch_up(self, scene: Snapshot) -> None:
        if self._must_listen:
            self._must_listen = False
            self._tell("mirror", "listen", self._needs.warnings, self._needs.logs)
        if self._must_watch:
            self._must_watch = False
            self._tell("watching", "watch", self._needs.watched)
        if scene is self._scene:
            return
        if not self._is_python:
            _refuse(scene)
            return
        before, self._scene = self._scene, scene
        if _process(scene) != _process(before):
            self._set_process(scene, moved=scene.folder != before.folder)
        if scene.captured != before.captured:
            self._tell("watching", "capture", scene.captured)
        for module, state in scene.random_states.items():
            if state is not before.random_states.get(module):
                self._tell("mirror", "set_random", module, state)
        for name in {*before.log_levels, *scene.log_levels}:
            if _level(scene, name) != _level(before, name):
                self._tell("mirror", "set_log_level", name, _level(scene, name))
        for place in before.patches.keys() - scene.patches.keys():
            self._tell("mirror", "restore", *place)
        for place, replacement in scene.patches.items():
            # By identity: comparing would add a call to a mock's record.
            if place not in before.patches or [*map(id, replacement)] != [*map(id, before.patches[place])]:
                self._tell("mirror", "patch", *place, replacement)

    def _set_process(self, scene: Snapshot, moved: bool) -> None:
        folder = Path(scene.folder or self._scratch.work)
        if not folder.is_relative_to(self._scratch.root):
            raise unsupported("a working folder that is not a temporary one")
        # The names of the instructor's own variables stay here too.
        known = environment(self._scratch)
        variables = tuple(
            (k, value) for k, value in scene.variables.items() if value is not None or k in known
        )
        self._tell("mirror", "set_process", variables, str(folder) if moved else "", scene.recursion_limit)


def _process(scene: Snapshot) -> tuple[object, ...]:
    return scene.variables, scene.folder, scene.recursion_limit


def _level(scene: Snapshot, logger: str) -> int:
    return scene.log_levels.get(logger, logging.NOTSET if logger else logging.WARNING)


def _dotted(place: Place) -> str:
    return ".".join(filter(None, place))


def _refuse(scene: Snapshot) -> None:
    """Another language has no such library, so the test would not be the one that its author meant."""
    if scene.patches:
        raise unsupported(f"a patch of Python's {_dotted(next(iter(scene.patches)))}")
    if scene.variables or scene.folder:
        raise unsupported("a change of Python's environment or working folder")
