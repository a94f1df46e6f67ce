"""Times the desk in Chromium on a class of 3,000, made of copies of a graded one, and half marked.

python benchmarks/desk_speed.py fairmark-demo/pacman
"""

import itertools
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("src", "tests"))

from playwright.sync_api import sync_playwright

from desk.sitting import Tab, served
from fairmark.markers import marker_file
from fairmark.markers.desk_folder import DeskFolder, DeskFolderWriter, Setup
from fairmark.markers.entries import Action, Mark
from fairmark.reports.record import RecordWriter, encoded, read_results

STUDENTS, TRIES = 3000, 12
# From the key until the page has drawn the answer and the student's code.
TIMED_KEY = """async (key) => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  do await new Promise((resume) => setTimeout(resume, 5));
  while (document.body.ariaBusy === "true" || !document.querySelector(".code"));
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def make_class(source: Path, out: Path) -> None:
    folder, (header, found) = DeskFolder(source), read_results(source / "results.json")
    criteria, samples = folder.setup().criteria, list(found)
    works = {
        one.fingerprint: {path: folder.content(d) for path, d in folder.listing(one.fingerprint).items()}
        for one in samples
    }
    actions, copying, again = [], 0.0, 0.0
    with DeskFolderWriter(out) as desk, (out / "results.json").open("wb") as stream:
        record = RecordWriter(stream, header)
        for number, sample in zip(range(STUDENTS), itertools.cycle(samples)):
            id, work = f"s{number:04}", f"{number:016x}"
            record.append(encoded(replace(sample, id=id, fingerprint=work)))
            files = {path: data + b"\n" + id.encode() for path, data in works[sample.fingerprint].items()}
            start = time.process_time()
            desk.keep(work, files)
            middle = time.process_time()
            desk.keep(work, files)
            copying, again = copying + middle - start, again + time.process_time() - middle
            marks = [Mark(id, work, check, points="0") for check in criteria if criteria[check].is_manual]
            if number < STUDENTS // 2:
                actions += [Action(f"{id}{m.check}", datetime.now(UTC), "ann", edits=(m,)) for m in marks]
        record.close()
        start = time.process_time()
        desk.finish(Setup(("marks",), criteria), (f"{number:016x}" for number in range(STUDENTS)))
        copying += time.process_time() - start
    (out / "marks").mkdir()
    lines = marker_file.heading_line(header.assignment) + marker_file.lines_of(actions)
    (out / "marks" / f"{header.assignment}.ann.jsonl").write_bytes(lines)
    print(f"CPU in grade, each: {1000 * copying / STUDENTS:.2f} ms, then {1000 * again / STUDENTS:.2f} ms")


def server_times(out: Path) -> None:
    start = time.process_time()
    tab = Tab(out)
    print(f"Server CPU to open the class: {time.process_time() - start:.1f} s")
    opening = saving = 0.0
    for number in range(STUDENTS - TRIES, STUDENTS):
        start = time.process_time()
        tab.open(f"s{number:04}")
        tab.get(f"student/{tab.student['handle']}/file/{tab.student['firstFile']}")
        middle = time.process_time()
        tab.do("full", checks=[tab.student["rubric"][0]["check"]])
        opening, saving = opening + middle - start, saving + time.process_time() - middle
    print(f"Server CPU: next student {1000 * opening / TRIES:.0f} ms, a mark {1000 * saving / TRIES:.0f} ms")


def browser_times(out: Path) -> None:
    with served(out) as (_, address), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.wait_for_selector(".code", timeout=0)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        times = [page.evaluate(TIMED_KEY, "n") for _ in range(TRIES)]
        used = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
    cpu = 1000 * used["TaskDuration"] / TRIES
    print(
        f"Next student: the page's CPU {cpu:.0f} ms; by the clock, median {statistics.median(times):.0f} ms"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make_class(Path(sys.argv[1]), Path(folder))
        server_times(Path(folder))
        browser_times(Path(folder))
