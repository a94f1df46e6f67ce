"""The compiler's errors, put into words for a student."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from fairmark.languages.java.build import JavaBuild
from fairmark.languages.java.compiled import Compiled, Problem
from fairmark.languages.java.sources import Source
from fairmark.model import faults
from fairmark.model.faults import Fault
from fairmark.model.results import Frame
from fairmark.model.spelling import folded
from fairmark.model.text import Text, say, shortened, storable

_MOST_NOTES = 5
_LONGEST_QUOTE = 200
_SYMBOL = re.compile(r"^\s*symbol:\s+(\w+ (?:<.*?>)?([\w$]+).*)$", re.MULTILINE)
_LOCATION = re.compile(r"^\s*location:\s+(?:variable \S+ of type|\w+) ([\w$.]+)", re.MULTILINE)
_JDK_PACKAGE = re.compile(r"\bjava\.(?:lang|util|io)\.(?=[A-Z])")


def students_fault(problem: Problem, sources: Sequence[Source]) -> Fault:
    text = next(source.text for source in sources if source.path == problem.path)
    line = "".join(text.split("\n")[problem.line - 1 : problem.line])
    detail = _explained(problem)
    if problem.column and problem.column <= len(line) <= _LONGEST_QUOTE:
        indent = re.sub(r"\S", " ", line[: problem.column])
        detail += f"\n\n{line}\n{indent}^"
    return faults.does_not_compile((Frame(problem.path, problem.line),), storable(detail))


def callers_fault(problem: Problem, build: JavaBuild) -> Fault:
    """A driver or a test does not compile against this submission. It may be hidden, so it is not quoted."""
    sources = build.sources
    if symbol := _SYMBOL.search(problem.message):
        if misplaced := _in_another_package(symbol[2], build):
            return Fault("blocked", _why_unseen(misplaced, build), detail=storable(_explained(problem)))
        location = _LOCATION.search(problem.message)
        owner = location[1].rpartition(".")[2] if location and not symbol[1].startswith("class") else ""
        names = {name for source in sources for name in _declared_names(source, symbol[1].split()[0])}
        if owner in ("", *(source.stem for source in sources)):
            # A name that the tests use too is no misspelling of this one.
            used = {word for test in build.test_sources for word in re.findall(r"[\w$]+", test.code)}
            near = [name for name in sorted(names - used - {symbol[2]}) if folded(name) not in build.expected]
            fault = faults.missing(owner, symbol[2], near)
            fault.detail = storable(_explained(problem))
            return fault
    sentence = say("The test does not compile against your code: {error}", error=f"{_summary(problem)}.")
    return Fault("blocked", sentence, detail=storable(_explained(problem)))


def _in_another_package(name: str, build: JavaBuild) -> Source | None:
    """A class of this name that compiled, though a test does not see it."""
    return next((s for s in build.sources if s.stem == name and s.name in build.own.classes), None)


def _why_unseen(source: Source, build: JavaBuild) -> Text:
    imports = re.compile(rf"\b{re.escape(source.package)}\.(?:\*|{re.escape(source.stem)}\b)")
    if source.package and any(
        imports.search(one.code) for one in (*build.test_sources, *build.driver_sources)
    ):
        return say("{name} must be public, since the test is in another package.", name=source.stem)
    return say(
        "The test cannot find {name}. Check the package line of {file}.", name=source.stem, file=source.path
    )


def barred(name: object, frames: tuple[Frame, ...]) -> Fault:
    sentence = say(
        "Your code uses {name}, which is out of its reach in a JUnit test.", name=shortened(str(name), 300)
    )
    return Fault("blocked", sentence, *faults.where(frames), frames=frames)


def misdeclared(how: str, member: object) -> Fault:
    name = shortened(str(member), 300)
    if how == "private":
        return Fault("blocked", say("{name} is private, so the test cannot use it.", name=name))
    if how == "array":
        sentence = say("The test passes its values one by one, not in an array. Declare {name}.", name=name)
        return Fault("blocked", sentence)
    return Fault("blocked", say("{name} must be static.", name=name))


def notes(compiled: Compiled, expected: frozenset[str]) -> tuple[Text, ...]:
    """The first error of each file. Files that the assignment asks for come before leftovers."""
    firsts: dict[str, Problem] = {}
    for problem in compiled.problems.values():
        firsts.setdefault(problem.path, problem)
    ranked = sorted(firsts.values(), key=lambda first: folded(PurePosixPath(first.path).stem) not in expected)
    return tuple(map(_note, ranked[:_MOST_NOTES]))


def _note(problem: Problem) -> Text:
    if problem.spare:
        return say("{file} was left out, because another file defines the same class.", file=problem.path)
    return say(
        "{file}, line {line}, does not compile: {error}",
        file=problem.path,
        line=problem.line,
        error=f"{_summary(problem)}.",
    )


def _declared_names(source: Source, kind: str) -> list[str]:
    if kind == "method":
        return re.findall(r"(?<![\w$.])([\w$]++)\s*+\(", source.code)
    return re.findall(r"\b[A-Z][\w$]*", source.code) if kind == "variable" else [source.stem]


def _summary(problem: Problem) -> str:
    first = problem.message.partition("\n")[0].rstrip(";:.")
    symbol = _SYMBOL.search(problem.message)
    return shortened(_JDK_PACKAGE.sub("", f"{first}: {symbol[1]}" if symbol else first), 300)


def _explained(problem: Problem) -> str:
    more = [line for line in problem.message.splitlines()[1:] if not _SYMBOL.match(line)]
    return shortened("\n".join([_summary(problem), *(_JDK_PACKAGE.sub("", line) for line in more)]), 3000)
