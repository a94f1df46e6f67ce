"""The chess reference against the statement's examples, the handout and python-chess."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from fairmark.course.loading import load_assignment

ROOT = Path(__file__).resolve().parents[2]
GOLDENS = ROOT / "expected_output" / "chess"

BARE = "♜♞♝♛♚♝♞♜\n♟♟♟♟♟♟♟♟\n" + "        \n" * 4 + "♟♟♟♟♟♟♟♟\n♜♞♝♛♚♝♞♜\n"
START = """\
8|♜|♞|♝|♛|♚|♝|♞|♜|
7|♟|♟|♟|♟|♟|♟|♟|♟|
6| | | | | | | | |
5| | | | | | | | |
4| | | | | | | | |
3| | | | | | | | |
2|♟|♟|♟|♟|♟|♟|♟|♟|
1|♜|♞|♝|♛|♚|♝|♞|♜|
  A B C D E F G H\x20
"""
ROOK_GONE = START.replace("1|♜|", "1| |")
FREE_MOVE = START + "\n" + ROOK_GONE.replace("3| | | |", "3| | |♜|")
ROOK = (
    f"{START}\nError! No hi ha cap peça a A3!\n"
    f"{START}\nError! El moviment Torre A1 a C3 no està permitit.\n"
    f"{START}\nTorre es mou de A1 a A5\n{ROOK_GONE.replace('5| |', '5|♜|')}"
)


def python(*args, cwd=ROOT, stdin=""):
    command = [sys.executable, "-B", "-X", "utf8", *args]
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def uncoloured(text):
    return re.sub(r"\x1b\[\d+m", "", text)


def golden(case):
    return uncoloured((GOLDENS / f"{case}.out").read_text("utf-8"))


@pytest.mark.parametrize(
    ("stage", "program", "stdin", "expected", "case"),
    [
        ("piece", "print_chess_piece_test.py", "", "♜\n", "piece"),
        ("board-v1", "print_chess_board_test.py", "", BARE, "board-v1"),
        ("board-v2", "print_chess_board_test.py", "", START, "board-v2"),
        ("free-move", "chess_boad_app.py", "a1 c3\n-1\n", FREE_MOVE, "free-move-sample"),
        ("rook", "chess_boad_app.py", "a3 a4\na1 c3\na1 a5\n-1\n", ROOK, "rook-sample"),
    ],
    ids=range(1, 6),
)
def test_the_statements_examples(tmp_path, stage, program, stdin, expected, case):
    for path, data in load_assignment(ROOT, "chess").reference_at(stage).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(data)
    assert uncoloured(python(program, cwd=tmp_path, stdin=stdin)) == expected == golden(case)


def test_the_handout_shows_what_the_goldens_hold():
    handout = (ROOT / "graders/chess/handout.md").read_text("utf-8")
    boards = [re.sub(" +\n", "\n", board) for board in (BARE, START)]
    assert re.findall(r"```text\n(.*?)```", handout, re.DOTALL) == boards
    printed = {line for path in GOLDENS.glob("*.out") for line in golden(path.stem).splitlines()}
    messages = set(re.findall(r"\| `((?:Error|Torre|Escac|Taules).*?)`", handout))
    assert len(messages) == 10
    assert messages - printed == set()


def test_moves_agree_with_python_chess_and_the_perft_figures():
    pytest.importorskip("chess")
    report = python("benchmarks/chess_oracle.py", "--games", "3", "--depth", "2")
    assert re.findall(r"perft 2 .*: (\d+)", report) == ["400", "191", "2079", "1866"]
    assert "Agreed on games: 3," in report


def test_each_shape_has_its_known_number_of_moves():
    count = """
from itertools import permutations
from practica import Bishop, King, Knight, Queen, Rock
from practica.position import SQUARES
for kind in Rock, Bishop, Queen, Knight, King:
    print(sum(kind(True).is_move_possible(*move) for move in permutations(SQUARES, 2)))
"""
    assert python("-c", count, cwd=ROOT / "reference/chess").split() == ["896", "560", "1456", "336", "420"]


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("check-white-mates", "Escac i mat! Guanyen les blanques."),
        ("check-black-mates", "Escac i mat! Guanyen les negres."),
        ("check-stalemate", "Taules per ofegat."),
    ],
)
def test_a_finished_game_shows_one_last_board_and_reads_no_further(case, message):
    assert golden(case).splitlines()[-10] == message


def test_there_is_no_castling_or_promotion():
    assert "Error! El moviment Rei E1 a G1 no està permitit." in golden("check-answered")
    assert golden("pawn-last-rank").splitlines()[-10:-8] == [
        "Error! El moviment Peó B8 a C8 no està permitit.",
        "8|♜|♟|♝|♛|♚|♝|♞|♜|",
    ]
