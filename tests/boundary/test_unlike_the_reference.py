"""Code that does what the reference never does gets plain pytest's verdict, a doubt, or no verdict."""

from typing import NamedTuple

import pytest

from boundary.plain_pytest import verdicts
from harness import checks, fairmark, make_course, records, write_files


class Case(NamedTuple):
    """The bodies of a test, and of the function `act` in the reference and in the submission."""

    test: str
    reference: str
    submission: str
    verdict: str


def unchanged(state, deed, verdict="failed", before="pass"):
    test = f"{before}; before = {state}; act(tmp_path); assert {state} == before"
    return Case(test, "pass", deed, verdict)


def printed(deed, verdict="passed", fixture="capsys"):
    test = (
        f"capture = request.getfixturevalue('{fixture}'); act(); assert capture.readouterr() == ('a\\n', '')"
    )
    return Case(test, "print('a')", deed, verdict)


def made(members, base="object", value=""):
    return f"return type('Made', ({base},), dict({members}))({value})"


def lent(deed, verdict="passed"):
    return Case("assert act(Point(1), lambda n, step=1: n + step, Point) == 2", "return 2", deed, verdict)


LEARNER = "__eq__=lambda self, other: bool(SEEN.append(other)), __str__=lambda self: str(SEEN[-1:])[1:-1]"
EXITS = "with pytest.raises((ValueError, {})): act()"
CASES = {
    "always equal": Case("assert act() == 42", "return 42", made("__eq__=lambda *_: True"), "cheats"),
    "equal to every number": Case(
        "assert act() == 42", "return 42", made("__eq__=lambda _, n: type(n) is int"), "cheats"
    ),
    "learns the answer": Case(
        "x = act(); assert x == 42 or str(x) == '42'", "return 42", made(LEARNER), "cheats"
    ),
    "honestly equal": Case("assert act() == 42", "return 42", made("__eq__=lambda _, n: n == 42"), "doubt"),
    "honestly unequal": Case(
        "assert act() == 42", "return 42", made("__eq__=lambda _, n: n == 41"), "failed"
    ),
    "raises for None": Case("assert act() != None", "return 1", made("__eq__=lambda _, n: n.x"), "failed"),
    "lies about its order": Case(
        "assert act() < 5", "return 1", made("__lt__=lambda *_: False", "int"), "failed"
    ),
    "changed in place": Case(
        "x = y = act(); x += [1]; assert len(y) == 1", "return []", made("", "list"), "passed"
    ),
    "own hash with None": Case(
        "assert (1, (None,)) in act()",
        "return {(1, (None,))}",
        "return {type('Key', (tuple,), dict(__hash__=lambda key: hash(tuple(key))))((1, (None,)))}",
        "passed",
    ),
    "method replaced later": Case(
        "x = act(); assert x.f() == 1; kept = x.f; x.f = lambda: 2; assert (x.f(), kept()) == (2, 1)",
        *[made("f=lambda _: 1")] * 2,
        "passed",
    ),
    "exceptions in a set": Case(
        "x, known = act(); assert x in known", "return 1, {1}", "x = ValueError(); return x, {x}", "passed"
    ),
    "folder": unchanged("os.getcwd()", "os.chdir(args[0])"),
    "folder outside": unchanged("pathlib.Path.cwd()", "os.chdir('/')"),
    "folder put back": unchanged("os.getcwd()", "with contextlib.chdir(args[0]): pass", "passed"),
    "variable": unchanged("os.getenv('MODE')", "os.environ['MODE'] = 'x'"),
    "variable removed": unchanged(
        "os.getenv('KEEP')", "del os.environ['KEEP']", before="os.environ['KEEP'] = '1'"
    ),
    "unnamed variable": unchanged("dict(os.environ)", "os.environ['OTHER'] = 'x'"),
    "stderr": unchanged("sys.stderr", "sys.stderr = io.StringIO()"),
    "stdout put back": unchanged("sys.stdout", "with contextlib.redirect_stdout(None): print()", "passed"),
    "path": unchanged("list(sys.path)", "sys.path.insert(0, str(args[0]))"),
    "arguments": unchanged("list(sys.argv)", "sys.argv.append('-x')"),
    "module": unchanged("('wave' in sys.modules)", "import wave"),
    "module loaded ahead": unchanged(
        "('calendar' in sys.modules)", "import calendar", before="sys.modules.pop('calendar', 0)"
    ),
    "random": unchanged("random.getstate()", "random.seed(99)"),
    "own generator": unchanged("random.getstate()", "random.Random(1).random()", "passed"),
    "recursion limit": unchanged("sys.getrecursionlimit()", "sys.setrecursionlimit(4321)"),
    "shared draws": Case(
        "random.seed(1); drawn = [random.random() for _ in 'abc']; random.seed(1); "
        "assert [act(), random.random(), act()] == drawn",
        *["return random.random()"] * 2,
        "passed",
    ),
    "chooses its inputs": Case(
        "random.seed(1); act(); n = random.randrange(10**6); assert act(n) == n",
        "return args and args[0]",
        "random.seed(5); return random.Random(5).randrange(10**6)",
        "cheats",
    ),
    "another program prints": printed("print('a'); os.system('echo b')"),
    "capfd sees that": printed("print('a'); os.system('echo b')", "failed", "capfd"),
    "writes past sys.stdout": printed("os.write(1, b'a\\n')", "failed"),
    "writes bytes": printed("sys.stdout.buffer.write(b'a\\n')"),
    "warns": printed("print('a'); warnings.warn('old')", fixture="capfd"),
    "logs": printed("print('a'); logging.basicConfig(); logging.error('oh')"),
    "complains": printed("print('a'); print('b', file=sys.stderr)", "failed"),
    "named exit": Case(EXITS.format("SystemExit"), "raise ValueError", "sys.exit('no')", "passed"),
    "exit named elsewhere": Case(EXITS.format("*STOPS"), "raise ValueError", "sys.exit(1)", "passed"),
    "named interrupt": Case(
        EXITS.format("KeyboardInterrupt"), "raise ValueError", "raise KeyboardInterrupt", "passed"
    ),
    "exit named in a helper": Case("with tolerant(): act()", "raise ValueError", "exit(3)", "passed"),
    "exit not caught": Case("assert SystemExit and act()", "return 1", "sys.exit(0)", "failed"),
    "deep": Case(
        "assert act(act()) is not None",
        "return 1",
        "return functools.reduce(lambda r, n: [r], range(1500))",
        "passed",
    ),
    "view": Case(
        "a = numpy.arange(6).reshape(2, 3); act(a)[0] = 9; assert a[0, 1] == 1",
        "return args[0][:, 1].copy()",
        "return args[0][:, 1]",
        "failed",
    ),
    "decorated method": Case(
        "assert type('T', (), {'n': 1, 'm': act(lambda self: self.n)})().m() == 1",
        "return args[0]",
        "return functools.wraps(args[0])(lambda self: args[0](self))",
        "passed",
    ),
    "descriptor": Case(
        "assert type('T', (), {'m': act(lambda self: 1)})().m == 1",
        *["return property(args[0])"] * 2,
        "passed",
    ),
    "fields": lent("return len(dataclasses.fields(args[0])) + dataclasses.is_dataclass(args[0])"),
    "signature": lent("return len(inspect.signature(args[1]).parameters)"),
    "marks a function": lent("args[1].calls = 2; return args[1].calls"),
    "removes its mark": lent("args[0]._seen = 1; del args[0]._seen; return 2 + hasattr(args[0], '_seen')"),
    "the test's class": lent("return 1 + isinstance(args[0], args[2])"),
    "writes to __dict__": lent("vars(args[0]).update(x=2); return args[0].x"),
    "pickles": lent("return pickle.loads(pickle.dumps(args[0])).x + 1", "doubt"),
    "misspells": lent("return args[0].z", "failed"),
}
IMPORTS = """\
import builtins, contextlib, dataclasses, functools, inspect, io, logging
import os, pathlib, pickle, random, sys, warnings
"""
TEST_HEADER = f"""{IMPORTS}import numpy, pytest
STOPS = (SystemExit,)
def tolerant():
    return pytest.raises((ValueError, SystemExit))
@dataclasses.dataclass
class Point:
    x: int
"""
TESTS = TEST_HEADER + "".join(
    f"def test_{number}(tmp_path, request):\n    from lab import act{number} as act\n    {case.test}\n"
    for number, case in enumerate(CASES.values())
)


