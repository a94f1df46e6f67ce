"""Courses in the languages that run as whole programs."""

import shutil

import pytest

from harness import checks, fairmark, make_course


def need(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"needs {missing[0]}")


def course_with(folder, toml, reference, cases=None, graders=None):
    """The assignment `lab`. `cases` gives the stdin and the stdout of each."""
    files = {"graders/lab/assignment.toml": f'title = "Lab"\n{toml}'}
    files |= {f"reference/lab/{path}": text for path, text in reference.items()}
    files |= {f"graders/lab/{path}": text for path, text in (graders or {}).items()}
    for name, (stdin, stdout) in (cases or {}).items():
        files |= {f"fixtures/lab/{name}.in": stdin, f"expected_output/lab/{name}.out": stdout}
    return make_course(folder, files)


def verdict(record, check):
    found = checks(record)[check]
    return found["status"], found["message"]


def verify(course, **options):
    done = fairmark("verify", "lab", "--course", course, **options)
    return done.returncode, done.stdout + done.stderr
