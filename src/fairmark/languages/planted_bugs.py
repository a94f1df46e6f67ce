"""The versions with a bug that a student's own tests should catch."""

from dataclasses import dataclass
from pathlib import Path

from fairmark.decoding import source_text
from fairmark.languages import registry
from fairmark.model.assignment import Assignment, Settings
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, read_tree
from fairmark.model.spelling import suggestion

FOLDER = "faulty"


@dataclass(frozen=True)
class Edit:
    file: str
    old: str
    new: str


@dataclass(frozen=True)
class PlantedBug:
    name: str
    settings: Settings
    edits: dict[str, tuple[Edit, ...]]


@dataclass(frozen=True)
class PlantedBugs:
    assignment: Assignment
    planted: tuple[PlantedBug, ...]
    # The folder of a correct solution in each language that the reference is not in.
    solutions: dict[str, Path]
    # How many wrong tests cost no catch any of its points.
    forgiven: int

    @property
    def file(self) -> Path:
        return file_of(self.assignment)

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

    def _edited(self, correct: Files, bug: PlantedBug, language: str) -> Files:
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


def file_of(assignment: Assignment) -> Path:
    return assignment.graders / FOLDER / "faults.toml"


def has_planted_bugs(assignment: Assignment) -> bool:
    return file_of(assignment).parent.is_dir()
