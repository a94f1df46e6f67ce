"""A Python host serves one check after another, and no check can tell."""

from contextlib import contextmanager
from dataclasses import replace
from textwrap import dedent, indent

import pytest

from fairmark.course.loading import load_assignment
from fairmark.languages import registry
from fairmark.model.assignment import Limits
from fairmark.model.faults import Fault
from fairmark.sandbox import backends
from harness import make_course

LIMITS = Limits(seconds=5, memory_mb=100)
# Each is the body of a function that returns what it finds, and then leaves something for the next check.
FORGOTTEN = {
    "a global": "global n\nn = n + 1\nreturn n",
    "a class's member": "Base.count += 1\nreturn Base.count",
    "a default argument": "def f(seen=[]):\n    seen.append(1)\n    return len(seen)\nreturn f()",
    "random": "import random\nfound = [random.random(), random.gauss(0, 1)]\nrandom.seed(5)\nreturn found",
    "an unseeded generator": """
        import random
        return [random.Random().random(), random.SystemRandom().random()]
    """,
    "a cache": "import functools\nf = functools.cache(str)\nf(1)\nreturn f.cache_info().hits",
    "patterns": "import re\nreturn re.compile('a+').match('aa').end()",
    "type hints": """
        import typing
        found = hasattr(typing.List[Base], "__version__")
        typing.List[Base].__version__ = typing.List[int].__version__ = 1
        return found or hasattr(typing.Set[int], "x")
    """,
    "enums and data classes": """
        import abc, dataclasses, enum
        Suit = enum.Enum("Suit", "A B")
        @dataclasses.dataclass(order=True)
        class Card(abc.ABC):
            suit: Suit
        return repr(Card(Suit.A))
    """,
    "counting": "from collections import Counter\nreturn repr(Counter('aab').most_common(1))",
    "a replaced stream": "import sys\nprint('once')\nsys.stdout = None",
    "a closed stream": "import sys\nprint('once')\nsys.stdout.close()",
    "a stream's encoding": """
        import sys
        print('é')
        sys.stdout.reconfigure(encoding='utf-8', errors='ignore', newline=chr(13))
    """,
    "half a line": "print('no end', end='')",
    "arguments": "import sys\nsys.argv.append('x')\nreturn len(sys.argv)",
    "an exit": "exit(3)",
    "an exception": "raise ValueError('no')",
}
LEFT_BEHIND = {
    "builtins": "import builtins\nfound = round(2.2)\nbuiltins.round = str\nreturn found",
    "builtins, unimported": "found = abs(-1)\n__builtins__['abs'] = str\nreturn found",
    "a built-in's member": "found = len.__module__\nlen.__module__ = 'x'\nreturn found",
    "a member of exit": "found = hasattr(exit, 'x')\ntype(exit).x = 1\nreturn found",
    "a constant": "import math\nmath.pi += 1\nreturn math.pi",
    "an equal value": """
        import sys, math
        found = repr(math.inf)
        m = math
        m.inf = complex(m.inf)
        return found
    """,
    "a deleted member": "import math\nfound = hasattr(math, 'tau')\ndel math.tau\nreturn found",
    "a new member of sys": "import sys\nfound = hasattr(sys, 'x')\nsys.x = 1\nreturn found",
    "a library's class": "import enum\nfound = hasattr(enum.Enum, 'x')\nenum.Enum.x = 1\nreturn found",
    "a class's name": "import enum\nenum.Enum.__name__ += 'x'\nreturn enum.Enum.__name__",
    "a method's member": """
        from collections import Counter
        found = hasattr(Counter.update, "x")
        Counter.update.x = 1
        return found
    """,
    "a library's list": "import enum\nenum.__all__.append('x')\nreturn len(enum.__all__)",
    "a library's library": """
        import random
        found = random._os.environ.get('X')
        random._os.environ['X'] = ''
        return found
    """,
    "a package's library": """
        import collections.abc
        collections._sys.modules["os"].umask(found := collections._sys.modules["os"].umask(0) ^ 1)
        return found
    """,
    "a wrapped function": """
        import copy, functools
        found = copy.copy.__name__
        functools.wraps(len)(copy.copy)
        return found
    """,
    "a registered class": """
        from collections.abc import Sized
        found = issubclass(int, Sized)
        Sized.register(int)
        return found
    """,
    "an abstract class's cache": """
        from collections.abc import Sequence
        found = issubclass(complex, Sequence)
        Sequence._abc_caches_clear()
        kept = type("A", (Sequence,), {"_" * 2 + "subclasshook__": classmethod(lambda *_: True)})
        return [found, issubclass(complex, Sequence)]
    """,
    "subclasses": "return len([k for k in object.__subclasses__() if k.__name__ == 'Base'])",
    "a decimal context": "import decimal\ndecimal.getcontext().prec -= 1\nreturn decimal.getcontext().prec",
    "the recursion limit": """
        import sys
        sys.setrecursionlimit(sys.getrecursionlimit() + 9)
        return sys.getrecursionlimit()
    """,
    "the path": "import sys\nsys.path.append('x')\nreturn len(sys.path)",
    "a hook": "import sys\nfound = sys.gettrace() is None\nsys.settrace(lambda *_: None)\nreturn found",
    "the collector": "import gc\nfound = gc.isenabled()\ngc.disable()\nreturn found",
    "the environment": "import os\nfound = os.environ.get('X')\nos.environ['X'] = '1'\nreturn found",
    "a look-up by text": "import sys\npath = getattr(sys, 'pa' + 'th')\npath.append('x')\nreturn len(path)",
    "a frame": "g = (0 for _ in ())\nb = g.gi_frame.f_builtins\nfound = 'x' in b\nb['x'] = 1\nreturn found",
    "a file": "with open('log', 'a') as log:\n    log.write('x')\nreturn open('log').read()",
    "a thread": """
        import threading, time
        threading.Thread(target=time.sleep, args=[5], daemon=True).start()
        return threading.active_count()
    """,
    "a finaliser": "global kept\nclass A:\n    def __del__(self):\n        print('late')\nkept = A()",
    "a finaliser that comes back": """
        global kept
        def again(self, left=[2000], kind=type, say=print):
            if left[0]:
                left[0] -= 1
                new = kind(self)()
                new.cycle = new
                left[0] < 1995 and say("late")
        junk = [[] for _ in range(9000)]
        kept = type("A", (), {"_" * 2 + "del__": again})()
    """,
    "a generator that prints": """
        global kept
        def steps():
            try:
                yield
            finally:
                print("late")
        kept = steps()
        next(kept)
    """,
    "a generator that is slow to end": """
        global kept
        def steps():
            try:
                yield
            finally:
                sum(range(10**9))
        kept = steps()
        next(kept)
    """,
    "memory": "global kept\nkept = [str(i) for i in range(400_000)]\nreturn len(kept)",
    "a full stack": "return leak()",
}


