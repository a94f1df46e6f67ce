"""Made-up records, with every kind of evidence that a report can show."""

from dataclasses import replace
from pathlib import Path

from fairmark.model.results import (
    FORMAT,
    Adjustment,
    Call,
    Cause,
    CheckResult,
    Difference,
    Evidence,
    Frame,
    GroupSummary,
    Header,
    Replacement,
    Step,
    SubmissionResult,
)
from fairmark.model.text import from_bytes, say
from fairmark.reports.writer import ClassReport

CANARY = "CANARY_123"
HEADER = Header(FORMAT, "game", "bubblewrap", "A board game", groups=(GroupSummary("board", "The board", 4),))
SOURCE = '''class Board:
    """A square grid.
    Rows count from 0."""

    def cell(self, x, y):
        # No bounds check.
        return self.rows[y][x]
'''


def board(rook_file: int, colour: int = 33) -> str:
    rows = [["-"] * 8 for _ in range(8)]
    rows[0][4] = "\x1b[34m♚\x1b[0m"
    rows[7][rook_file] = f"\x1b[{colour}m♜\x1b[0m"
    return "".join(f"{8 - y} {' '.join(row)}\n" for y, row in enumerate(rows)) + "  a b c d e f g h\n"


def check(name: str, status="passed", message="", **fields) -> CheckResult:
    defaults = {
        "title": name.replace("_", " ").capitalize(),
        "score": float(status == "passed"),
        "max_score": 1.0,
    }
    return CheckResult(id=f"test_game.py::{name}", status=status, message=message, **defaults | fields)


def submission(id: str, *checks: CheckResult, **fields) -> SubmissionResult:
    score = float(sum(check.score for check in checks))
    defaults = {"score": score, "raw_score": score, "max_score": float(sum(c.max_score for c in checks))}
    return SubmissionResult(id, checks=checks, language="python", **defaults | fields)


def wrong_output(name: str, expected: str, actual: str, **fields) -> CheckResult:
    evidence = Evidence(differences=(Difference("stdout", expected, actual),))
    return check(name, "failed", "The output differs.", evidence=evidence, **fields)


def saying(text: str) -> Evidence:
    """Evidence with `text` in every field."""
    return Evidence(
        assertion=text,
        calls=(Call(text, text), Call(text, text, raised=True)),
        differences=(Difference("file", "other\nlines\n", text, file=text), Difference("value", text, "1")),
        frames=(Frame(text, 1, text, text),),
        detail=text,
        command=text,
        stdin=text,
        stdout=text,
        stderr=text,
        steps=(Step(None, text), Step(text, text, wrong=True)),
        reproduction=text,
    )


SECRET = check(
    "far_cells",
    "failed",
    CANARY,
    hidden=True,
    hint="Try a cell outside the board.",
    reason=(say("{what}", what=CANARY),),
    evidence=saying(CANARY),
)
CRASH = check(
    "reads_a_cell",
    "crashed",
    "Your code raised IndexError: list index out of range.",
    group="board",
    evidence=Evidence(
        calls=(Call("board = Board(8)"), Call("board.cell(8, 0)", "IndexError", raised=True)),
        frames=(Frame("board.py", 7, "cell", "return self.rows[y][x]"),),
        reproduction="board = Board(8)\nboard.cell(8, 0)\n",
    ),
)
DIALOGUE = check(
    "moves_the_rook",
    "failed",
    "The board after the move is not the expected one.",
    hint="Files are lettered from a.",
    group="board",
    evidence=Evidence(
        steps=(
            Step(None, board(0)),
            Step("a1 b1", board(1)),
            Step("b1 d1", board(4), wrong=True),
            Step("quit", "Bye\n"),
        ),
        differences=(Difference("text", board(3), board(4)),),
    ),
)
TROUBLED = submission(
    "student-b",
    check("makes_a_board", group="board"),
    DIALOGUE,
    CRASH,
    wrong_output("draws_walls", "#  #\nend\n", from_bytes(b"#  # \n\xff\nend"), group="board"),
    SECRET,
    check("report", "pending", "A person reads your report."),
    state="provisional",
    pending_points=1.0,
    score=0.5,
    adjustments=(Adjustment("late", -0.5, "Handed in 1 day late."),),
    late=True,
    stage="rook",
    sources={"board.py": SOURCE},
)
PERFECT = submission(
    "student-a",
    *(replace(c, status="passed", score=1.0, message="", reason=(), evidence=None) for c in TROUBLED.checks),
)
MENDED = Cause(
    "cell() does not do what it should.",
    (CRASH.id, SECRET.id),
    2,
    "board.py",
    7,
    proven=True,
    mend=(Replacement("board.py", 7, 7, "        return self.rows[x][y]"),),
    function="cell",
    slip=say("Two things are in the wrong order."),
    key="mend cell < <=",
    written="<",
    meant="<=",
    origin="operator",
)
EXPLAINED = submission("explained", DIALOGUE, CRASH, SECRET, causes=(MENDED,), sources={"board.py": SOURCE})
CLASS = (
    PERFECT,
    TROUBLED,
    replace(TROUBLED, id="student-c", name="Student Ç", score=1.0, adjustments=(), late=False),
    SubmissionResult("student-d", state="missing", max_score=6),
)


def write_class(out: Path, results=CLASS, header=HEADER):
    with ClassReport(out, header) as report:
        for result in results:
            report.add(result)
        return report.finish()
