"""Faults planted in the chess reference lose their own checks, and no others.

To save time, faults that do not interact are planted together. benchmarks/chess_faults.py plants each alone.
"""

from typing import NamedTuple

import pytest

from fairmark.course.loading import load_assignment
from harness import ROOT, grade_files, lost


class Fault(NamedTuple):
    # Each text of the reference, and what replaces it.
    edits: dict[str, str]
    # Test functions, without `test_`.
    loses: str


BATCHES = {
    "too-lenient": {
        "rook-takes-diagonals": Fault(
            {'target) or not reached("rook")': "target) or origin.is_diagonal_to(target)"},
            "rook rook_goes_anywhere game_can_be_played",
        ),
        "knight-goes-three-straight": Fault(
            {"in {(1, 2), (2, 1)}": "in {(1, 2), (2, 1), (0, 3), (3, 0)}"},
            "knight others_go_anywhere game_can_be_played",
        ),
        "double-step-from-anywhere": Fault(
            {" and origin.rank == (1 if self.white else 6)": ""}, "double_step"
        ),
        "en-passant-never-lapses": Fault(
            {
                "origin.path_to(target)), None)": "origin.path_to(target)), self.skipped)",
                "        else:\n            self.skipped = None\n": "",
            },
            "limits_of_en_passant",
        ),
        "knight-captures-its-own": Fault(
            {"if victim and victim.white": "if not isinstance(piece, Knight) and victim and victim.white"},
            "no_capturing_own_pieces",
        ),
        "mate-does-not-end": Fault({"if over:": "if False:"}, "mate_ends_the_program"),
        "crash-on-quit": Fault(
            {'QUIT = "-1"': 'QUIT = "q"', 'print("Error! Entrada no vàlida.")': "names[1]"}, "quit"
        ),
    },
    "too-strict": {
        "bishop-never-retreats": Fault(
            {'target) or not reached("bishop")': "target) and (target.rank > origin.rank) == self.white"},
            "bishop bishop_goes_anywhere game_can_be_played",
        ),
        "queen-takes-single-steps-left": Fault(
            {
                "return origin.is_in_line_with(target) or origin.is_diagonal_to": (
                    "return target.rank == origin.rank and target.file >= origin.file - 1"
                    " or target.file == origin.file or origin.is_diagonal_to"
                )
            },
            "queen others_go_anywhere game_can_be_played",
        ),
        "no-double-step": Fault(
            {'advance == 2 and reached("pawn")': "False"}, "double_step en_passant limits_of_en_passant"
        ),
        "refusal-loses-the-turn": Fault(
            {
                'print("Error!", board.objection(origin, target))': (
                    'print("Error!", board.objection(origin, target)); board.white_to_move ^= True'
                )
            },
            "refusal_keeps_the_turn",
        ),
        "no-colour": Fault(
            {'"\\033[33m", "\\033[34m", "\\033[0m"': '"", "", ""'},
            "piece_is_coloured one_colour_per_side white_is_on_ranks_1_and_2",
        ),
        "silent-moves": Fault({'if reached("rook"):': "if False:"}, "move_message"),
    },
    "badly-shown": {
        "labels-do-not-turn": Fault(
            {'{FILES[file]} " for file in files': '{FILES[file]} " for file in range(8)'},
            "view_follows_the_player",
        ),
        "no-board-after-an-error": Fault(
            {"        board.paint()\n": "        moved and board.paint()\n"}, "board_follows_an_error"
        ),
        "spanish-error": Fault({"No hi ha cap peça a": "No hay pieza en"}, "error_messages"),
        "wide-cells": Fault({'[file] or " ")': '[file] or "  ")'}, "labelled_layout"),
        "colours-swapped": Fault(
            {"YELLOW if self.white else BLUE": "BLUE if self.white else YELLOW"}, "white_is_on_ranks_1_and_2"
        ),
        "passed-pawn-stays": Fault({"self[Position(target.file, origin.rank)] = None": "pass"}, "en_passant"),
        "misspelt-method": Fault({"get_piece_string": "get_symbol"}, "piece_names"),
        "king-leaps-two": Fault(
            {"(target)) == 1": "(target)) == 1 or origin.distances(target) == (2, 0)"},
            "king others_go_anywhere game_can_be_played",
        ),
    },
    "careless": {
        # The pawn on g7 can then take the mating bishop.
        "pawn-captures-ahead": Fault(
            {"return self[target] is None": "return not isinstance(self[target], King)"},
            "forward_only mate_ends_the_program",
        ),
        "only-the-king-minds-check": Fault(
            {'if reached("check") and self._after': "if isinstance(piece, King) and self._after"},
            "check_must_be_answered pinned_piece_stays mate_ends_the_program",
        ),
        "view-never-turns": Fault({"ranks, files = files, ranks": "pass"}, "view_follows_the_player"),
        "base-is-not-abstract": Fault(
            {"(ABC)": "", "    @abstractmethod\n": ""}, "base_class is_move_possible"
        ),
        "green-for-white": Fault(
            {"[33m": "[38;2;0;200;0m"}, "piece_is_coloured one_colour_per_side white_is_on_ranks_1_and_2"
        ),
    },
}


def planted(faults):
    files = {path: data.decode() for path, data in load_assignment(ROOT, "chess").reference.items()}
    for fault in faults:
        for old, new in fault.edits.items():
            assert any(old in text for text in files.values()), old
            files = {path: text.replace(old, new) for path, text in files.items()}
    return files


def losses(record):
    return {check.partition("::test_")[2].partition("[")[0] for check in lost(record)}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    programs = {name: planted(faults.values()) for name, faults in BATCHES.items()}
    return grade_files(ROOT, "chess", programs, tmp_path_factory.mktemp("faults"), only="not test_generated")


@pytest.mark.parametrize("batch", BATCHES)
def test_faults_lose_exactly_their_checks(graded, batch):
    assert losses(graded[batch]) == {
        name for fault in BATCHES[batch].values() for name in fault.loses.split()
    }


def test_a_failure_shows_the_two_boards_at_the_wrong_step(graded):
    check = next(check for check in graded["too-lenient"]["checks"] if check["id"].endswith("::test_knight"))
    assert [step["sent"] for step in check["evidence"]["steps"] if step["wrong"]] == ["e4 e7"]
    [boards] = check["evidence"]["differences"]
    # Both are drawn as the program drew its own, which is now from black's side.
    assert "4| | | |\x1b[33m♞\x1b[0m| | | | |" in boards["expected"]
    assert "4| | | | | | | | |" in boards["actual"]
