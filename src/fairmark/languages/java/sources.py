"""Chooses the Java files to compile, by their `package` lines, wherever the student put them."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from fairmark.decoding import source_text
from fairmark.languages import registry
from fairmark.languages.finding import working_folder
from fairmark.languages.finding.folders import SOURCE_FOLDER, common_folder
from fairmark.languages.finding.ranking import set_aside_words
from fairmark.languages.finding.readings import likeliest
from fairmark.languages.java import packages
from fairmark.languages.java.source_file import code_in, holds_tests, package_in, package_root
from fairmark.languages.reading import Reading
from fairmark.languages.source_files import asked_stems, own_tests, unused
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.model.spelling import folded
from fairmark.model.text import Text

_STANDARD_INPUT = r"[ \t]*\([ \t]*(?:java\.io\.)?FileDescriptor\.in[ \t]*\)"
# Descriptor 0 is the wire.
_STAND_INS = {
    rf"new[ \t]+(?:java\.io\.)?FileInputStream{_STANDARD_INPUT}": "new fairmark.host.RawInput()",
    rf"new[ \t]+(?:java\.io\.)?FileReader{_STANDARD_INPUT}": "new fairmark.host.RawReader()",
}
_REPLACED = re.compile(r"(?<![\w$.])(?:" + "|".join(f"({pattern})" for pattern in _STAND_INS) + ")")
_RESERVED = ("fairmark.", "java.", "junit.", "org.junit.", "org.hamcrest.", "org.opentest4j.")
_DESCRIPTORS = ("module-info", "package-info")


@dataclass(frozen=True)
class Source:
    path: str
    text: str
    # The text with its comments and literals blanked out.
    code: str
    package: str

    @classmethod
    def read(cls, path: str, data: bytes) -> "Source":
        text = source_text(data)
        code = code_in(text)
        return cls(path, text, code, package_in(code))

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".java")

    @property
    def name(self) -> str:
        return f"{self.package}.{self.stem}".lstrip(".")

    @property
    def root(self) -> str:
        return package_root(self.path, self.package)

    @property
    def holds_tests(self) -> bool:
        return holds_tests(self.code)

    def for_compiler(self) -> str:
        pieces, end = [], 0
        for found in _REPLACED.finditer(self.code):
            pieces += [self.text[end : found.start()], list(_STAND_INS.values())[(found.lastindex or 1) - 1]]
            end = found.end()
        return "".join(pieces) + self.text[end:]


@dataclass(frozen=True)
class Layout:
    files: Files
    sources: tuple[Source, ...]
    notes: tuple[Text, ...]
    expected: frozenset[str]
    start: str = ""
    passed_over: frozenset[str] = frozenset()

    @property
    def resource_folders(self) -> list[str]:
        roots = [source.root for source in self.sources]
        usual = [self.start + folder for folder in ("src/main/resources/", "resources/")]
        return list(dict.fromkeys([self.start, *roots, *usual]))


def read_sources(files: Files) -> list[Source]:
    return [Source.read(path, data) for path, data in files.items() if path.endswith(".java")]


def read_tests(assignment: Assignment) -> list[Source]:
    """The instructor's JUnit classes and their helpers; none unless some class holds tests."""
    paths = {
        path.relative_to(assignment.graders).as_posix(): path for path in assignment.graders.rglob("*.java")
    }
    found = [
        Source.read(name, path.read_bytes())
        for name, path in sorted(paths.items())
        if not name.startswith(("drivers/", "provided/", "faulty/", ".")) and name not in assignment.provided
        if path.stem not in _DESCRIPTORS
    ]
    return found if any(source.holds_tests for source in found) else []


def arrange(files: Files, assignment: Assignment, reading: Reading | None = None) -> Layout:
    """Choose what to compile and where to start, and lay the provided files there."""
    reading = reading or likeliest(files, assignment, "java")
    files = reading.named_rightly(files)
    expected = asked_stems(assignment)
    spare = set(reading.passed_over)
    own = _one_of_each(_compilable({p: d for p, d in files.items() if p not in spare}), reading.home)
    central = [s for s in own if s.path.startswith(reading.home) and folded(s.stem) in expected] or own
    root = common_folder(source.root for source in central)
    project = SOURCE_FOLDER.sub("", root)
    if project != root:
        own = _without_other_projects(own, project, files)
    data = [path for path in files if not path.endswith(".java")]
    start = working_folder.choose(project, root, (files[source.path] for source in own), data)
    given = {start + path: found for path, found in assignment.provided.items()}
    tests = {test.path for test in own_tests(registry.source_files(given, "java"), expected)}
    provided = [source for source in _compilable(given) if source.path not in tests]
    if callers := [*read_tests(assignment), *read_sources(assignment.drivers)]:
        own = packages.as_callers_see(own, callers, assignment.reference_paths)
    replaced = {source.name for source in provided}
    sources = (*provided, *(s for s in own if s.name not in replaced and s.path not in given))
    laid = working_folder.with_provided({p: d for p, d in files.items() if not p.endswith(".class")}, given)
    passed_over = {path for path in files if path.endswith(".java")} - {source.path for source in sources}
    return Layout(laid, sources, reading.notes, expected, start, frozenset(passed_over))


def top_level_names(reference: Files) -> tuple[str, ...]:
    """Any package or class may start an import, since names are matched by their tails."""
    sources = [source for source in read_sources(reference) if not source.holds_tests]
    heads = {_module_name(source.name.partition(".")[0]) for source in sources}
    tails = {_module_name(part) for source in sources for part in source.name.split(".")[-2:]}
    # A class model.Random must not take Python's `random` away from the tests.
    return tuple(sorted(name for name in heads | (tails - sys.stdlib_module_names) if name.isidentifier()))


def _module_name(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def _compilable(files: Files) -> list[Source]:
    return [
        source
        for source in read_sources(files)
        if source.stem not in _DESCRIPTORS and not f"{source.package}.".startswith(_RESERVED)
    ]


def _one_of_each(sources: Sequence[Source], home: str) -> list[Source]:
    """Of two files for one class, the one that declares it, and then the one nearer to the work."""

    def preference(source: Source) -> tuple[object, ...]:
        declaration = rf"(?:class|interface|enum|record)\s+{re.escape(source.stem)}\b"
        nearness = len(common_folder([home, source.path])), -set_aside_words(source.root)
        place = not SOURCE_FOLDER.search(source.root), source.root.count("/"), source.path
        return not re.search(declaration, source.code), [-part for part in nearness], place

    chosen: dict[str, Source] = {}
    return [
        source
        for source in sorted(sources, key=preference)
        if chosen.setdefault(source.name, source) is source
    ]


def _without_other_projects(sources: Sequence[Source], project: str, files: Files) -> list[Source]:
    facts = registry.source_files({source.path: files[source.path] for source in sources}, "java")
    inside = {file for file in facts if file.path.startswith(project)}
    others = {file.path for file in unused([file for file in facts if file not in inside], by=inside)}
    return [source for source in sources if source.path not in others]
