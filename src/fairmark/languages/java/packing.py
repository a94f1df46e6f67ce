"""What the instructor's Java files define and need, and what a pack must bring for them."""

import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from fairmark.decoding import decode
from fairmark.languages.capabilities.packing import UNNAMED, Outline, Packing
from fairmark.languages.java import jars, sources
from fairmark.languages.parsing import syntax_tree
from fairmark.languages.planted_bugs import has_planted_bugs
from fairmark.model.assignment import Assignment

if TYPE_CHECKING:
    from tree_sitter import Node

_TESTS = re.compile(rb"@[\w.]*(Test|Before|After|Rule|Nested|Parameter|RegisterExtension)")
# The default JDK of Ubuntu 22.04 is too old.
_JDK = "openjdk-17-jdk-headless|default-jdk-headless"


class JavaPacking(Packing):
    def outline(self, data: bytes) -> Outline:
        found = Outline()
        for top in syntax_tree(decode(data).text.encode(), "java").root_node.named_children:
            body = top.child_by_field_name("body")
            for part in top.named_children:
                for member in part.named_children if part == body else [part]:
                    for name in (_member_names(member) if part == body else None) or [UNNAMED]:
                        found.add(name, set(_names(member)))
        return found

    def helpers(self, path: str, found: Outline, code: set[str], submission: Collection[str]) -> set[str]:
        names = found.names
        return {other for other in code if other.endswith(".java") and PurePosixPath(other).stem in names}

    def drivers(self, found: Outline, is_driver: bool) -> Collection[str]:
        # Drivers are compiled together.
        return found.names if is_driver else ()

    def how_to_hide(self, file: str) -> tuple[str, str]:
        other = f"{file.removesuffix('.java').removesuffix('Test')}HiddenTest.java"
        return other, f'put hidden = true under [checks."{other}"] in assignment.toml'

    def system_packages(self, assignment: Assignment) -> list[str]:
        # Students may write their own tests with either JUnit.
        frameworks = (
            jars.FRAMEWORKS
            if has_planted_bugs(assignment)
            else jars.frameworks_of(sources.read_tests(assignment))
        )
        return [_JDK, *(framework.package for framework in frameworks)]

    def carried(self, assignment: Assignment) -> dict[str, dict[str, bytes]]:
        declared = enumerate(jars.declared(assignment), 1)
        return {"classpath": {f"jars/{number}-{jar.name}": jar.read_bytes() for number, jar in declared}}


def _member_names(member: "Node") -> list[str]:
    if member.type == "constructor_declaration" or _TESTS.search(member.text or b""):
        return []
    named = [member, *member.children_by_field_name("declarator")]
    return [(name.text or b"").decode() for node in named if (name := node.child_by_field_name("name"))]


def _names(code: "Node") -> Iterator[str]:
    waiting = [code]
    while waiting:
        node = waiting.pop()
        waiting += node.named_children
        if node.type in ("identifier", "type_identifier", "string_fragment"):
            yield from re.findall(r"[\w$]+", (node.text or b"").decode())


CAPABILITY = JavaPacking()
