"""What runs on a Dask worker: it keeps a copy of the course for one run, and local judges for it."""

import asyncio
import glob
import os
import pickle
import tempfile
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import distributed

import fairmark
from fairmark.cache_folder import cache_folder
from fairmark.course.location import bundled_source
from fairmark.course.planted_bugs import load_planted_bugs
from fairmark.grading.judges import LocalJudges
from fairmark.grading.packages import installed_digest
from fairmark.languages.capabilities.packing import packing_for
from fairmark.languages.planted_bugs import has_planted_bugs
from fairmark.languages.registry import built_in, in_use
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError, FairmarkError, MachineError
from fairmark.model.files import Files, fingerprint, read_tree, write_tree
from fairmark.sandbox.backends import NONE, Backend, choose

_FOLDERS = ("graders", "reference", "fixtures", "expected_output")
# A `grade` that was killed cannot say that it is done.
_IDLE_SECONDS = 600


@dataclass(frozen=True)
class CourseCopy:
    assignment: Assignment
    files: Files
    no_sandbox: bool


@dataclass(frozen=True)
class WorkerSetup:
    """What a worker would grade with: for each language a toolchain, or why there is none."""

    sandbox: str
    tools: dict[str, str | MachineError | CourseError]
    packages: str

    @property
    def languages(self) -> int:
        return sum(isinstance(tools, str) for tools in self.tools.values())


class NoCourse(Exception):
    """Holds the address of a worker that restarted, or that dropped the course while idle."""


@cache
def edition() -> str:
    """Two checkouts with the same version may still differ."""
    package = Path(fairmark.__file__).parent
    code = {
        path.relative_to(package).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for part in package.iterdir()
        if part.name != "bundled"
        for path in (part, *part.rglob("*"))
        if any(language.reads(path.name) for language in built_in().values())
    }
    return f"{fairmark.__version__} ({fingerprint(code)[:8]})"


def copy_for_workers(assignment: Assignment, no_sandbox: bool) -> CourseCopy:
    """One assignment's folders and libraries. Its roster and other sheets stay at home."""
    sheets = {(assignment.graders / name).resolve() for name in assignment.sheets}
    folders = [assignment.course / folder / assignment.name for folder in _FOLDERS]
    folders += load_planted_bugs(assignment).solutions.values() if has_planted_bugs(assignment) else ()
    files = {
        (folder / path).relative_to(assignment.course).as_posix(): data
        for folder in folders
        for path, data in read_tree(folder).items()
        if (folder / path).resolve() not in sheets
    }
    classpath: list[str] = []
    for entry in assignment.classpath:
        if os.path.isabs(os.path.expanduser(entry)):
            classpath.append(entry)
            continue
        for language in in_use(assignment):
            carried = packing_for(language.name).carried(replace(assignment, classpath=(entry,)))
            for path, data in carried.get("classpath", {}).items():
                files[copy := f".carried/{len(classpath)}/{path}"] = data
                classpath.append(glob.escape(copy))
    # As text, since a Windows path cannot be unpickled on Linux.
    home: Any = str(assignment.course)
    return CourseCopy(
        replace(assignment, course=home, classpath=tuple(classpath), policy={}), files, no_sandbox
    )


class _CoursePlugin(distributed.WorkerPlugin):
    """As a plugin, it is torn down when its worker closes."""

    def __init__(self, course_copy: CourseCopy, scratch: Path, threads: int) -> None:
        sandbox, problems = (NONE, []) if course_copy.no_sandbox else choose()
        if sandbox == NONE and not course_copy.no_sandbox:
            raise MachineError(" ".join(["No sandbox works on it.", *problems]))
        self._folder = tempfile.TemporaryDirectory(prefix="fairmark-course-", dir=scratch)
        self._home, self._copy = str(course_copy.assignment.course), Path(self._folder.name).resolve()
        write_tree(self._copy, course_copy.files)
        assignment = replace(course_copy.assignment, course=self._copy)
        # All of Dask's folder, where other workers keep copies too; and the course, if a disk is shared.
        secret = [scratch.parent, bundled_source(), cache_folder(), *filter(Path.is_dir, [Path(self._home)])]
        backend = Backend(sandbox, tuple(path.resolve() for path in secret))
        self._judges = LocalJudges(assignment, backend, threads)
        languages = {*assignment.languages, assignment.reference_language}
        self.installed = WorkerSetup(
            sandbox,
            {language: self._toolchain(language) for language in sorted(languages)},
            installed_digest(),
        )
        self._busy: set[object] = set()
        self._used_at = time.monotonic()

    def setup(self, worker: Any) -> None:
        self._expiry = asyncio.create_task(self._expire(worker))

    async def teardown(self, worker: Any) -> None:  # type: ignore[override,unused-ignore]
        if self._expiry is not asyncio.current_task():
            self._expiry.cancel()
        await asyncio.to_thread(self._judges.close)
        self._folder.cleanup()

    async def _expire(self, worker: Any) -> None:
        while self._busy or time.monotonic() - self._used_at < _IDLE_SECONDS:
            await asyncio.sleep(_IDLE_SECONDS / 10)
        await dismiss(next(name for name, plugin in worker.plugins.items() if plugin is self), worker)

    def examine(self, job: bytes) -> bytes:
        self._busy.add(ticket := object())
        try:
            return pickle.dumps(self._judges.examine(pickle.loads(job)))
        except FairmarkError as error:
            return pickle.dumps(type(error)(self._at_home(error)))
        except OSError as error:
            return pickle.dumps(MachineError(f"A cluster worker refused something: {error}"))
        finally:
            self._used_at = time.monotonic()
            self._busy.discard(ticket)

    def _toolchain(self, language: str) -> str | MachineError | CourseError:
        try:
            return self._judges.toolchain(language)
        except (MachineError, CourseError) as error:
            return type(error)(self._at_home(error))

    def _at_home(self, error: FairmarkError) -> str:
        """An error must name the file that the instructor can mend."""
        return str(error).replace(str(self._copy), self._home)


async def equip(run: str, course_copy: bytes, dask_worker: Any) -> WorkerSetup | str:
    """Its setup, or why this worker cannot grade."""
    if run not in dask_worker.plugins:
        scratch, threads = Path(dask_worker.local_directory), dask_worker.state.nthreads
        try:
            plugin = await asyncio.to_thread(_CoursePlugin, pickle.loads(course_copy), scratch, threads)
        except (FairmarkError, OSError) as error:
            return str(error)
        await dask_worker.plugin_add(plugin=plugin, name=run)
    setup: WorkerSetup = dask_worker.plugins[run].installed
    return setup


def examine(run: str, job: bytes) -> bytes:
    worker = distributed.get_worker()
    plugin: Any = worker.plugins.get(run)
    if plugin is None:
        raise NoCourse(worker.address)
    answer: bytes = plugin.examine(job)
    # A worker that is closing cuts its jobs short. That is no verdict, so another must take the job.
    if run not in worker.plugins or worker.status.name in ("closing", "closed"):
        raise NoCourse(worker.address)
    return answer


async def dismiss(run: str, dask_worker: Any) -> None:
    if run in dask_worker.plugins:
        await dask_worker.plugin_remove(name=run)
