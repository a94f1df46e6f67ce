"""Finds the mutants of an assignment's reference, and plants one."""

import ast
import importlib.metadata
import io
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path

from fairmark.course.loading import reference_language
from fairmark.grading import cache
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, fingerprint, read_tree
from fairmark.mutation.model import Mutant


def has_python_reference(assignment: Assignment) -> bool:
    return reference_language(assignment.reference_paths) == "python"


def sources_of(assignment: Assignment) -> Files:
    """The files that stand for a student's own code: neither provided ones nor tests."""
    found = {}
    overlays = [(f"stages/{stage.name}/", stage.overlay) for stage in assignment.stages]
    for folder, files in [("", assignment.reference), *overlays]:
        for path, data in files.items():
            is_test = path.rpartition("/")[2].startswith(("test_", "conftest."))
            if path.endswith(".py") and path not in assignment.provided and not is_test:
                found[folder + path] = data
    return found


def find_mutants(assignment: Assignment, store: cache.Cache) -> list[Mutant]:
    operators = importlib.metadata.version("mutmut"), fingerprint(read_tree(Path(__file__).parent))
    mutants = []
    for file, data in sources_of(assignment).items():
        key = cache.digest("mutants", operators, file, data)
        if (found := store.get(key, list[Mutant])) is None:
            try:
                found = sorted(mutants_in(file, decode_source(data)), key=lambda mutant: mutant.line)
            except (SyntaxError, UnicodeError) as error:
                path = assignment.course / "reference" / assignment.name / file
                raise CourseError(f"{path}: it is not valid Python: {error}. Mend or remove it.") from None
            store.put(key, found)
        mutants += found
    return mutants


def mutants_in(file: str, source: str) -> Iterator[Mutant]:
    """Each one compiles, and differs from the source and from the others in more than layout."""
    from fairmark.languages.python.mutation_operators import variants

    seen = {_meaning(source)}
    twins: Counter[object] = Counter()
    for function, changed in variants(source):
        try:
            meaning = _meaning(changed)
        except SyntaxError:
            continue
        if meaning not in seen:
            seen.add(meaning)
            mutant = _difference(file, function, source.split("\n"), changed.split("\n"))
            yield replace(mutant, twin=twins[mutant.identity])
            twins[mutant.identity] += 1


def _meaning(source: str) -> str:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
        compile(tree, "mutant", "exec", dont_inherit=True)
    return ast.dump(tree)


def _difference(file: str, function: str, old: list[str], new: list[str]) -> Mutant:
    shorter = min(len(old), len(new))
    start = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    end = next((n for n in range(shorter - start) if old[-1 - n] != new[-1 - n]), shorter - start)
    before, after = (tuple(lines[start : len(lines) - end]) for lines in (old, new))
    return Mutant(file, start + 1, function, before, after)


def planted(mutant: Mutant, assignment: Assignment, stage: str | None) -> Files | None:
    """A stage's reference with the fault in it, or None if that stage does not use the mutant's file."""
    overlay = next((known.overlay for known in assignment.stages if known.name == stage), {})
    path = mutant.file.removeprefix(f"stages/{stage}/") if overlay else mutant.file
    files = assignment.reference_at(stage)
    if path not in files or (path in overlay) != (path != mutant.file):
        return None
    encoding, _ = tokenize.detect_encoding(io.BytesIO(files[path]).readline)
    return {**files, path: mutant.planted_in(decode_source(files[path])).encode(encoding)}
