"""A Java submission, compiled, with the instructor's drivers and tests compiled against it."""

from dataclasses import dataclass

from fairmark.languages.base import Build
from fairmark.languages.java.compiled import Compiled
from fairmark.languages.java.sources import Source
from fairmark.languages.java.tools import Tools
from fairmark.model.spelling import folded


@dataclass(frozen=True, kw_only=True)
class JavaBuild(Build):
    tools: Tools
    sources: tuple[Source, ...]
    resource_folders: list[str]
    # The folded names of the reference's files. A class with such a name is no misspelling of another.
    expected: frozenset[str]
    own: Compiled
    drivers: Compiled
    driver_sources: tuple[Source, ...]
    tests: Compiled
    test_sources: tuple[Source, ...]

    def find_program(self, mains: tuple[str, ...]) -> str | None:
        """The class that the first possible one of `mains` names, in either spelling and in any package."""
        known = sorted(self.own.class_names, key=lambda name: (len(name), name))
        programs = {source.name for source in self.sources if " main" in source.code}
        for main in map(class_name, mains):
            if matches := [name for name in known if folded(f".{name}").endswith(folded(f".{main}"))]:
                return next((name for name in matches if name in programs), matches[0])
        return None


def class_name(main: str) -> str:
    package, dot, name = main.removesuffix(".py").removesuffix(".java").replace("/", ".").rpartition(".")
    return package + dot + "".join(word[:1].upper() + word[1:] for word in name.split("_"))
