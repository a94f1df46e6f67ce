"""What this kind and its recordings are called."""

from fairmark.model.assignment import RECORDINGS

NAME = "generated"


def path_for(key: str) -> str:
    """Where a check's recording lies, within expected_output/NAME."""
    return f"{RECORDINGS}/{key.rpartition('#')[0].replace('.py::', '.')}.jsonl"
