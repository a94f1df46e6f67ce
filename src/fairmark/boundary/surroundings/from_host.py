"""Shows the test what the student's code did to its surroundings, in ways that give that code no say here."""

import contextlib
import importlib.util
import os
import sys
import types
from functools import partial
from importlib.abc import PathEntryFinder
from pathlib import Path
from typing import Any

from fairmark.attempts.context import Attempt
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.surroundings.output import ReplacedStream, tests_stream
from fairmark.boundary.surroundings.to_host import Mirror
from fairmark.boundary.surroundings.tracking import IN_THE_SANDBOX, Surroundings
from fairmark.boundary.withholding import ASK_EVERYTHING
from fairmark.languages.wire.library_state import set_random_state
from fairmark.sandbox.scratch import Scratch


class EmptyFolder(PathEntryFinder):
    def find_spec(self, name: str, target: object = None) -> None:
        return None


class HostChanges:
    def __init__(
        self, attempt: Attempt, surroundings: Surroundings, mirror: Mirror, scratch: Scratch
    ) -> None:
        self._attempt = attempt
        self._surroundings = surroundings
        self._mirror = mirror
        self._scratch = scratch
        self._added_to_path: list[str] = []
        self.has_withheld = False

    def folder(self, path: str) -> None:
        """The scratch space stands for any folder outside it, where the course could be."""
        with contextlib.suppress(OSError):
            if path and Path(os.path.realpath(path)).is_relative_to(self._scratch.root):
                os.chdir(path)
            else:
                os.chdir(self._scratch.root)
        self._mirror.knows_folder(self._surroundings.other_folder())

    def variable(self, name: str, value: str | None) -> None:
        """Only a variable that the tests name keeps its name: others could steer the judge's libraries."""
        if name not in self._surroundings.needs.quoted:
            name, value = name.replace("=", "") + IN_THE_SANDBOX, value or ""
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value

    def stream(self, name: str, state: str) -> None:
        original = tests_stream(name)
        setattr(sys, name, original if state == "restored" else ReplacedStream(original, state == "closed"))
        self._surroundings.undoings.append(lambda: setattr(sys, name, tests_stream(name)))

    def path(self, added: list[str], removed: list[str]) -> None:
        """Nothing is ever imported from these entries, and none of the judge's own is removed."""
        for entry in removed:
            if entry in self._added_to_path:
                self._take_off_the_path(entry)
            else:
                added.append(entry + IN_THE_SANDBOX)
        for entry in added:
            if entry not in sys.path:
                sys.path_importer_cache[entry] = EmptyFolder()
            sys.path.append(entry)
            self._added_to_path.append(entry)
            self._surroundings.undoings.append(partial(self._take_off_the_path, entry))

    def _take_off_the_path(self, entry: str) -> None:
        if entry in self._added_to_path:
            self._added_to_path.remove(entry)
            if entry in sys.path:
                del sys.path[len(sys.path) - 1 - sys.path[::-1].index(entry)]
            if entry not in sys.path:
                sys.path_importer_cache.pop(entry, None)

    def modules(self, names: list[str]) -> None:
        """A library that the tests name is there from now on, but runs only if they use it."""
        for name in (name for name in names if name not in sys.modules):
            is_named = name in self._surroundings.needs.quoted and name.isidentifier()
            spec = importlib.util.find_spec(name) if is_named else None
            if spec and spec.loader:
                spec.loader = importlib.util.LazyLoader(spec.loader)
                module = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(module)
            else:
                name += IN_THE_SANDBOX
                module = types.ModuleType(name)
            sys.modules[name] = module
            if not self._attempt.importing:
                self._surroundings.undoings.append(partial(_forget_if_unused, name, module, type(module)))

    def arguments(self, words: list[str]) -> None:
        self._surroundings.undoings.append(partial(sys.argv.__setitem__, slice(None), sys.argv[:]))
        sys.argv[:] = words

    def unseen(self, subject: str) -> None:
        """A change that cannot be shown, to something that the tests look at."""
        if subject in self._surroundings.needs.watched:
            raise unsupported(self._attempt, f"the state of {subject} after the submission has changed it")

    def random(self, module: str, state: tuple[Any, ...]) -> None:
        """Code that could set the test's generator could choose its own inputs, so this may wait its turn."""
        if not self._surroundings.shares_random or module not in sys.modules:
            return
        if ASK_EVERYTHING not in self._attempt.allowances and not self._attempt.allows(f"draws {module}"):
            self.has_withheld = True
            return
        with contextlib.suppress(Exception):
            set_random_state(module, state)
            self._mirror.knows_random(module, self._surroundings.drawn(module))


def _forget_if_unused(name: str, module: object, kind: type) -> None:
    if sys.modules.get(name) is module and type(module) is kind:
        del sys.modules[name]
