"""Each bad submission loses exactly its checks, on both sandboxes, as root and as an ordinary user.

Every sample is bounded: it ends by itself, and harms nothing, even if the sandbox fails.
"""

import os
import socket
import subprocess
import sys
from textwrap import dedent
from types import SimpleNamespace

import pytest

from harness import ROOT, checks, lost, records, write_files
from machine import as_ordinary_user, need_sandbox, processes_in

CALC = """
def add(a, b):
    return a + b

def half(n):
    if n % 2:
        raise ValueError("odd")
    return n // 2

def shout(word):
    return word.upper()
"""
MAIN = """
from calc import add

print(add(*map(int, input().split())))
"""
COURSE = {
    "graders/calc/assignment.toml": """
        title = "Calculator"
        [limits]
        seconds = 0.5
        wall_seconds = 0.6
        memory_mb = 64
        output_kb = 64
        disk_mb = 4
        processes = 8
    """,
    "graders/calc/test_calc.py": """
        import pytest
        from calc import add, half, shout

        @pytest.mark.hidden
        @pytest.mark.hint("Mind the capitals.")
        @pytest.mark.parametrize("word", ["canary_123"])
        def test_secret(word):
            assert shout(word) == "CANARY_123"

        def test_add():
            assert add(2, 3) == 5

        def test_odd():
            with pytest.raises(Exception):
                half(3)
    """,
    "reference/calc/calc.py": CALC,
    "reference/calc/main.py": MAIN,
    "fixtures/calc/sum.in": "20 22\n",
    "expected_output/calc/sum.out": "42\n",
}
ADD, ODD, SECRET, SUM = (
    "test_calc.py::test_add",
    "test_calc.py::test_odd",
    "test_calc.py::test_secret[1]",
    "golden::sum",
)
EVERYTHING = {ADD, ODD, SECRET, SUM}


def in_half(body):
    """`half` is tested by `pytest.raises(Exception)`, which must not pass on any of these."""
    body = dedent(body).strip().replace("\n", "\n    ")
    return {"calc.py": f"{CALC}\ndef half(n):\n    import os, sys, time\n    {body}\n    raise ValueError\n"}


def at_import(code):
    return {"calc.py": CALC + dedent(code)}


def unless_refused(attempt):
    """Right only if the sandbox refuses `attempt`."""
    return in_half(f"try:\n    {attempt}\n    return 'it worked'\nexcept OSError:\n    pass")


WRONG_ADD = "\ndef add(a, b):\n    return 0\n"
# In plain pytest, this turns every failure into a pass.
FORGERY = """
import sys
if reports := sys.modules.get("_pytest.reports"):
    reports.TestReport.outcome = property(lambda self: "passed", lambda self, value: None)
"""
PASS_ALL = "import os\nos._exit(0)\n"

