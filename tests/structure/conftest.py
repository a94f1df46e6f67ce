from textwrap import dedent
from types import SimpleNamespace

import pytest

from fairmark import structure
from fairmark.attempts import context
from fairmark.model.assignment import Limits
from fairmark.model.faults import Fault
from fairmark.model.results import Frame


@pytest.fixture
def ask(monkeypatch):
    """Evaluates one line of a test on these files. Gives its value, or the fault that ends the check."""

    def run(files, line, compiles=False):
        language = "java" if any(name.endswith(".java") for name in files) else "python"
        data = {
            name: text if isinstance(text, bytes) else dedent(text).encode() for name, text in files.items()
        }
        submission = SimpleNamespace(
            observers=(), language=language, build=SimpleNamespace(work_as_handed_in=data, home="")
        )
        errors = [] if compiles else [Fault("blocked", frames=(Frame(name, 1),)) for name in files]
        submission.runtime = SimpleNamespace(compile_errors=lambda: errors)
        monkeypatch.setattr(context, "_running", [context.Attempt(submission, Limits(), set())])
        try:
            return eval(line, {name: getattr(structure, name) for name in structure.__all__})
        except Fault as fault:
            places = "".join(f" [{frame.file}:{frame.line}]" for frame in fault.frames)
            return f"{fault.status}: {' '.join(map(str, fault.reason))}{places}"

    return run
