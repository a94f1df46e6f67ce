"""Finds the jars that an assignment needs: its own `classpath`, and JUnit for its tests."""

import glob
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairmark.languages.java.sources import Source
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError, MachineError

SYSTEM_JARS = Path("/usr/share/java")


@dataclass(frozen=True)
class Framework:
    name: str
    # The first version whose interface our code for it can use.
    oldest: str
    # The name of its Debian package, and of the folder of our code for it.
    package: str
    mentioned: re.Pattern[str]
    # A jar with this class can run the tests.
    entry: str
    system_jars: tuple[str, ...]
    # Paths in a Maven repository. The first gives the version, which the others follow where they say so.
    artifacts: tuple[str, ...]

    @property
    def adapter(self) -> str:
        return f"fairmark.junit.{self.package.capitalize()}"


_JUPITER = tuple(f"junit-jupiter-{part}" for part in ("engine", "api", "params"))
_PLATFORM = tuple(f"junit-platform-{part}" for part in ("launcher", "engine", "commons"))
FRAMEWORKS = (
    Framework(
        "JUnit 4",
        "4.12",
        "junit4",
        re.compile(r"\borg\.junit\.(?!jupiter|platform)|\bjunit\.framework\."),
        "org/junit/runner/Request.class",
        ("junit4", "hamcrest-core"),
        ("junit/junit/4.*", "org/hamcrest/hamcrest-core/1.*"),
    ),
    Framework(
        "JUnit 5",
        "5.3",
        "junit5",
        re.compile(r"\borg\.junit\.jupiter\."),
        "org/junit/platform/launcher/Launcher.class",
        (*_JUPITER, *_PLATFORM, "opentest4j", "apiguardian-api", "univocity-parsers"),
        (
            *(f"org/junit/jupiter/{name}/{{same}}" for name in _JUPITER),
            *(f"org/junit/platform/{name}/{{platform}}" for name in _PLATFORM),
            "org/opentest4j/opentest4j/*",
            "org/apiguardian/apiguardian-api/*",
        ),
    ),
)


def declared(assignment: Assignment) -> tuple[Path, ...]:
    jars: list[Path] = []
    for entry in assignment.classpath:
        pattern = os.path.expanduser(entry)
        places = (assignment.graders, assignment.course)
        found = [place / name for place in places for name in sorted(glob.glob(pattern, root_dir=place))]
        if not (usable := [path.resolve() for path in found if zipfile.is_zipfile(path)]):
            raise CourseError(
                f"{assignment.file}: key 'classpath' lists '{entry}', which matches no jar. "
                f"Give an absolute path, or one from {assignment.graders}."
            )
        jars += usable
    return tuple(dict.fromkeys(jars))


def frameworks_of(tests: Sequence[Source]) -> tuple[Framework, ...]:
    return tuple(known for known in FRAMEWORKS if any(known.mentioned.search(test.code) for test in tests))


def of_framework(framework: Framework, given: Sequence[Path] = ()) -> tuple[Path, ...]:
    """What must be added to `given` to run such tests. Raises MachineError if this machine lacks it."""
    if any(holds(jar, framework.entry) for jar in given):
        return ()
    installed = [SYSTEM_JARS / f"{name}.jar" for name in framework.system_jars]
    if all(jar.is_file() for jar in installed):
        return tuple(jar.resolve() for jar in installed)
    if downloaded := next(_in_maven_repository(framework), ()):
        return downloaded
    raise MachineError(
        f"{framework.name} was not found. Install it with: "
        f"apt install {framework.package} (or list its jars under 'classpath' in assignment.toml)"
    )


def holds(jar: Path, entry: str) -> bool:
    with zipfile.ZipFile(jar) as archive:
        return entry in archive.namelist()


def _in_maven_repository(framework: Framework) -> Iterator[tuple[Path, ...]]:
    """Each complete set of jars, the newest first."""
    repository = Path.home() / ".m2" / "repository"
    for first in _versions(repository, framework.artifacts[0].format(same="*")):
        version = first.parent.name
        numbers = {"same": version, "platform": re.sub(r"^5\.", "1.", version)}
        others = [_versions(repository, artifact.format(**numbers)) for artifact in framework.artifacts[1:]]
        if all(others):
            yield (first, *(versions[0] for versions in others))


def _versions(repository: Path, pattern: str) -> list[Path]:
    jars = [folder / f"{folder.parent.name}-{folder.name}.jar" for folder in repository.glob(pattern)]
    present = [jar.resolve() for jar in jars if jar.is_file()]
    return sorted(
        present, key=lambda jar: [int(n) for n in re.findall(r"\d+", jar.parent.name)], reverse=True
    )