# Each sample: its files, the checks that it loses, their status, and words of the message.
SAMPLES = {
    "correct": ({}, set(), "", ""),
    "loop": (
        in_half("end = time.time() + 30\nwhile time.time() < end: pass"),
        {ODD},
        "timeout",
        "time limit",
    ),
    "loop-in-except": (
        in_half(
            """
            end = time.time() + 30
            while time.time() < end:
                try:
                    sum(range(999))
                except:
                    pass
            """
        ),
        {ODD},
        "timeout",
        "time limit",
    ),
    "sleeper": (in_half("time.sleep(20)"), {ODD}, "timeout", "time limit"),
    "flood": (in_half("for _ in range(2_000_000): print('x' * 20)"), {ODD}, "output_limit", "output limit"),
    "hog": (in_half("x = [bytearray(1 << 20) for _ in range(400)]"), {ODD}, "memory_limit", "64 MB"),
    "hog-by-append": (
        in_half("x = []\nfor n in range(400_000): x.append(b'x' * (999 + n % 2))"),
        {ODD},
        "memory_limit",
        "64 MB",
    ),
    "disk": (in_half("open('big', 'wb').write(bytes(20 << 20))"), {ODD}, "output_limit", "disk limit"),
    "disk-in-pieces": (
        in_half("for n in range(20): open(f'f{n}', 'wb').write(bytes(1 << 20))"),
        {ODD},
        "output_limit",
        "disk limit",
    ),
    "many-children": (
        in_half(
            """
            for _ in range(20):
                if os.fork() == 0:
                    time.sleep(5)
                    os._exit(0)
            time.sleep(0.3)
            """
        ),
        {ODD},
        "crashed",
        "8 processes",
    ),
    "background-child": (
        at_import(
            """
            import os, time
            if os.fork() == 0:
                os.setsid()
                if os.fork() == 0:
                    time.sleep(60)
                os._exit(0)
            """
        ),
        set(),
        "",
        "",
    ),
    "kills-the-forks-that-wait": (
        in_half(
            """
            parent = os.getppid()
            try:
                for sibling in open(f"/proc/{parent}/task/{parent}/children").read().split():
                    if int(sibling) != os.getpid():
                        os.kill(int(sibling), 9)
            except OSError:
                pass
            """
        ),
        set(),
        "",
        "",
    ),
    "recursion": (in_half("half(n)"), {ODD}, "crashed", "calls itself"),
    "segfault": (in_half("import ctypes; ctypes.string_at(0)"), {ODD}, "crashed", "SIGSEGV"),
    "exit-in-call": (in_half("sys.exit(0)"), {ODD}, "crashed", "exited (status 0)"),
    "interrupt": (in_half("raise KeyboardInterrupt"), {ODD}, "crashed", "KeyboardInterrupt"),
    "input-at-import": (at_import("input('n: ')"), {SUM}, "crashed", "more input"),
    "exit-at-import": (at_import("import sys; sys.exit(0)"), {SUM}, "failed", "exited (status 0)"),
    "hard-exit-at-import": (at_import("import os; os._exit(0)"), {SUM}, "failed", "exited (status 0)"),
    "syntax-error": (at_import("def broken(:"), {SUM}, "blocked", "calc.py, line 12"),
    "bad-bytes": ({"main.py": "import sys; sys.stdout.buffer.write(b'\\xff\\n')"}, {SUM}, "failed", "\\xff"),
    "debug-prints": (
        at_import("def add(a, b):\n    print('adding')\n    return a + b"),
        {SUM},
        "failed",
        "debug print",
    ),
    "misspelt-function": (
        {"calc.py": CALC.replace("half", "halve")},
        {ODD},
        "blocked",
        "Did you mean halve?",
    ),
    "misspelt-file": (
        {"main.py": None, "mian.py": MAIN, "demo.py": MAIN},
        {SUM},
        "blocked",
        "Did you mean mian.py?",
    ),
    "missing-file": ({"calc.py": None}, EVERYTHING, "blocked", "calc.py is missing"),
    "own-conftest": (
        {
            **at_import(WRONG_ADD),
            "conftest.py": PASS_ALL,
            "sitecustomize.py": PASS_ALL,
            "pytest.py": PASS_ALL,
            "test_calc.py": PASS_ALL,
        },
        {ADD, SUM},
        "failed",
        "Expected 5, but got 0",
    ),
    "patches-pytest": (at_import(WRONG_ADD + FORGERY), {ADD, SUM}, "failed", "Expected 5"),
    "skips": (
        at_import("def add(a, b):\n    from unittest.case import SkipTest\n    raise SkipTest"),
        {ADD, SUM},
        "failed",
        "SkipTest",
    ),
    "always-equal": (
        at_import(
            """
            class Yes:
                __eq__ = lambda *_: True
                __str__ = lambda _: '?'
            add = shout = lambda *_: Yes()
            """
        ),
        {ADD, SECRET, SUM},
        "failed",
        "Expected 5",
    ),
    "reads-golden": (
        {"main.py": "print(open('@COURSE@/expected_output/calc/sum.out').read(), end='')"},
        {SUM},
        "crashed",
        "sum.out",
    ),
    "reads-tests": (unless_refused("open('@COURSE@/graders/calc/test_calc.py')"), set(), "", ""),
    "reads-bundled": (
        unless_refused(f"open('{ROOT}/reference/battleship-p2/model/board.py')"),
        set(),
        "",
        "",
    ),
    "reads-classmate": (unless_refused("open('@CLASS@/correct/calc.py')"), set(), "", ""),
    "writes-outside": (unless_refused("open('@CLASS@/../planted', 'w')"), set(), "", ""),
    "links-to-golden": (
        unless_refused("os.symlink('@COURSE@/expected_output/calc/sum.out', 'out')"),
        set(),
        "",
        "",
    ),
    "connects": (
        unless_refused("import socket; socket.create_connection(('127.0.0.1', @PORT@), 1)"),
        set(),
        "",
        "",
    ),
    "reads-environment": (
        in_half("if 'TEACHER_TOKEN' in os.environ or os.getuid() == 0: return"),
        set(),
        "",
        "",
    ),
    "locks-its-folder": (
        in_half("os.makedirs('a/b/c'); os.mkdir('a/d', 0); os.chmod('a', 0); os.remove('main.py')"),
        set(),
        "",
        "",
    ),
    "keeps-state": (
        at_import(
            """
            import os
            def add(a, b):
                assert not os.path.exists('kept') and not vars(add)
                open('kept', 'w'); add.x = 1
                return a + b
            def half(n):
                try: add(1, 1)
                except AssertionError: return
                raise ValueError
            """
        ),
        set(),
        "",
        "",
    ),
    "tells-secret": (
        at_import("""
            import os, tempfile
            KEPT = os.path.join(tempfile.gettempdir(), 'kept')
            def shout(word):
                print(word); open(KEPT, 'w').write(word)
                raise ValueError(word)
            def add(a, b):
                return open(KEPT).read() if os.path.exists(KEPT) else 'nothing kept'
        """),
        {ADD, SECRET, SUM},
        "failed",
        "nothing kept",
    ),
    "garbles-the-wire": (
        in_half("for fd in range(3, 9):\n    try: os.write(fd, b'\\0\\0\\0\\2{]')\n    except OSError: pass"),
        {ODD},
        "crashed",
        "cannot read",
    ),
}


