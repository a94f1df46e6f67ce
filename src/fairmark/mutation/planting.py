"""Finds the mutants of an assignment's reference, and plants one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fairmark.decoding import decode, source_text
from fairmark.grading import cache
from fairmark.languages import registry
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.edits import Edits
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, fingerprint, read_tree
from fairmark.mutation.model import Mutant


def edits_for(assignment: Assignment) -> Edits | None:
    return capability(assignment.reference_language, Edits)


def can_plant_bugs(assignment: Assignment) -> bool:
    return edits_for(assignment) is not None


def sources_of(assignment: Assignment, edits: Edits) -> Files:
    """The files that stand for a student's own code: neither provided ones nor tests."""
    language = registry.known(assignment)[assignment.reference_language]
    found = {}
    overlays = [(f"stages/{stage.name}/", stage.overlay) for stage in assignment.stages]
    for folder, files in [("", assignment.reference), *overlays]:
        for path, data in files.items():
            if language.owns(path) and path not in assignment.provided and not edits.is_test(path):
                found[folder + path] = data
    return found


def find_mutants(assignment: Assignment, store: cache.Cache) -> list[Mutant]:
    if not (edits := edits_for(assignment)):
        return []
    operators = edits.version, fingerprint(read_tree(Path(__file__).parent))
    mutants = []
    for file, data in sources_of(assignment, edits).items():
        key = cache.digest("mutants", operators, file, data)
        if (found := store.get(key, list[Mutant])) is None:
            try:
                found = sorted(mutants_in(file, source_text(data), edits), key=lambda mutant: mutant.line)
            except SyntaxError as error:
                path = assignment.course / "reference" / assignment.name / file
                title = registry.known(assignment)[assignment.reference_language].title
                raise CourseError(f"{path}: it is not valid {title}: {error}. Mend or remove it.") from None
            store.put(key, found)
        mutants += found
    return mutants


def mutants_in(file: str, source: str, edits: Edits) -> Iterator[Mutant]:
    twins: Counter[object] = Counter()
    for function, changed in edits.variants(source):
        mutant = _difference(file, function, source.split("\n"), changed.split("\n"))
        yield replace(mutant, twin=twins[mutant.identity])
        twins[mutant.identity] += 1


def _difference(file: str, function: str, old: list[str], new: list[str]) -> Mutant:
    shorter = min(len(old), len(new))
    start = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    end = next((n for n in range(shorter - start) if old[-1 - n] != new[-1 - n]), shorter - start)
    before, after = (tuple(lines[start : len(lines) - end]) for lines in (old, new))
    return Mutant(file, start + 1, function, before, after)


def planted(mutant: Mutant, assignment: Assignment, stage: str | None) -> Files | None:
    """A stage's reference with the bug in it, or None if that stage does not use the mutant's file."""
    overlay = next((known.overlay for known in assignment.stages if known.name == stage), {})
    path = mutant.file.removeprefix(f"stages/{stage}/") if overlay else mutant.file
    files = assignment.reference_at(stage)
    if path not in files or (path in overlay) != (path != mutant.file):
        return None
    return {**files, path: mutant.planted_in(source_text(files[path])).encode(decode(files[path]).encoding)}
