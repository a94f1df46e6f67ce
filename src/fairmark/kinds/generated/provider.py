"""A Hypothesis backend that draws from a seed alone.

Hypothesis's own spends a short run on tiny and nearly equal examples, and borrows constants from whichever
modules are loaded. A grader has few cases, and they must not change when a file does.

This is the one module that uses Hypothesis's private interface.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from hypothesis.internal.conjecture import providers

# Up to this many integers are equally likely: `sampled_from` and `one_of` draw theirs this way.
_EVEN_RANGE = 2000
_MAGNITUDES = (4, 10, 100, 1000, 10**6, 2**31 - 1)
_EVERYDAY = [*range(32, 127), *b"abcABC012   "]
_AVERAGE_EXTRA_SIZE = 5
BACKEND = "fairmark"


class SeededProvider(providers.PrimitiveProvider):
    lifetime = "test_case"
    # Hypothesis makes the instances, so whoever draws seeds this one.
    random = Random()

    def draw_boolean(self, p: float = 0.5) -> bool:
        return self.random.random() < p

    def draw_integer(
        self,
        min_value: int | None = None,
        max_value: int | None = None,
        *,
        weights: dict[int, float] | None = None,
        shrink_towards: int = 0,
    ) -> int:
        luck = self.random.random()
        for value, weight in (weights or {}).items():
            if (luck := luck - weight) < 0:
                return value
        low = -math.inf if min_value is None else min_value
        high = math.inf if max_value is None else max_value
        is_bounded = min_value is not None and max_value is not None
        if is_bounded and (high - low < _EVEN_RANGE or self.draw_boolean(0.3)):
            return self.random.randint(int(low), int(high))
        centre, reach = min(max(shrink_towards, low), high), self.random.choice(_MAGNITUDES)
        return self.random.randint(int(max(low, centre - reach)), int(min(high, centre + reach)))

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        def permitted(value: float) -> bool:
            signed = [(bound, math.copysign(1, bound)) for bound in (min_value, value, max_value)]
            return signed[0] <= signed[1] <= signed[2] and not 0 < abs(value) < smallest_nonzero_magnitude

        edges = [*filter(permitted, (min_value, max_value, 0.0)), *[math.nan] * allow_nan]
        centre, reach = min(max(0.0, min_value), max_value), self.random.choice(_MAGNITUDES)
        value = self.random.uniform(max(min_value, centre - reach), min(max_value, centre + reach))
        value = round(value, self.random.choice((0, 1, 2, 17)))
        return value if permitted(value) and self.draw_boolean(0.9) else self.random.choice(edges)

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        if not len(intervals):
            return ""
        everyday: Sequence[int] = [point for point in _EVERYDAY if point in intervals] or intervals
        alphabet = everyday if self.draw_boolean(0.8) else intervals
        return "".join(chr(self.random.choice(alphabet)) for _ in range(self._size(min_size, max_size)))

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        return self.random.randbytes(self._size(min_size, max_size))

    def _size(self, least: int, most: int) -> int:
        size = least
        while size < most and self.random.randrange(_AVERAGE_EXTRA_SIZE + 1):
            size += 1
        return size


providers.AVAILABLE_PROVIDERS[BACKEND] = SeededProvider
if hasattr(providers, "_get_local_constants"):
    # The shrinker would otherwise read every loaded module, and try the constants that it finds there.
    providers._get_local_constants = providers.Constants  # type: ignore[attr-defined]
