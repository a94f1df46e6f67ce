"""Reads graders/NAME/mutants.toml: the mutants that no fair check could catch, and the share to reach."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from fairmark.course.settings import inside_path, matches
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.spelling import suggestion
from fairmark.mutation.model import Mutant
from fairmark.toml_table import Table

FILE = "mutants.toml"


@dataclass(frozen=True)
class Exclusion:
    """It names mutants by their text, never by line, so that it outlives edits around them."""

    number: int
    reason: str
    file: str
    functions: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    becomes: tuple[str, ...] = ()
    profile: str | None = None

    @property
    def is_whole_file(self) -> bool:
        return not (self.functions or self.code or self.becomes)

    def covers(self, mutant: Mutant) -> bool:
        return (
            matches(self.file, mutant.file)
            and (not self.functions or any(_within(mutant.function, name) for name in self.functions))
            and _holds(mutant.before, self.code)
            and _holds(mutant.after, self.becomes)
        )

    def applies_to(self, profile: str | None) -> bool:
        return self.profile in (None, profile)


@dataclass(frozen=True)
class Rules:
    path: Path
    exclusions: tuple[Exclusion, ...] = ()
    # In per cent.
    at_least: Fraction | None = None

    def require_matches(self, mutants: Sequence[Mutant]) -> None:
        stale = [each for each in self.exclusions if not _is_current(each, mutants)]
        if stale:
            raise CourseError("\n".join(self.complaint(each, _why_none(each, mutants)) for each in stale))

    def complaint(self, exclusion: Exclusion, why: str) -> str:
        return f"{self.path}: [[leave_out]] number {exclusion.number} ({exclusion.reason}) is stale: {why}"


def load_rules(assignment: Assignment) -> Rules:
    path = assignment.graders / FILE
    if not path.is_file():
        return Rules(path)
    try:
        config = Table.parse(path.read_bytes(), path)
    except OSError as error:
        raise CourseError(f"{path}: it cannot be read: {error.strerror}.") from None
    at_least = config.number("at_least")
    if at_least is not None and (at_least > 100 or 0 < at_least < 1):
        raise config.error("at_least", "is a percentage from 1 to 100. For example: at_least = 90")
    tables = enumerate(config.listed_tables("leave_out"), 1)
    exclusions = tuple(_exclusion(number, table, assignment.profiles) for number, table in tables)
    config.finish()
    return Rules(path, exclusions, at_least)


def _exclusion(number: int, table: Table, profiles: Collection[str]) -> Exclusion:
    table.origin = f"{table.origin}: [[leave_out]] number {number}"
    file, reason = ((table.text(key) or "").strip() for key in ("file", "reason"))
    texts = {key: table.texts(key) for key in ("function", "code", "becomes")}
    profile = table.text("profile", profiles)
    table.finish(["at_least"])
    for key, value, example in (("file", file, "model/board.py"), ("reason", reason, "Any wording will do.")):
        if not value:
            raise table.error(key, f'is missing. Add a line such as: {key} = "{example}"')
    for key, values in texts.items():
        if values is not None and not (values and all(value.strip() for value in values)):
            raise table.error(key, "is empty. Fill it in, or remove it.")
    functions, code, becomes = (values or () for values in texts.values())
    file = inside_path(table, "file", file)
    return Exclusion(number, " ".join(reason.split()), file, functions, code, becomes, profile)


def _within(function: str, name: str) -> bool:
    """Board.hit is within Board, within hit, and within Board.hit."""
    return f".{name.strip()}." in f".{function}."


def _holds(lines: tuple[str, ...], pieces: tuple[str, ...]) -> bool:
    text = "".join("".join(lines).split())
    return not pieces or any("".join(piece.split()) in text for piece in pieces)


def _is_current(exclusion: Exclusion, mutants: Sequence[Mutant]) -> bool:
    """Every item of its lists must still name something."""
    named = list(filter(exclusion.covers, mutants))
    narrowed = [
        *(replace(exclusion, functions=(name,)) for name in exclusion.functions),
        *(replace(exclusion, code=(piece,)) for piece in exclusion.code),
        *(replace(exclusion, becomes=(piece,)) for piece in exclusion.becomes),
    ]
    return all(any(map(each.covers, named)) for each in (exclusion, *narrowed))


def _why_none(exclusion: Exclusion, mutants: Sequence[Mutant]) -> str:
    in_file = [mutant for mutant in mutants if matches(exclusion.file, mutant.file)]
    if not in_file:
        files = {mutant.file for mutant in mutants}
        return f"no mutant is in the file '{exclusion.file}'. {suggestion(exclusion.file, files)}"
    for name in exclusion.functions:
        if not any(_within(mutant.function, name) for mutant in in_file):
            functions = {mutant.function for mutant in in_file if mutant.function}
            return f"no mutant is in the function '{name}'. {suggestion(name, functions)}"
    return "no mutant has that 'code' and 'becomes'. Copy them from the survivor's diff, or remove the entry."
