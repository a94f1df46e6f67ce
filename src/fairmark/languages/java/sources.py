"""Chooses the Java files to compile, by their `package` lines, wherever the student put them."""

import codecs
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from fairmark.course.model import Assignment
from fairmark.files import Files
from fairmark.languages import copies
from fairmark.languages.locating import Reading
from fairmark.spelling import folded
from fairmark.text import Text

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|\'(?:\\.|[^\'\\\n])*+\'?', re.DOTALL
)
_PACKAGE = re.compile(r"\bpackage\s+([\w$]+(?:\s*\.\s*[\w$]+)*)")
_TEST_IMPORT = re.compile(r"\b(?:org\.junit|junit\.framework|org\.testng)\.")
_TEST_MARK = re.compile(
    r"@[\w.]*?(?:Test|TestFactory|TestTemplate|RunWith|Suite)\b|\bextends\s+[\w.]*TestCase\b"
)
_STANDARD_INPUT = r"[ \t]*\([ \t]*(?:java\.io\.)?FileDescriptor\.in[ \t]*\)"
# Descriptor 0 is the wire, and an exit that really ends the JVM makes the next check wait for a new one.
_STAND_INS = {
    rf"new[ \t]+(?:java\.io\.)?FileInputStream{_STANDARD_INPUT}": "new fairmark.host.RawInput()",
    rf"new[ \t]+(?:java\.io\.)?FileReader{_STANDARD_INPUT}": "new fairmark.host.RawReader()",
    r"System\.exit(?=\()": "fairmark.host.Exit.exit",
}
_REPLACED = re.compile(r"(?<![\w$.])(?:" + "|".join(f"({pattern})" for pattern in _STAND_INS) + ")")
_SOURCE_FOLDER = re.compile(r"(?:^|(?<=/))src/(?:(?:main|test)/(?:java/)?)?$")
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
        text = _decode(data).replace("\r\n", "\n").replace("\r", "\n")
        code = _NOT_CODE.sub(lambda found: " " * len(found[0]), text)
        package = _PACKAGE.search(code)
        return cls(path, text, code, "".join(package[1].split()) if package else "")

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".java")

    @property
    def name(self) -> str:
        return f"{self.package}.{self.stem}".lstrip(".")

    @property
    def root(self) -> str:
        """The folder where its packages start, with a final slash."""
        folders = self.path.split("/")[:-1]
        for part in reversed(self.package.split(".")):
            if folders[-1:] == [part]:
                folders.pop()
        return "".join(f"{folder}/" for folder in folders)

    @property
    def holds_tests(self) -> bool:
        return bool(_TEST_IMPORT.search(self.code) and _TEST_MARK.search(self.code))

    def for_compiler(self) -> str:
        text = self.text
        if "FileDescriptor" in text or "System.exit" in text:
            for found in reversed(list(_REPLACED.finditer(self.code))):
                stand_in = list(_STAND_INS.values())[(found.lastindex or 1) - 1]
                text = text[: found.start()] + stand_in + text[found.end() :]
        return text


@dataclass(frozen=True)
class Layout:
    files: Files
    # Where two define the same class, the first wins.
    sources: tuple[Source, ...]
    notes: tuple[Text, ...]
    expected: frozenset[str]
    start: str = ""
    passed_over: frozenset[str] = frozenset()

    @property
    def resource_folders(self) -> list[str]:
        roots = [source.root for source in self.sources]
        return list(dict.fromkeys(["", *roots, "src/main/resources/", "resources/"]))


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
    """Strip the wrapper folders, lay the provided files over the rest, and leave out what is not the work."""
    expected = {folded(PurePosixPath(path).stem) for path in (*assignment.reference_paths, *assignment.main)}
    own = [source for source in read_sources(files) if _is_work(source, expected)]
    used, spare = _one_copy_of_each(own, expected)
    project = _project_folder(used)
    provided = [source for source in read_sources(assignment.provided) if _is_work(source, expected)]
    replaced = {source.name for source in provided}
    sources = [
        Source(source.path.removeprefix(project), source.text, source.code, source.package)
        for source in used
        if source.name not in replaced and source.path.removeprefix(project) not in assignment.provided
    ]
    folders = {parent.as_posix() for path in assignment.provided for parent in PurePosixPath(path).parents}
    inside = {path.removeprefix(project): data for path, data in files.items() if path.startswith(project)}
    in_the_way = tuple(f"{path}/" for path in assignment.provided)
    kept = {
        path: data
        for path, data in inside.items()
        if not path.endswith(".class") and path not in folders and not path.startswith(in_the_way)
    }
    return Layout(
        {**kept, **assignment.provided},
        (*provided, *sources),
        _note_on_copies(used, spare),
        frozenset(expected),
    )


def top_level_names(reference: Files) -> tuple[str, ...]:
    """Any package or class may start an import, since names are matched by their tails."""
    sources = [source for source in read_sources(reference) if not source.holds_tests]
    heads = {_module_name(source.name.partition(".")[0]) for source in sources}
    tails = {_module_name(part) for source in sources for part in source.name.split(".")[-2:]}
    # A class model.Random must not take Python's `random` away from the tests.
    return tuple(sorted(name for name in heads | (tails - sys.stdlib_module_names) if name.isidentifier()))


def _module_name(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def _is_work(source: Source, expected: set[str]) -> bool:
    if source.stem in _DESCRIPTORS or f"{source.package}.".startswith(_RESERVED):
        return False
    helps_tests = _TEST_IMPORT.search(source.code) and {"test", "tests"} & set(source.root.split("/"))
    return folded(source.stem) in expected or not (source.holds_tests or helps_tests)


def _one_copy_of_each(sources: list[Source], expected: set[str]) -> tuple[list[Source], list[Source]]:
    fullness = Counter(source.root for source in sources if folded(source.stem) in expected)

    def preference(source: Source) -> tuple[object, ...]:
        misnamed = not re.search(
            rf"(?:class|interface|enum|record)\s+{re.escape(source.stem)}\b", source.code
        )
        root = source.root
        place = not _SOURCE_FOLDER.search(root), root.count("/"), root
        return misnamed, copies.looks_set_aside(root), -fullness[root], place, source.path

    chosen: dict[str, Source] = {}
    ranked = sorted(sources, key=preference)
    spare = [source for source in ranked if chosen.setdefault(source.name, source) is not source]
    return list(chosen.values()), spare


def _note_on_copies(used: list[Source], spare: list[Source]) -> tuple[Text, ...]:
    if not spare:
        return ()
    winner = next(source for source in used if source.name == spare[0].name)
    return (copies.note(winner.root, (source.root for source in spare)),)


def _project_folder(sources: list[Source]) -> str:
    """The folder that an IDE would run the program in, which is where it looks for its data files."""
    shared = []
    for level in zip(*(source.root.split("/")[:-1] for source in sources), strict=False):
        if len(set(level)) > 1:
            break
        shared.append(f"{level[0]}/")
    return _SOURCE_FOLDER.sub("", "".join(shared))


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    # Byte by byte, since a file that two editors have saved can hold both encodings.
    text = data.decode("utf-8-sig", "surrogateescape")
    return re.sub(
        "[\udc80-\udcff]", lambda bad: bytes([ord(bad[0]) & 0xFF]).decode("cp1252", "replace"), text
    )
