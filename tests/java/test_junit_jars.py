"""Where JUnit's jars come from, and what an instructor is told about mistakes."""

import zipfile

import pytest

from fairmark.languages.java import jars
from fairmark.model.errors import MachineError
from harness import fairmark, make_course
from java.support import needs_junit

JUNIT4, JUNIT5 = jars.FRAMEWORKS


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """An empty Maven repository, on a machine without the distribution's jars."""
    monkeypatch.setattr(jars, "SYSTEM_JARS", tmp_path / "absent")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    return tmp_path / ".m2" / "repository"


def download(repository, *artifacts):
    for artifact in artifacts:
        folder = repository / artifact
        folder.mkdir(parents=True)
        zipfile.ZipFile(folder / f"{folder.parent.name}-{folder.name}.jar", "w").close()


def test_the_newest_junit_4_of_the_maven_repository_is_used(repository):
    download(repository, "junit/junit/4.9", "junit/junit/4.13.2", "org/hamcrest/hamcrest-core/1.3")
    assert [jar.name for jar in jars.of_framework(JUNIT4)] == ["junit-4.13.2.jar", "hamcrest-core-1.3.jar"]


def test_junit_5_takes_the_newest_version_that_is_complete(repository):
    numbers = {"same": "5.9.2", "platform": "1.9.2"}
    download(repository, *(path.format(**numbers).replace("*", "1.2.0") for path in JUNIT5.artifacts))
    download(repository, "org/junit/jupiter/junit-jupiter-engine/5.10.0")
    assert {jar.parent.name for jar in jars.of_framework(JUNIT5)} == {"5.9.2", "1.9.2", "1.2.0"}


def test_missing_jars_come_with_the_command_that_installs_them(repository):
    with pytest.raises(MachineError, match="apt install junit5"):
        jars.of_framework(JUNIT5)


@needs_junit
def test_a_jar_that_the_assignment_lists_comes_first():
    assert jars.of_framework(JUNIT4, given=jars.of_framework(JUNIT4)) == ()


@needs_junit
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('classpath = ["lib/*.jar"]', "key 'classpath' lists 'lib/*.jar', which matches no jar"),
        ("", "Sums.java, line 1: it does not compile: package org.absent does not exist"),
    ],
)
def test_a_jar_that_is_not_there_is_the_instructors_mistake(tmp_path, settings, words):
    files = {
        "graders/sums/assignment.toml": f'title = "Sums"\n{settings}',
        "graders/sums/test_sums.py": "import sums\ndef test_zero(): assert sums.ZERO == 0",
        "reference/sums/Sums.java": "import org.absent.*; class Sums { static int ZERO; }",
    }
    done = fairmark("verify", "sums", "--course", make_course(tmp_path, files))
    assert (done.returncode, words in done.stderr) == (2, True), done.stdout + done.stderr
