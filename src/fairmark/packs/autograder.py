"""What run_autograder runs: grades the one submission in Gradescope's folders."""

import json
import time
from pathlib import Path

from fairmark.causes.self_search import explained
from fairmark.course.loading import load_assignment
from fairmark.course.sandboxing import backend_for
from fairmark.exports import gradescope
from fairmark.grading.judges import LocalJudges
from fairmark.grading.self_check import SelfCheck
from fairmark.model.errors import FairmarkError, MachineError
from fairmark.model.files import write_whole
from fairmark.model.results import Header, SubmissionResult
from fairmark.model.text import in_english
from fairmark.reports import terminal
from fairmark.reports.outcomes import FAULTS, outcome
from fairmark.sandbox import backends

SETTINGS_FILE = "autograder.json"
_PRIVATE = ("source", "submission", "results", "submission_metadata.json")


def main(root: Path) -> int:
    started, results = time.monotonic(), root / "results" / "results.json"
    chosen = json.loads((root / "source" / SETTINGS_FILE).read_bytes())
    # Gradescope takes a run without results for a failure of the autograder, and not for a score.
    results.unlink(missing_ok=True)
    try:
        header, result = _grade(root, chosen["assignment"], chosen["profile"], chosen["no_sandbox"])
    except FairmarkError as error:
        # Only staff see this output. The message may quote a hidden test.
        terminal.print_line(f"error: {error}")
        return error.exit_status
    if document := gradescope.results_json(header, result, time.monotonic() - started):
        write_whole(results, document)
    for doubt in result.doubts:
        answers = "".join(f"\n  {a.answer}: {a.score:g}" for a in doubt.answers if a.score is not None)
        terminal.print_line(f"No score was given. {doubt.question}{answers}")
    terminal.print_line(f"Sandbox: {header.sandbox}")
    for check in result.checks:
        if check.hidden and result.score is not None and outcome(check) in FAULTS:
            terminal.print_failure(check)
    return 0 if document else MachineError.exit_status


def _grade(root: Path, name: str, profile: str | None, no_sandbox: bool) -> tuple[Header, SubmissionResult]:
    for path in (root / part for part in _PRIVATE):
        if path.exists():
            path.chmod(0o700)
    root.chmod(0o755)
    assignment = load_assignment(root / "source" / "course", name, profile)
    sandbox, problems = backends.choose((*backends.CONFINING, backends.OWN_USER))
    if sandbox == backends.NONE and not no_sandbox:
        advice = "To let students' code run as root beside the hidden tests, pack again with --no-sandbox."
        raise MachineError("\n".join(["No sandbox works in this container.", *problems, advice]))
    backend, _ = backend_for(assignment.course, [root / part for part in _PRIVATE], sandbox)
    with LocalJudges(assignment, backend, 1) as judges:
        checked = explained(SelfCheck(assignment, judges).run(root / "submission"), assignment, judges)
    if checked.result.state == "not_graded":
        terminal.print_line(f"Not graded: {checked.problem or in_english(checked.result.notes)}")
    return checked.header, checked.result