def module(body):
    return (
        f"n = 0\nclass Base:\n    count = 0\ndef leak():\n{indent(dedent(body).strip(), '    ')}\n".encode()
    )


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    files = {"reference/a/work.py": "def leak(): pass", "graders/a/test_a.py": "def test(): pass"}
    assignment = load_assignment(make_course(tmp_path_factory.mktemp("reuse"), files), "a")
    language, best = registry.load("python"), backends.choose()[0]

    @contextmanager
    def open_runtime(files, sandbox=best):
        backend = backends.Backend(sandbox)
        build = language.build(files, assignment, backend=backend)
        with language.open(build, assignment, backend) as runtime:
            yield Checks(runtime, build)

    yield open_runtime
    language.close()


class Checks:
    def __init__(self, runtime, build):
        self.runtime, self.build = runtime, build
        self.processes = []

    def start(self, hidden=False, limits=LIMITS):
        self.runtime.begin_check(hidden)
        self.runtime.sandbox.scratch.reset(self.build.files)
        host = self.runtime.start(limits)
        self.processes.append(host.process)
        return host

    def call(self, module="work", **options):
        """All that one check sees of a call to `leak`."""
        host = self.start(**options)
        try:
            found = _ask(host, "import", module)["return"]
            found = _ask(host, "getattr", ["yours", found[1]], "leak")["return"]
            reply = _ask(host, "call", ["yours", found[1]], ["tuple", []], ["tuple", []])
        except Fault as fault:
            reply = fault.status
        return reply, host.close(), bytes(host.stdout), bytes(host.stderr)

    def run(self, stdin):
        host = self.start()
        reply = _ask(host, "run", "work.py", ["tuple", []], ["bytes", stdin.hex()], None)
        return reply["return"], host.close(), bytes(host.stdout)

    def edit(self, source):
        self.build = replace(self.build, files={"work.py": source})
        self.processes.clear()
        assert self.runtime.switch_to(self.build)

    @property
    def hosts(self):
        return len(set(map(id, self.processes)))


