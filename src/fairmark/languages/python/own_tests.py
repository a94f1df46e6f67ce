"""Runs a student's pytest tests, each in its own fork of a pytest that waits in the sandbox."""

import builtins
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from fairmark.decoding import source_text
from fairmark.languages.capabilities.own_tests import Bench, OwnTests, Run, StudentTest, Version, line_in
from fairmark.languages.finding.working_folder import with_provided
from fairmark.languages.host import Host
from fairmark.languages.planted_bugs import PlantedBugs
from fairmark.languages.python.disguise import disguised
from fairmark.languages.python.language import RESIDENT
from fairmark.languages.python.own_test_files import is_test, tests_and_helpers
from fairmark.model.assignment import Limits
from fairmark.model.errors import CourseError, MachineError
from fairmark.model.faults import Fault
from fairmark.model.files import Files
from fairmark.model.text import Text, say
from fairmark.sandbox.backends import Backend
from fairmark.sandbox.base import Launch, Sandbox
from fairmark.sandbox.view import library_folders

_GUEST = "fairmark.languages.python.guest.own_tests"
_RESIDENT = (*RESIDENT, _GUEST, f"{_GUEST}.solution", f"{_GUEST}.runner")
# pytest's own work is not the student's.
_PYTEST_SECONDS, _PYTEST_MB = 1, 64
_START_UP = Limits(seconds=30)
_KNOWN_ERRORS = {name for name in vars(builtins) if name.endswith("Error")} - {"AssertionError"}


class PythonOwnTests(OwnTests):
    def bench_for(self, handed_in: Files, backend: Backend) -> Callable[[Limits], Bench]:
        return partial(PythonBench, self.faults, handed_in, backend)

    def none_were_run(self) -> Text:
        return say("No tests of yours were run. Hand in pytest tests, in files named test_*.py.")

    def defined_in(self, source: str) -> list[str]:
        return re.findall(r"\bdef\s+(\w+)\s*\(", source)


class PythonBench(Bench):
    def __init__(self, faults: PlantedBugs, handed_in: Files, backend: Backend, limits: Limits) -> None:
        self._faults, self._backend = faults, backend
        self._limits = replace(
            limits, seconds=limits.seconds + _PYTEST_SECONDS, memory_mb=limits.memory_mb + _PYTEST_MB
        )
        self._versions = faults.versions("python")
        self._disguised: dict[Version, dict[str, Any]] = {}
        correct, provided = self._versions[None], faults.assignment.provided
        own = tests_and_helpers(handed_in, correct)
        data = {path: found for path, found in correct.items() if not path.endswith(".py")}
        self._laid = with_provided(own, {**data, **provided})
        self.files = {
            path: source_text(own[path])
            for path in own
            if is_test(path, own[path]) and path in self._laid and path not in provided
        }

    @cached_property
    def _sandbox(self) -> Sandbox:
        sandbox = self._backend.open(resident=_RESIDENT)
        work, empty = map(str, (sandbox.scratch.work, sandbox.scratch.temporary))
        sandbox.prepare({"root": work, "empty": empty, "libraries": library_folders()})
        return sandbox

    def tests_in(self, file: str) -> list[StudentTest] | Run:
        reply = self._ask(StudentTest(file), None)
        names = reply.get("tests")
        if type(names) is list and all(type(name) is str and name for name in names):
            return [StudentTest(file, name) for name in dict.fromkeys(names)]
        return self._run_in(reply, file)

    def run(self, test: StudentTest, version: Version) -> Run:
        return self._run_in(self._ask(test, version), test.file)

    def _run_in(self, reply: dict[str, Any], file: str) -> Run:
        ending, error = reply.get("ending"), str(reply.get("error"))
        if ending not in ("passed", "skipped", "failed", "limit"):
            return Run("crashed")
        return Run(ending, line_in(reply.get("line"), self.files[file]), error * (error in _KNOWN_ERRORS))

    def _ask(self, test: StudentTest, version: Version) -> dict[str, Any]:
        request = {"file": test.file, "test": test.name, "modules": self._modules(version)}
        scratch = self._sandbox.scratch
        scratch.reset(self._laid)
        host = Host(self._sandbox.start(Launch(self._limits)), _START_UP, scratch)
        try:
            host.receive()
        except Fault as fault:
            complaint = host.stderr.decode(errors="replace").strip()[-300:] or fault
            raise MachineError(f"pytest did not start in the sandbox: {complaint}") from None
        host.limits = self._limits
        try:
            host.send(request)
            reply = host.receive()
        except Fault as fault:
            return {"ending": "crashed" if fault.status == "crashed" else "limit"}
        finally:
            late = host.close()
        return {"ending": "limit"} if late else reply

    def _modules(self, version: Version) -> dict[str, Any]:
        if version not in self._disguised:
            files = {**self._versions[version], **self._faults.assignment.provided}
            sources = {path: data for path, data in files.items() if path.endswith(".py")}
            try:
                self._disguised[version] = disguised({p: d for p, d in sources.items() if not is_test(p, d)})
            except SyntaxError as error:
                key = f"faults.{version}.python" if version else "correct"
                problem = f"{error.filename}, line {error.lineno}, does not compile: {error.msg}."
                raise CourseError(f"{self._faults.file}: key '{key}': {problem} Mend it.") from None
        return self._disguised[version]

    def close(self) -> None:
        if "_sandbox" in vars(self):
            self._sandbox.close()


CAPABILITY = PythonOwnTests
