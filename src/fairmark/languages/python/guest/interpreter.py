"""Makes the bare interpreter in the sandbox behave as the one on a student's own computer does."""

from __future__ import annotations

import os
import site
import sys

_get_limit, _set_limit = sys.getrecursionlimit, sys.setrecursionlimit
_USUAL_LIMIT = _get_limit()
# The usual stack holds this many frames of any kind.
_DEEP = 3000
_LARGEST_LIMIT = 2**31 - 1
_STACK_BYTES = 1 << 30
# More than there are of our frames under a call from a test.
_own_frames = _UNDER_A_CALL = 30


def install() -> None:
    # Python starts without running `site`, which would run the student's sitecustomize.py.
    site.setquit()
    site.setcopyright()
    site.sethelper()
    vars(os)["getlogin"] = lambda: os.environ["USER"]
    vars(sys).update(getrecursionlimit=getrecursionlimit, setrecursionlimit=setrecursionlimit)
    setrecursionlimit(_USUAL_LIMIT)


def getrecursionlimit() -> int:
    return _get_limit() - _own_frames


def setrecursionlimit(limit: int, /) -> None:
    """The limit counts the student's frames alone."""
    is_ordinary = isinstance(limit, int) and 0 < limit <= _LARGEST_LIMIT
    _set_limit(min(limit + _own_frames, _LARGEST_LIMIT) if is_ordinary else limit)
    if limit > _DEEP and sys.platform == "linux":
        _enlarge_stack()


def start_counting_frames() -> None:
    """A program that the caller now runs with `exec` gets just the depth that `python FILE` gives."""
    global _own_frames
    limit = getrecursionlimit()
    try:
        _set_limit(1)
    except RecursionError as error:
        # Only this message tells the depth, with the calls that have no frame. It includes this function.
        _own_frames = int(str(error).partition("depth ")[2].partition(":")[0]) - 1
    _set_limit(limit + _own_frames)


def stop_counting_frames() -> None:
    global _own_frames
    _own_frames = _UNDER_A_CALL
    setrecursionlimit(_USUAL_LIMIT)


def _enlarge_stack() -> None:
    """Recursion through C, as in `functools.cache`, would overflow the usual 8 MB under a raised limit."""
    import resource

    ceiling = resource.getrlimit(resource.RLIMIT_STACK)[1]
    size = _STACK_BYTES if ceiling == resource.RLIM_INFINITY else ceiling
    resource.setrlimit(resource.RLIMIT_STACK, (size, ceiling))
