"""Serious bugs: each puts one whole function of the reference out of action."""

from collections.abc import Iterator

from fairmark.decoding import source_text
from fairmark.languages.capabilities.edits import Edits
from fairmark.model.assignment import Assignment
from fairmark.mutation.exclusions import load_rules
from fairmark.mutation.model import Mutant
from fairmark.mutation.planting import edits_for, sources_of


def find_knockouts(assignment: Assignment) -> list[Mutant]:
    """An entry of mutants.toml that names some lines of a function does not free all of it."""
    rules = load_rules(assignment).exclusions
    free = [rule for rule in rules if rule.applies_to(assignment.profile) and not (rule.code or rule.becomes)]
    if not (edits := edits_for(assignment)):
        return []
    files = {
        path: data for path, data in sources_of(assignment, edits).items() if path in assignment.reference
    }
    found = (bug for path, data in files.items() for bug in knockouts_in(path, source_text(data), edits))
    return [bug for bug in found if not any(rule.covers(bug) for rule in free)]


def knockouts_in(file: str, source: str, edits: Edits) -> Iterator[Mutant]:
    lines = source.split("\n")
    for function, line, through, text in edits.knockouts(source):
        yield Mutant(file, line, function, tuple(lines[line - 1 : through]), (text,))
