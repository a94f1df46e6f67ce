"""Pairs lines in any order when numbers have a tolerance. Sorting alone fails where two are nearly equal."""

from collections import deque
from collections.abc import Callable

# A count, so that the verdict does not depend on the machine.
_MOST_COMPARISONS = 2_000_000


def paired(count: int, fits: Callable[[int, int], bool]) -> list[int] | None:
    """For each expected line, an actual line of its own that fits it. Lines of one number are tried first."""
    owner = {line: line for line in range(count) if fits(line, line)}
    partner = dict(owner)
    budget = _MOST_COMPARISONS
    for start in (line for line in range(count) if line not in partner):
        # Search for a chain of exchanges that ends at a free line.
        reached_from: dict[int, int] = {}
        waiting, free = deque([start]), None
        while free is None:
            if not waiting or (budget := budget - count) < 0:
                return None
            wanted = waiting.popleft()
            for got in range(count):
                if got not in reached_from and fits(wanted, got):
                    reached_from[got] = wanted
                    if got not in owner:
                        free = got
                        break
                    waiting.append(owner[got])
        while free is not None:
            wanted = owner[free] = reached_from[free]
            partner[wanted], free = free, partner.get(wanted)
    return [partner[line] for line in range(count)]