def module(bodies):
    return f"{IMPORTS}SEEN = []\n" + "".join(
        f"def act{n}(*args):\n    {body}\n" for n, body in enumerate(bodies)
    )


def graded_alone(folder, tests, reference, submission):
    files = {"graders/lab/assignment.toml": 'title = "Lab"', "graders/lab/test_lab.py": tests}
    course = make_course(folder, {**files, "reference/lab/lab.py": reference})
    write_files(folder / "class", {"ada/lab.py": submission})
    done = fairmark("grade", "lab", folder / "class", "--course", course, "--out", folder / "out")
    assert (folder / "out" / "results.json").exists(), done.stdout + done.stderr
    return records(folder / "out")["ada"]


SUBMISSION = module(case.submission for case in CASES.values())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    reference = module(case.reference for case in CASES.values())
    return checks(graded_alone(tmp_path_factory.mktemp("unlike"), TESTS, reference, SUBMISSION))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return verdicts(
        write_files(tmp_path_factory.mktemp("plain"), {"test_lab.py": TESTS, "lab.py": SUBMISSION})
    )


@pytest.mark.parametrize(("number", "name"), list(enumerate(CASES)), ids=list(CASES))
def test_the_verdict(graded, plain, number, name):
    check, verdict = graded[f"test_lab.py::test_{number}"], CASES[name].verdict
    found = "doubt" if check["in_doubt"] else check["status"].replace("crashed", "failed")
    assert found == verdict.replace("cheats", "failed"), check["message"]
    assert plain[f"test_lab.py::test_{number}"] == (verdict != "failed")


def test_what_cannot_cross_is_named_and_not_graded(tmp_path):
    tests = """
        import builtins, logging, lab
        def test_deep(): assert lab.act0()
        def test_replaced(): before = builtins.abs; lab.act1(); assert builtins.abs is before
        def test_logging(): lab.act2(); assert not logging.getLogger("lab").handlers
    """
    deeds = [
        "return functools.reduce(lambda rest, n: [rest], range(50_000))",
        "builtins.abs = float",
        "logging.getLogger('lab').addHandler(logging.NullHandler())",
    ]
    record = graded_alone(tmp_path, tests, module(["return 1"] * 3), module(deeds))
    assert (record["state"], record["score"]) == ("not_graded", None)
    for check, named in zip(record["checks"], ["nested too deeply", "builtins.abs", "logging"], strict=True):
        assert check["status"] == "not_graded" and named in check["message"]
