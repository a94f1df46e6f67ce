"""Python: a warm interpreter waits in the sandbox, and each check gets a fork of it."""

import re
import sys
import time
from functools import cache
from pathlib import Path

from fairmark.course.model import Assignment, Limits
from fairmark.errors import CourseError, MachineError
from fairmark.files import Files
from fairmark.languages import faults
from fairmark.languages.base import Build, Language, Runtime
from fairmark.languages.faults import Fault
from fairmark.languages.host import Host
from fairmark.languages.python import homes, layout
from fairmark.languages.python.guest.sources import DRIVER_FOLDER
from fairmark.results import Frame
from fairmark.sandbox.backends import Backend
from fairmark.sandbox.base import Launch, compiled
from fairmark.sandbox.view import library_folders

_WIRE, _GUEST = "fairmark.languages.wire", "fairmark.languages.python.guest"
RESIDENT = (
    _WIRE,
    *(f"{_WIRE}.{name}" for name in ("frames", "plain_types", "codec")),
    _GUEST,
    *(f"{_GUEST}.{name}" for name in ("sources", "names", "handles", "streams", "programs", "server")),
    *(f"{_GUEST}.{name}" for name in ("shortcuts", "resident")),
)
# Imported once for all of a submission's checks, if it mentions them. None has an effect when imported.
_WORTH_WARMING = frozenset(
    """__future__ abc argparse array asyncio bisect calendar collections contextlib copy csv dataclasses
    datetime decimal enum fractions functools heapq io itertools json logging math numbers operator pathlib
    random re shutil statistics string struct subprocess tempfile textwrap threading traceback types typing
    unicodedata unittest uuid warnings""".split()  # noqa: SIM905
)
_IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., ]+))", re.MULTILINE)
_STACK_LINE = re.compile(r'^  File "(.+)", line (\d+) in (.+)$', re.MULTILINE)
_WARM_SOURCE_BYTES = 512 * 1024


class Python(Language):
    def __init__(self) -> None:
        for module in RESIDENT:
            compiled(module)

    def toolchain(self, assignment: Assignment) -> str:
        return " ".join([sys.version, *map(_installed_version, assignment.requires)])

    def modules(self, reference: Files) -> tuple[str, ...]:
        return homes.top_level_names(reference)

    def build(self, files: Files, assignment: Assignment) -> Build:
        return layout.arrange(files, assignment)

    def open(self, build: Build, assignment: Assignment, backend: Backend) -> Runtime:
        assert isinstance(build, layout.PythonBuild)
        return _PythonRuntime(build, assignment, backend)

    def play_command(self, build: Build, assignment: Assignment, folder: Path) -> list[str]:
        path = layout.find_program(build.files, assignment.main)
        if path is None:
            problem = (
                f"names '{assignment.main[0]}', which the reference lacks. Set it to the program to run."
            )
            raise CourseError(f"{assignment.file}: key 'main' {problem}")
        in_package = f"{path.rpartition('/')[0]}/__init__.py" in build.files
        target = ["-m", path.removesuffix(".py").replace("/", ".")] if in_package else [path]
        return [sys.executable, "-X", "utf8", *target]


@cache
def _installed_version(package: str) -> str:
    import importlib.metadata

    try:
        return f"{package} {importlib.metadata.version(package)}"
    except (importlib.metadata.PackageNotFoundError, ValueError):
        if package.isidentifier() and importlib.util.find_spec(package):
            return package
    raise MachineError(
        f"The assignment requires {package}, which is not installed. Install it with: pip install {package}"
    )


class _PythonRuntime(Runtime):
    def __init__(self, build: layout.PythonBuild, assignment: Assignment, backend: Backend) -> None:
        self.sandbox = backend.open(resident=RESIDENT)
        self._build = build
        self._files = build.files
        self._assignment = assignment
        self._prepared = False

    def start(self, limits: Limits) -> Host:
        if not self._prepared:
            self.sandbox.prepare(self._preparation())
            self._prepared = True
        for ahead in (True, False):
            host = _PythonHost(self.sandbox.start(Launch(limits, ahead=ahead)), limits, self.sandbox.scratch)
            try:
                host.receive()
                return host
            except Fault as fault:
                complaint = host.stderr.decode(errors="replace").strip()[-300:] or str(fault)
        raise MachineError(f"Python did not start in the sandbox: {complaint}")

    def _preparation(self) -> dict[str, object]:
        sources, size = {}, 0
        for path, data in self._files.items():
            if path.endswith(".py") and size + len(data) <= _WARM_SOURCE_BYTES:
                sources[path] = data
                size += len(data)
        statements = b" ".join(
            b" ".join(found) for data in sources.values() for found in _IMPORT.findall(data)
        )
        mentioned = set(re.findall(r"\w+", statements.decode()))
        build = self._build
        tops = [p.removeprefix(f) for f in build.search for p in self._files if p.startswith(f)]
        return {
            "root": str(self.sandbox.scratch.tree),
            "libraries": library_folders(),
            "imports": sorted(mentioned & (_WORTH_WARMING | set(self._assignment.requires))),
            "sources": sources if self.sandbox.confined else {},
            "own": homes.top_level_names(tops),
            "home": build.home,
            "package": build.package,
            "search": build.search,
            "provided": homes.top_level_names(self._assignment.provided),
        }

    def program(self, mains: tuple[str, ...], driver: str | None) -> tuple[str, str | None]:
        if driver:
            self.sandbox.scratch.add({f"{DRIVER_FOLDER}/{driver}": self._assignment.drivers[driver]})
            return "", f"{self._build.start}{DRIVER_FOLDER}/{driver}"
        if path := layout.find_program(self._files, mains):
            return path, None
        names = [path.rpartition("/")[2] for path in self._files]
        raise faults.missing("", mains[0].removesuffix(".py").replace(".", "/") + ".py", names)

    def compile_errors(self) -> list[Fault]:
        host = self.start(self._assignment.limits)
        try:
            work = [p for p in self._files if p.endswith(".py") and not homes.is_test(p, self._assignment)]
            host.send({"op": "compile", "args": work})
            reply = host.receive()
            return [faults.read_fault(reply, host.limits.memory_mb)] if "fault" in reply else []
        except Fault as fault:
            return [fault]
        finally:
            host.close()


class _PythonHost(Host):
    def position(self) -> tuple[Frame, ...]:
        stack = self.process.trace.read_new(1 << 16)
        if not stack and self.process.interrupt():
            for _ in range(50):
                time.sleep(0.01)
                before, stack = stack, stack + self.process.trace.read_new(1 << 16)
                if stack and stack == before:
                    break
        root = f"{self.scratch.tree}/"
        lines = _STACK_LINE.findall(stack.decode(errors="replace"))
        own = [
            [path.removeprefix(root), line[:9], function]
            for path, line, function in reversed(lines)
            if path.startswith(root) and DRIVER_FOLDER not in path
        ]
        return faults.read_frames({"frames": own})
