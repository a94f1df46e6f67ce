"""What a Java file says about itself."""

import re
from collections.abc import Sequence
from functools import cached_property

from fairmark.languages.finding.folders import SOURCE_FOLDER, common_folder, folder_of, leading_to
from fairmark.languages.java.info import INFO
from fairmark.languages.source_files import Module, SourceFile
from fairmark.model.assignment import Assignment
from fairmark.model.spelling import folded

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|\'(?:\\.|[^\'\\\n])*+\'?', re.DOTALL
)
PACKAGE = re.compile(r"\bpackage\s+([\w$]+(?:\s*\.\s*[\w$]+)*)")
_FRAMEWORK = re.compile(r"\b(?:org\.junit|junit\.framework|org\.testng)\.")
_TEST_MARK = re.compile(
    r"@[\w.]{0,60}?(?:Test|TestFactory|TestTemplate|RunWith|Suite)\b|\bextends\s+[\w.]{0,60}TestCase\b"
)
_DECLARED = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_METHOD = re.compile(r"(?<![\w$.])([\w$]++)\s*+\([^(){};]*+\)[\w\s,.]{0,200}+\{\s*+(?=([^;}]{0,200}))")
_NO_METHOD = frozenset(("if", "for", "while", "switch", "catch", "try", "synchronized"))
_PLACEHOLDER = re.compile(r"(?:return(?:\s+(?:null|false|0|0\.0|-1))?|throw new UnsupportedOperation.*|)\s*")


def code_in(text: str) -> str:
    """The text with its comments and literals blanked out. A literal keeps its first quote."""
    return _NOT_CODE.sub(lambda found: found[0][0].strip("/").ljust(len(found[0])), text)


def package_in(code: str) -> str:
    found = PACKAGE.search(code)
    return "".join(found[1].split()) if found else ""


def package_root(path: str, package: str) -> str:
    """The folder where the file's packages start."""
    folder = folder_of(path)
    for part in reversed(package.split(".")):
        if f"/{folder}".endswith(f"/{part}/"):
            folder = folder_of(folder[:-1])
    return folder


def holds_tests(code: str) -> bool:
    return bool(_FRAMEWORK.search(code) and _TEST_MARK.search(code))


class JavaFile(SourceFile):
    language = INFO

    @classmethod
    def reference_modules(cls, paths: Sequence[str], assignment: Assignment) -> dict[str, Module]:
        """src/edu/school/model/Board.java is `model.Board`, since names are matched by their tails."""
        names = {
            p: p.removeprefix([f for f in leading_to(p) if SOURCE_FOLDER.search(f) or not f][-1])
            for p in paths
        }
        outer = folder_of(common_folder(names.values())[:-1])
        return {path: tuple(name[len(outer) : -len(".java")].split("/")) for path, name in names.items()}

    @cached_property
    def package(self) -> Module:
        declared = package_in(self.code)
        return tuple(filter(None, [*package_root(self.path, declared).split("/"), *declared.split(".")]))

    @cached_property
    def code(self) -> str:
        return code_in(self.text)

    @cached_property
    def declared(self) -> frozenset[str]:
        return frozenset(map(folded, _DECLARED.findall(self.code)))

    @cached_property
    def functions(self) -> Sequence[tuple[str, bool]]:
        found = [(name, body) for name, body in _METHOD.findall(self.code) if name not in _NO_METHOD]
        return [(folded(name), not _PLACEHOLDER.fullmatch(body)) for name, body in found]

    @cached_property
    def uses(self) -> frozenset[str]:
        return frozenset(map(folded, set(re.findall(r"[\w$]+", self.code))))

    @property
    def imported(self) -> frozenset[str]:
        names = re.findall(r"\bimport\s+(?:static\s+)?([\w$.]+)", self.code)
        return frozenset(folded(part) for name in names for part in name.split("."))

    @property
    def is_program(self) -> bool:
        return bool(re.search(r"\bvoid\s+main\s*\(", self.code))

    def looks_like_a_test(self, in_test_folder: bool) -> bool:
        # A name alone proves nothing: assignments ask for programs called PrintBoardTest.
        helps = in_test_folder or "Test" in self.stem
        return holds_tests(self.code) or (helps and bool(_FRAMEWORK.search(self.code)))

    def could_be(self, stem: str) -> bool:
        return folded(stem) in self.declared
