"""The judge's end of the warm compiler."""

import subprocess
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import IO, Any

from fairmark.errors import MachineError
from fairmark.languages.java import shadows
from fairmark.languages.java.compiled import Compiled, CompiledClass, Problem
from fairmark.languages.java.jdk import clean_environment
from fairmark.languages.java.sources import Source
from fairmark.languages.java.tools import Tools
from fairmark.languages.wire import frames

# A whole submission normally takes a hundredth of this.
CPU_SECONDS = 15
_MOST_FILES_GIVEN_UP = 3


class Compiler:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._process: subprocess.Popen[bytes] | None = None
        self._complaints: IO[bytes] | None = None

    def compile(
        self,
        sources: Sequence[Source],
        jars: Sequence[Path],
        against: Compiled,
        asked: Collection[str] = (),
        tests: bool = False,
    ) -> Compiled:
        """Whatever compiles of `sources`. Their problems are numbered after those of `against`.

        Of the classes of `against`, only those whose folded names were `asked` for may hide a library's.
        """
        problems: dict[int, Problem] = {}
        lost = dict(against.lost)
        left = {source.path: source for source in sources}
        while left:
            first = against.next_problem + len(problems)
            request = {
                "sources": {path: source.for_compiler() for path, source in left.items()},
                "library": {name: compiled.code for name, compiled in against.classes.items()},
                "shadows": shadows.suspects(against.classes, sources, asked),
                "jars": [str(jar) for jar in jars],
                "lost": lost,
                "first_problem": first,
                "tests": tests,
                "seconds": CPU_SECONDS,
            }
            reply = self._ask(request)
            if "stuck" not in reply:
                problems |= {first + n: Problem(**fields) for n, fields in enumerate(reply["problems"])}
                classes = {name: CompiledClass(**fields) for name, fields in reply["classes"].items()}
                return Compiled(classes, problems, reply["lost"])
            self.close()
            if reply["stuck"] is None:
                raise MachineError(f"The Java compiler failed: {reply['why']}")
            message = f"javac failed with {reply['why']}" if reply["why"] else "javac never finished"
            problems[first] = Problem(reply["stuck"], 1, 0, message)
            for path in [reply["stuck"]] if len(problems) < _MOST_FILES_GIVEN_UP else list(left):
                lost[left.pop(path).name] = first
        return Compiled({}, problems, lost)

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        # It may have been killed while it waited, for no fault of this submission's.
        for _ in range(2):
            if (reply := self._exchange(frames.pack(request))) is not None:
                return reply
            complaint = self._last_complaint()
            self.close()
        raise MachineError(f"The Java compiler stopped: {complaint}")

    def _exchange(self, frame: bytes) -> dict[str, Any] | None:
        try:
            process = self._process = self._process or self._start()
            assert process.stdin and process.stdout
            process.stdin.write(frame)
            process.stdin.flush()
            return frames.unpack(process.stdout.read(int.from_bytes(process.stdout.read(frames.HEADER))))
        except (OSError, ValueError):
            return None
        except BaseException:
            # Interrupted halfway: its next reply would belong to this submission.
            self.close()
            raise

    def _start(self) -> subprocess.Popen[bytes]:
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        return subprocess.Popen(
            self._tools.compiler_command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            env=clean_environment(),
            cwd=self._tools.folder,
        )

    def _last_complaint(self) -> str:
        if self._complaints:
            self._complaints.seek(0)
            if text := self._complaints.read(500).decode(errors="replace").strip():
                return text
        return "it was killed"

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
        if self._complaints:
            self._complaints.close()
        self._process = self._complaints = None
