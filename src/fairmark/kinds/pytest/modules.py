"""The names under which tests import the submission."""

from contextlib import closing

from fairmark.languages import registry
from fairmark.model.assignment import Assignment


def submission_modules(assignment: Assignment) -> tuple[str, ...]:
    """Unless the assignment lists them, they are the reference's. A test file's own name is never one."""
    if assignment.modules or not assignment.reference:
        return assignment.modules
    overlays = {path: data for stage in assignment.stages for path, data in stage.overlay.items()}
    with closing(registry.load(assignment.reference_language)) as language:
        names = language.modules({**overlays, **assignment.reference, **assignment.provided})
    return tuple(
        n for n in names if n not in ("conftest", "pytest", "fairmark") and not n.startswith("test_")
    )
