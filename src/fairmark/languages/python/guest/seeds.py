"""Takes every seed that a program leaves to chance from one fixed sequence, so that it gets one mark."""

from __future__ import annotations

import _random
import os
import sys
from time import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SEED = 0
_getpid, _urandom = os.getpid, os.urandom
_sequence = _random.Random(_SEED)
_pids: list[int] = []


def install() -> None:
    """Before `random` is imported: `secrets`, `uuid` and NumPy all draw from here."""
    vars(os)["urandom"] = urandom


def start() -> None:
    """For each check."""
    _pids[:] = [_getpid()]
    _sequence.seed(_SEED)
    if (random := sys.modules.get("random")) and vars(random).get("_urandom") is urandom:
        random.seed(_SEED)


def urandom(size: int, /) -> bytes:
    # A program's own worker processes must not all draw the same.
    if _getpid() not in _pids or size < 1:
        return _urandom(size)
    return _sequence.getrandbits(8 * size).to_bytes(size, "big")


def pin_random(random: Any) -> None:
    original = random.Random.seed

    def seed(self: Any, a: Any = None, version: int = 2) -> None:
        original(self, _pinned(a), version)

    random._urandom, random.Random.seed = urandom, seed
    random.seed = random._inst.seed
    random.seed(_SEED)


def pin_numpy(random: Any) -> None:
    original = random.seed
    random.seed = lambda seed=None: original(_pinned(seed))
    original(_SEED)


def _pinned(seed: Any) -> Any:
    now = time()
    is_the_clock = type(seed) in (int, float) and any(
        (now - 60) * unit < seed < (now + 60) * unit for unit in (1, 1e3, 1e6, 1e9)
    )
    return int.from_bytes(urandom(4), "big") if seed is None or is_the_clock else seed
