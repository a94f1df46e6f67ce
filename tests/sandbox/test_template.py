"""A sandbox whose Python is a fork of one that started earlier is like any other."""

from contextlib import closing

import pytest

from fairmark.course.loading import load_assignment
from fairmark.languages.python.language import Python
from fairmark.model.assignment import Limits
from fairmark.sandbox import backends, confined
from harness import make_course

LOOK_AROUND = b"""
import os, socket, sys, tempfile
def facts():
    home = os.environ["HOME"]
    yield "uid", os.getuid() != 0, tempfile.gettempdir() == home, os.listdir(home), os.listdir(".")
    yield "variables", sorted(os.environ), sys.flags
    yield "descriptors", [n for n in range(300) if os.path.exists(f"/dev/fd/{n}")]
    for path in (sys.argv[1], sys.executable):
        try:
            yield "opened", open(path, "rb").close(), os.access(path, os.W_OK) and os.getppid() == 1
        except OSError as error:
            yield type(error)
    if os.getppid() == 1:
        yield sorted(os.listdir("/")), os.listdir("/var"), socket.gethostname(), socket.if_nameindex()
        yield [name for name in os.listdir("/proc") if name.isdigit()][:2], os.path.exists("/tmp/left")
        yield [row for row in open("/proc/self/status") if row[:4] in ("CapE", "CapP", "NoNe", "Secc")]
        open("/tmp/left", "w").close()
    open(os.path.join(home, "left"), "w").close()
print(*facts(), sep="\\n")
"""


@pytest.fixture(params=backends.CONFINING)
def backend(request):
    if problem := backends.problem_with(request.param):
        pytest.skip(f"{request.param}: {problem}")
    return backends.Backend(request.param)


def printed(python, assignment, backend, source, *args):
    build = python.build({"main.py": source}, assignment, backend=backend)
    with python.open(build, assignment, backend) as runtime:
        runtime.sandbox.scratch.reset(build.files)
        host = runtime.start(Limits(seconds=10))
        host.send({"op": "run", "args": ["main.py", ["tuple", list(args)], ["bytes", ""], None]})
        assert host.receive().get("return") == 0
        host.close()
        return host.stdout.decode()


def course(tmp_path, settings=""):
    files = {"reference/a/main.py": "", "graders/a/assignment.toml": f'title = "A"\n{settings}'}
    return load_assignment(make_course(tmp_path, files), "a")


def test_a_program_finds_the_same_around_it_and_nothing_of_the_one_before(tmp_path, backend):
    assignment = course(tmp_path)
    with closing(Python()) as python:
        own, *shared = (
            printed(python, assignment, backend, LOOK_AROUND, str(assignment.file)) for _ in range(3)
        )
    assert shared == [own, own]
    assert own.count("'opened'") == 1


def test_a_required_package_is_imported_once_for_several_submissions(tmp_path, backend):
    source = b"""
import numpy, sys
print(numpy.random.random(), hasattr(numpy, "left"))
numpy.left = True
print("fairmark.sandbox.guest.template" in sys.modules)
"""
    assignment = course(tmp_path, 'requires = ["numpy"]')
    with closing(Python()) as python:
        first, second = (printed(python, assignment, backend, source) for _ in range(2))
    assert first == second == f"0.5488135039273248 False\n{confined.can_use_a_template(backend.name)}\n"
