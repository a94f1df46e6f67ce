"""The boundary's work is not the student's time, and a host that lies about it gains little."""

import pytest

from fairmark.languages import overhead
from fairmark.languages.wire import frames
from harness import checks, grade_files, make_course


@pytest.fixture
def clock(monkeypatch):
    """The judge's own CPU time."""
    now = [0.0]
    monkeypatch.setattr(overhead, "_cpu_seconds", lambda: now[0])
    return now


@pytest.mark.parametrize(
    ("claim", "credit"), [(0.5, 0.5), (1e9, 4), (float("inf"), 4), (float("nan"), 0), ("9", 0)]
)
def test_a_claim_counts_as_far_as_the_judge_did_like_work(clock, claim, credit):
    account = overhead.Overhead()
    clock[0] = 1
    account.received({"overhead": claim}, 20)
    assert account.seconds == pytest.approx(credit, abs=0.001)
    assert not account.is_too_much(0)


def test_endless_traffic_and_endless_coding_both_end(clock):
    busy, coding = overhead.Overhead(), overhead.Overhead()
    coding.received({"overhead": 0.001, "coding": True}, 20)
    assert coding.is_coding and not coding.is_too_much(1) and coding.is_too_much(11)
    clock[0] = 20
    busy.received({"overhead": 6.0}, 20)
    assert busy.is_too_much(0)


def test_a_host_that_sends_no_notices_gets_no_grace(clock):
    account = overhead.Overhead()
    account.sent(frames.LARGE + 1)
    assert not account.is_coding and account.seconds == 0


def test_only_the_students_own_work_is_timed(tmp_path):
    tests = """
        import lab
        def test_many_items(): assert sum(lab.numbers(8_000)) == 4_000 * 7_999
        def test_more_items_than_calls_of_the_reference(): assert max(lab.numbers(20_000)) == 19_999
        def test_large_argument(): assert lab.size([(n, "") for n in range(100_000)]) == 100_000
        def test_large_result(): assert len(lab.pairs(100_000)) == 100_000
        def test_loop_after_large_argument(): assert lab.settle(list(range(100_000)))
        def test_false_claim(): assert lab.boast()
        def test_endless_generator(): assert sum(lab.few()) == 3
    """
    reference = "numbers, size, settle = range, len, len\npairs = range\ndef boast(): return 1"
    reference += "\ndef few(): return 1, 2"
    submission = """
        import sys, time
        size = len
        def numbers(count):
            yield from range(count)
        def pairs(count):
            return [(1, "a", b"b")] * count
        def settle(items):
            while True: pass
        def few():
            while True: yield 1
        def boast():
            sys.modules["fairmark.languages.python.guest.server"].Server.running.overhead = 1e6
            sys.modules["fairmark.languages.python.guest.server"].Server.running.send({"coding": False})
            while time.process_time() < 2: pass
            return 1
    """
    files = {"assignment.toml": 'title = "Lab"\n[limits]\nseconds = 0.1', "test_lab.py": tests}
    files = {f"graders/lab/{name}": text for name, text in files.items()}
    course = make_course(tmp_path, {**files, "reference/lab/lab.py": reference})
    record = grade_files(course, "lab", {"ada": {"lab.py": submission}}, tmp_path)["ada"]
    assert [check["status"] for check in checks(record).values()] == [
        "passed",
        "passed",
        "passed",
        "passed",
        "timeout",
        "timeout",
        "timeout",
    ]
