"""Finds the cache."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Where compiled hosts and earlier results are kept. Deleting it loses nothing but time."""
    if chosen := os.environ.get("FAIRMARK_CACHE"):
        return Path(chosen).resolve()
    import platformdirs

    return platformdirs.user_cache_path("fairmark", appauthor=False).resolve()
