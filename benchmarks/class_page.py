"""What reports cost to write, and how fast a large class page is: python benchmarks/class_page.py

The classes are made up: 50 checks each, a fifth of which fail with calls and a difference of the student's
own, and 150 lines of source. The browser part needs Chromium and playwright.
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "src"))

from fairmark.model.results import FORMAT, Call, CheckResult, Difference, Evidence, Header, SubmissionResult

CHECKS, REPEATS = 50, 5
ACTIONS = {
    "Sort by score": "document.querySelector('[data-sort=score]').click()",
    "Sort by name": "document.querySelector('[data-sort=name]').click()",
    "Search": "search.value = '29'; search.dispatchEvent(new Event('input'))",
}
NEXT_FRAME = "new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))"


def check(number: int, chance: random.Random) -> CheckResult:
    id, title = f"test_lab.py::test_{number}", f"Check {number}"
    if chance.random() < 0.8:
        return CheckResult(id, title, "passed", 1, 1)
    wrong = str(chance.randrange(10_000))
    rows = "".join(f"row {n}\n" for n in range(8))
    difference = Difference("value", "0", wrong) if number < 40 else Difference("stdout", rows, rows + wrong)
    calls = (Call("stock = Stock()"), Call(f"stock.count({number})", wrong))
    evidence = Evidence(assertion="stock.count(n) == 0", calls=calls, differences=(difference,))
    return CheckResult(id, title, "failed", 0, 1, message=f"Expected 0, but got {wrong}.", evidence=evidence)


def submission(number: int) -> SubmissionResult:
    chance = random.Random(number)
    checks = tuple(check(n, chance) for n in range(CHECKS))
    score = sum(each.score for each in checks)
    source = "".join(f"    total = total + prices[{chance.randrange(99)}]\n" for _ in range(150))
    return SubmissionResult(
        f"student-{number}",
        checks=checks,
        score=score,
        raw_score=score,
        max_score=CHECKS,
        sources={"stock.py": source},
    )


def write(out: Path, size: int) -> None:
    results = [submission(n) for n in range(size)]
    start = time.process_time()
    from fairmark.reports.writer import ClassReport

    with ClassReport(out, Header(FORMAT, "lab", "none", "Lab")) as report:
        for result in results:
            report.add(result)
        report.finish()
    print(f"Writing {size} students' reports: {time.process_time() - start:.2f} s CPU")


def timed(page: Page, action: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds from the action to the next frame: of the page's main thread, and of the clock."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    start = time.perf_counter()
    action()
    page.evaluate(NEXT_FRAME)
    wall = time.perf_counter() - start
    metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
    tools.detach()
    return 1000 * metrics["TaskDuration"], 1000 * wall


def use(page: Page, index: Path) -> dict[str, tuple[float, float]]:
    # From a page beside it, so that starting a browser process is not counted.
    page.goto((index.parent / "students" / "student-0.html").as_uri())
    times = {"Open": timed(page, partial(page.goto, index.as_uri()))}
    return times | {label: timed(page, partial(page.evaluate, script)) for label, script in ACTIONS.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # The first includes the imports and loading the templates.
        write(Path(scratch, "small"), 100)
        write(Path(scratch, "large"), 3000)
        index = Path(scratch, "large", "index.html")
        print(f"The class page of 3000: {index.stat().st_size // 1024} KB")
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            runs = [use(page, index) for _ in range(REPEATS)]
    for label in runs[0]:
        cpu, wall = map(statistics.median, zip(*(run[label] for run in runs), strict=True))
        print(f"{label}: {cpu:.0f} ms CPU, {wall:.0f} ms wall")


if __name__ == "__main__":
    main()
