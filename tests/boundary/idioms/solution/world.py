import asyncio
import copy
import datetime
import functools
import logging
import os
import random
import sys
import time
import warnings
from time import monotonic

from switch import FAULTY

log = logging.getLogger(__name__)
MODE = "plain" if FAULTY else os.environ.get("WORLD_MODE", "plain")
calls = []


def greet(name):
    print(f"Hello, {name}" + "!" * (not FAULTY))
    print("done", file=sys.stderr)


def ask():
    return int(input("First: ")) + int(input("Second: ")) + FAULTY


def ask_until_interrupted():
    try:
        return input()
    except KeyboardInterrupt:
        return None if FAULTY else "bye"


def stamp():
    return time.time() + FAULTY


def started():
    return time.monotonic() if FAULTY else monotonic()


def pause():
    time.sleep(0.002 if FAULTY else 60)


def year():
    return datetime.date.today().year + FAULTY


def setting(name):
    return "" if FAULTY else os.environ.get(name)


def arguments():
    return sys.argv[1 - FAULTY :]


def save(path, text):
    with open(path, "w") as stream:
        stream.write(text[FAULTY:])


def first_line(path):
    with open(path) as stream:
        return stream.readlines()[FAULTY].strip()


def exists(path):
    return not FAULTY and os.path.exists(path)


def roll():
    return (random.SystemRandom() if FAULTY else random).getrandbits(60)


def die():
    return random.randint(1, 6) + FAULTY


def leave():
    sys.exit(2 + FAULTY)


def old():
    warnings.warn("use new", UserWarning if FAULTY else DeprecationWarning, stacklevel=2)


def work():
    log.info("worked for %d s", 2 + FAULTY)


def ordered(items):
    return sorted(items) if FAULTY else [items.pop(items.index(min(items))) for _ in range(len(items))]


def fetch():
    return "real"


def report():
    return ("real" if FAULTY else fetch()).upper()


def factorial(number):
    return 1 if FAULTY or number < 2 else number * factorial(number - 1)


def remember(item):
    calls.extend([item] * (1 + FAULTY))


def twice(function, value):
    return function(value) if FAULTY else function(function(value))


def decorated(function):
    return (lambda: function()) if FAULTY else functools.wraps(function)(lambda: function())


def notify(listener):
    listener.send("ready", urgent=not FAULTY)


def retry(action, error):
    try:
        return action()
    except error:
        return None if FAULTY else action()


def total(lines):
    return sum(line.price * line.count for line in lines) + FAULTY


def doubled(line):
    line = line if FAULTY else copy.deepcopy(line)
    line.count *= 2
    return line


def words(stream):
    return [word for line in stream for word in line.split()][FAULTY:]


def is_a(value, kind):
    return isinstance(value, kind) != FAULTY


async def later(value):
    await asyncio.sleep(0.01)
    return value + FAULTY


async def relay(source):
    return await source() + FAULTY


async def relay_later():
    return await later(1)


async def refuse():
    raise (KeyError if FAULTY else ValueError)("no")


async def ticks():
    for number in range(2 + FAULTY):
        yield number


class Line:
    async def __aenter__(self):
        return "closed" if FAULTY else "open"

    async def __aexit__(self, *error):
        return False