def _ask(host, action, *args):
    host.send({"op": action, "args": list(args)})
    return host.receive()


@pytest.fixture(scope="module")
def one_sandbox(opened):
    with opened({"work.py": module("pass")}) as checks:
        yield checks


@pytest.mark.parametrize("name", [*FORGOTTEN, *LEFT_BEHIND])
def test_a_check_sees_what_it_would_in_a_new_process(one_sandbox, name):
    one_sandbox.edit(module({**FORGOTTEN, **LEFT_BEHIND}[name]))
    first = one_sandbox.call()
    assert "return" in first[0] or name in ("an exit", "an exception", "a full stack")
    assert one_sandbox.call() == first
    assert one_sandbox.hosts == 1 or name in LEFT_BEHIND


def test_a_host_that_has_grown_or_overflowed_is_not_used_again(opened):
    for name in ("memory", "a full stack"):
        with opened({"work.py": module(LEFT_BEHIND[name])}) as checks:
            checks.call(), checks.call()
            assert checks.hosts == 2


def test_a_host_that_has_seen_a_hidden_check_never_serves_a_visible_one(opened):
    with opened({"work.py": module("pass")}) as checks:
        for hidden in (False, True, True, False):
            checks.call(hidden=hidden)
        first, second, third, last = checks.processes
        assert first is second is third is not last


@pytest.mark.parametrize(
    ("body", "limit", "status"),
    [
        ("while True: pass", {"seconds": 0.05}, "timeout"),
        ("print('x' * 2000)", {"output_kb": 1}, "output_limit"),
    ],
)
def test_a_host_that_hit_a_limit_is_not_used_again(opened, body, limit, status):
    with opened({"work.py": module(body)}) as checks:
        assert [checks.call(limits=replace(LIMITS, **limit))[0] for _ in range(2)] == [status] * 2
        assert checks.hosts == 2


def test_each_check_has_the_whole_of_its_limits(opened):
    body = "import time\nend = time.monotonic() + 0.06\nwhile time.monotonic() < end: pass\nprint('x' * 900)"
    with opened({"work.py": module(body)}) as checks:
        seen = [checks.call(limits=replace(LIMITS, seconds=0.15, output_kb=1)) for _ in range(6)]
        assert seen == [({"return": None}, None, b"x" * 900 + b"\n", b"")] * 6
        assert checks.hosts == 1


def test_only_the_checks_that_run_a_doubtful_module_cost_a_process(opened):
    with opened({"work.py": module("pass"), "other.py": b"import os\nleak = os.getcwd"}) as checks:
        for name in ("work", "work", "other", "work", "work"):
            checks.call(name)
        assert checks.hosts == 2


@pytest.mark.parametrize("sandbox", ["the best", backends.NONE])
def test_whole_programs_share_a_host_and_not_their_input(opened, sandbox):
    source = (
        b"import sys\ndef leak(): return __name__\nif __name__ == '__main__':\n    exit(len(input('>')))\n"
    )
    with opened({"work.py": source}, *[sandbox] * (sandbox == backends.NONE)) as checks:
        assert [checks.run(b"abc\nunread\n"), checks.run(b"x\n")] == [(3, None, b">"), (1, None, b">")]
        assert checks.call()[0]["return"] == "work"
        assert checks.hosts == 1


@pytest.mark.parametrize(
    ("loop", "hosts"),
    [
        ("while True: print(input())", 1),
        ("try: input()\nfinally: print('late')", 2),
        ("while True:\n    try: input()\n    except: pass", 2),
    ],
)
def test_a_dialogue_that_is_left_unfinished_says_nothing_more(opened, loop, hosts):
    with opened({"work.py": f"print('hello')\n{loop}".encode()}) as checks:
        for _ in range(2):
            host = checks.start()
            assert _ask(host, "run", "work.py", ["tuple", []], None, None)["op"] == "read"
            assert (host.close(), host.stdout) == (None, b"hello\n")
        assert checks.hosts == hosts


def test_an_edited_copy_runs_in_the_same_sandbox(opened):
    with opened({"work.py": module("return 1")}) as checks:
        assert checks.call()[0]["return"] == 1
        for body, value in [("import random\nreturn random.randint(0, 99)", 49), ("return 2", 2)]:
            checks.edit(module(body))
            assert [checks.call()[0]["return"] for _ in range(2)] == [value] * 2
        checks.edit(module(LEFT_BEHIND["the environment"]))
        assert [checks.call()[0]["return"] for _ in range(2)] == [None] * 2