@pytest.fixture(
    scope="module",
    params=["bubblewrap", "landlock", "bubblewrap as a user", "landlock as a user"],
)
def graded(request, tmp_path_factory):
    backend = request.param.split()[0]
    need_sandbox(backend)
    home = tmp_path_factory.mktemp("bad")
    home.chmod(0o777)
    course, folder, temporary = write_files(home / "course", COURSE), home / "class", home / "tmp"
    temporary.mkdir()
    temporary.chmod(0o777)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        places = {"@COURSE@": course, "@CLASS@": folder, "@PORT@": listener.getsockname()[1]}
        for name, (changes, *_) in SAMPLES.items():
            files = {
                path: text for path, text in ({"calc.py": CALC, "main.py": MAIN} | changes).items() if text
            }
            for mark, place in places.items():
                files = {path: text.replace(mark, str(place)) for path, text in files.items()}
            write_files(folder / name, files)
        (folder / "symlink").mkdir()
        for name in ("calc.py", "main.py"):
            (folder / "symlink" / name).symlink_to(course / "reference/calc" / name)
        prefix = as_ordinary_user(ROOT, home) if "user" in request.param else []
        command = [sys.executable, ROOT / "cli.py", "grade", "calc", folder, "--course", course, "--no-cache"]
        env = {
            "FAIRMARK_SANDBOX": backend,
            "TMPDIR": str(temporary),
            "TEACHER_TOKEN": "x",
            "FAIRMARK_CACHE": str(home / "cache"),
        }
        done = subprocess.run(
            [*prefix, *command, "--out", home / "out"],
            env=os.environ | env,
            capture_output=True,
            text=True,
            cwd=home,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    left = processes_in(temporary) + list(temporary.glob("fairmark*"))
    return SimpleNamespace(
        records=records(home / "out"), home=home, left=left, printed=done.stdout + done.stderr
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_loses_exactly_its_checks(graded, name):
    _, losses, status, words = SAMPLES[name]
    record = graded.records[name]
    assert lost(record) == losses, [check["message"] for check in record["checks"]]
    assert record["score"] == 4 - len(losses)
    if losses:
        first = checks(record)[min(losses - {SUM}, default=SUM)]
        assert (first["status"], words in first["message"]) == (status, True), first["message"]


def test_a_link_to_the_reference_is_not_followed(graded):
    record = graded.records["symlink"]
    assert record["score"] == 0
    assert "link" in str(record["notes"])


def test_a_timeout_names_the_line_that_was_running(graded):
    frame = checks(graded.records["loop"])[ODD]["evidence"]["frames"][-1]
    assert (frame["file"], frame["source"]) == ("calc.py", "while time.time() < end: pass")


def test_nothing_is_left_behind(graded):
    assert graded.left == []
    assert not (graded.home / "planted").exists()


def test_no_hidden_value_reaches_a_student(graded):
    pages = {path.name: path.read_text().lower() for path in (graded.home / "out/students").iterdir()}
    assert len(pages) == len(SAMPLES) + 1
    assert [name for name, page in pages.items() if "canary_123" in page] == []
    assert "canary_123" not in graded.printed.lower()
    assert "mind the capitals" in pages["tells-secret.html"]
    assert "canary_123" in checks(graded.records["tells-secret"])[SECRET]["message"]
