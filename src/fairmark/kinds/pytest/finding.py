"""Which of a grader's files pytest looks at, and whose checks it finds there."""

from pathlib import Path

NAME = "pytest"
NOT_TESTS = ("drivers", "provided", "starter", "faulty")
# The attribute by which a test function names the kind that runs it, if that is another.
KIND_MARK = "fairmark_kind"


def python_files(graders: Path) -> list[Path]:
    return sorted(
        path for path in graders.rglob("*.py") if path.relative_to(graders).parts[0] not in NOT_TESTS
    )
