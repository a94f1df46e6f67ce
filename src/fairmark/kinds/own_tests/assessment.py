"""Finds which of a student's tests are sound, and which faulty versions those really catch."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from fairmark.languages.capabilities.own_tests import Bench, Run, StudentTest

MOST_TESTS = 300
_MOST_FILES = 50
_MOST_HANGS_IN_A_FILE = 3
# A guess survives a blind trial once in 2 ** rounds. Once one test is found to guess, trials are longer.
_ROUNDS, _ROUNDS_WHEN_WARY = 6, 12
_MOST_ERRATIC = 10


@dataclass
class Assessment:
    sound: list[StudentTest] = field(default_factory=list)
    # They object to the correct version.
    wrong: dict[StudentTest, Run] = field(default_factory=dict)
    # They gave different results for one version.
    erratic: list[StudentTest] = field(default_factory=list)
    caught: set[str] = field(default_factory=set)
    too_many: bool = False


def inquire(bench: Bench, faults: Sequence[str]) -> Assessment:
    assessment = Assessment(too_many=len(bench.files) > _MOST_FILES)
    room = MOST_TESTS
    for file in sorted(bench.files)[:_MOST_FILES]:
        tests = bench.tests_in(file)
        if isinstance(tests, Run):
            assessment.wrong[StudentTest(file)] = tests
            continue
        assessment.too_many |= len(tests) > room
        _try_on_correct(bench, tests[:room], assessment)
        room -= len(tests[:room])
    for fault in faults:
        if _is_caught(bench, fault, assessment):
            assessment.caught.add(fault)
    return assessment


def _try_on_correct(bench: Bench, tests: list[StudentTest], assessment: Assessment) -> None:
    """A test that hangs is never run again; nor is the rest of a file in which they keep hanging."""
    hangs = 0
    for test in tests:
        run = bench.run(test, None)
        if run.objects:
            assessment.wrong[test] = run
        elif run.ending == "passed":
            assessment.sound.append(test)
        hangs = hangs + 1 if run.ending == "limit" else 0
        if hangs == _MOST_HANGS_IN_A_FILE:
            return


def _is_caught(bench: Bench, fault: str, assessment: Assessment) -> bool:
    for test in list(assessment.sound):
        if len(assessment.erratic) < _MOST_ERRATIC and bench.run(test, fault).objects:
            if _tells_apart(bench, test, fault, _ROUNDS_WHEN_WARY if assessment.erratic else _ROUNDS):
                return True
            assessment.sound.remove(test)
            assessment.erratic.append(test)
    return False


def _tells_apart(bench: Bench, test: StudentTest, fault: str, rounds: int) -> bool:
    """A blind trial: a secret coin picks each version, so neither a clock nor a count of runs helps."""
    versions = (secrets.choice([None, fault]) for _ in range(rounds))
    return all(bench.run(test, version).objects == (version is not None) for version in versions)
