"""Reads graders/NAME/faulty: the faulty versions that a student's own tests should catch."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fairmark.course.settings import inside_path, read_settings
from fairmark.decoding import source_text
from fairmark.languages import registry
from fairmark.languages.info import LanguageInfo
from fairmark.model.assignment import Assignment, Settings
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, read_tree
from fairmark.model.spelling import suggestion
from fairmark.toml_table import Table

FOLDER = "faulty"
_FORGIVEN = 3


@dataclass(frozen=True)
class Edit:
    file: str
    old: str
    new: str


@dataclass(frozen=True)
class PlantedFault:
    name: str
    settings: Settings
    edits: dict[str, tuple[Edit, ...]]


@dataclass(frozen=True)
class Faults:
    assignment: Assignment
    planted: tuple[PlantedFault, ...]
    # The folder of a correct solution in each language that the reference is not in.
    solutions: dict[str, Path]
    # How many wrong tests cost no catch any of its points.
    forgiven: int

    @property
    def file(self) -> Path:
        return _file(self.assignment)

    def model_tests(self, language: str) -> Files:
        """The instructor's own answer: it stands in for a student's tests when the reference is graded."""
        known = registry.known(self.assignment)
        others = tuple(each for info in known.values() if info.name != language for each in info.suffixes)
        folder = self.file.with_name("tests")
        tests = {path: data for path, data in read_tree(folder).items() if not path.endswith(others)}
        if not any(map(known[language].owns, tests)):
            raise CourseError(
                f"{folder}: it holds no {language.capitalize()} tests. Put tests there that catch every "
                "fault, as a student's should: they show that full marks can be had."
            )
        return tests

    def correct(self, language: str) -> Files:
        if language not in self.solutions:
            return self.assignment.reference
        files = read_tree(self.solutions[language])
        if registry.language_of(files, self.assignment) != language:
            raise CourseError(
                f"{self.file}: key 'correct.{language}' names {self.solutions[language]}, which holds no "
                f"{language.capitalize()} solution. Give a path from the top of the course."
            )
        return files

    def versions(self, language: str) -> dict[str | None, Files]:
        """The correct version under None, and each faulty one under its name."""
        correct = self.correct(language)
        return {
            None: correct,
            **{bug.name: self._edited(correct, bug, language) for bug in self.planted},
        }

    def _edited(self, correct: Files, bug: PlantedFault, language: str) -> Files:
        files = dict(correct)
        place = f"{self.file}: key 'faults.{bug.name}.{language}'"
        info, provided = registry.known(self.assignment)[language], self.assignment.provided
        sources = [path for path in files if info.owns(path) and path not in provided]
        for edit in bug.edits[language]:
            if edit.file not in sources:
                problem = f"'{edit.file}' is no source file of the correct solution, or is a provided one."
                raise CourseError(f"{place}: {problem} {suggestion(edit.file, sources)}")
            text = source_text(files[edit.file])
            if (count := text.count(edit.old)) != 1:
                fix = "Add some of the code around it." if count else "Copy it from the file as it is now."
                raise CourseError(f"{place}: its 'old' text is in {edit.file} {count} times, not once. {fix}")
            files[edit.file] = text.replace(edit.old, edit.new).encode()
        return files


def _file(assignment: Assignment) -> Path:
    return assignment.graders / FOLDER / "faults.toml"


def has_faults(assignment: Assignment) -> bool:
    return _file(assignment).parent.is_dir()


def load_faults(assignment: Assignment) -> Faults:
    file = _file(assignment)
    try:
        config = Table.parse(file.read_bytes(), file)
    except OSError as error:
        raise CourseError(
            f"{file}: it cannot be read: {error.strerror}. The folder {FOLDER} is for the faults that "
            "students' own tests should catch, and this file lists them (see docs/checks.md)."
        ) from None
    languages = list(dict.fromkeys([assignment.reference_language, *assignment.languages]))
    forgiven = config.number("forgiven")
    if forgiven is not None and forgiven.denominator != 1:
        raise config.error("forgiven", "counts tests, so it must be a whole number.")
    solutions = dict(_solutions(config.table("correct"), languages[1:], assignment.course))
    infos = [registry.known(assignment)[language] for language in languages]
    planted = tuple(_bug(name, table, infos) for name, table in config.named_tables("faults"))
    config.finish()
    if not planted:
        raise config.error("faults", "is missing. Add a table [faults.NAME] for each faulty version.")
    return Faults(assignment, planted, solutions, _FORGIVEN if forgiven is None else int(forgiven))


def _solutions(table: Table, languages: list[str], course: Path) -> Iterator[tuple[str, Path]]:
    folders = {language: table.text(language) for language in languages}
    table.finish(["forgiven"])
    for language, folder in folders.items():
        if not folder:
            raise table.error(
                language,
                f"is missing. Tests in {language.capitalize()} need a correct solution in that language. "
                f'Name its folder in the course: correct.{language} = "solutions/{language}"',
            )
        yield language, course / inside_path(table, language, folder)


def _bug(name: str, table: Table, languages: list[LanguageInfo]) -> PlantedFault:
    settings = read_settings(table)
    edits = {each.name: tuple(map(_edit, _edit_tables(table, each.name))) for each in languages}
    table.finish(["forgiven", "correct"])
    for each in languages:
        if not edits[each.name]:
            example = f'{each.name} = {{ file = "…{each.suffixes[0]}", old = "a < b", new = "a <= b" }}'
            raise table.error(each.name, f"is missing. Say how to plant the fault: {example}")
    return PlantedFault(name, settings, edits)


def _edit_tables(table: Table, language: str) -> list[Table]:
    is_one = isinstance(table.value(language), dict)
    return [table.table(language)] if is_one else list(table.listed_tables(language))


def _edit(table: Table) -> Edit:
    file, old, new = (table.text(key) for key in ("file", "old", "new"))
    table.finish()
    if not file or not old or new is None:
        missing = "file" if not file else "old" if not old else "new"
        raise table.error(missing, "is missing. An edit needs the 'file', its 'old' text and the 'new' one.")
    if old == new:
        raise table.error("new", "is the same as 'old', so it plants no fault.")
    return Edit(inside_path(table, "file", file), old, new)
