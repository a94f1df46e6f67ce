"""Reads graders/NAME/faulty: the faulty versions that a student's own tests should catch."""

from collections.abc import Iterator
from pathlib import Path

from fairmark.course.settings import inside_path, read_settings
from fairmark.languages import registry
from fairmark.languages.info import LanguageInfo
from fairmark.languages.planted_bugs import FOLDER, Edit, PlantedBug, PlantedBugs, file_of
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.toml_table import Table

_FORGIVEN = 3


def load_planted_bugs(assignment: Assignment) -> PlantedBugs:
    file = file_of(assignment)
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
    return PlantedBugs(assignment, planted, solutions, _FORGIVEN if forgiven is None else int(forgiven))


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


def _bug(name: str, table: Table, languages: list[LanguageInfo]) -> PlantedBug:
    settings = read_settings(table)
    edits = {each.name: tuple(map(_edit, _edit_tables(table, each.name))) for each in languages}
    table.finish(["forgiven", "correct"])
    for each in languages:
        if not edits[each.name]:
            example = f'{each.name} = {{ file = "…{each.suffixes[0]}", old = "a < b", new = "a <= b" }}'
            raise table.error(each.name, f"is missing. Say how to plant the fault: {example}")
    return PlantedBug(name, settings, edits)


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
