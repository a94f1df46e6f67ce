"""A shop's stock, and a few helpers for its labels and prices."""

from collections import Counter


def slug(name):
    return "-".join(name.lower().split())


def with_tax(cents, percent):
    if percent < 0:
        raise ValueError("negative tax")
    return (cents * (100 + percent) + 50) // 100


def best_sellers(sales, count):
    totals = Counter(sales)
    return sorted(totals, key=lambda name: (-totals[name], name))[:count]


def check_digit(code):
    weights = (3 if place % 2 else 1 for place in range(len(code)))
    return -sum(int(digit) * weight for digit, weight in zip(code, weights, strict=True)) % 10


class Stock:
    def __init__(self):
        self._counts = {}

    def add(self, name, count):
        self._counts[name] = self.count(name) + count

    def take(self, name, count):
        if count > self.count(name):
            raise ValueError(f"not enough {name}")
        self._counts[name] -= count

    def count(self, name):
        return self._counts.get(name, 0)

    def report(self):
        return "\n".join(f"{name:<10}{count:>4}" for name, count in sorted(self._counts.items()))
