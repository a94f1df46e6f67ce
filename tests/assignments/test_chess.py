"""The chess graders on the stages' references, on programs that show nothing, and on the sample class."""

import re
import shutil

import pytest

from fairmark.course.loading import load_assignment
from harness import ROOT, checks, grade_files, lost, make_course, read_files
from manual_pages import manual

CHESS = load_assignment(ROOT, "chess")
SAMPLES = ROOT / "submissions" / "chess"
PINNED = ["--profile", "pinned"]
FIXED = "not test_generated"
needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="javac is not installed")


def edited(old, new):
    files = {path: data.decode() for path, data in CHESS.reference.items()}
    assert any(old in text for text in files.values()), old
    return {path: text.replace(old, new) for path, text in files.items()}


def sample(number):
    [folder] = SAMPLES.glob(f"student-{number:02}-*")
    return read_files(folder)


def passed(record):
    return set(checks(record)) - lost(record)


def test_a_stages_reference_earns_all_points_up_to_that_stage(tmp_path):
    # benchmarks/game_samples.py grades all ten. The pinned profile holds the fair profile's checks too.
    references = {stage: CHESS.reference_at(stage) for stage in ("board-v2", "bishop")}
    graded = grade_files(ROOT, "chess", references, tmp_path, only=FIXED, args=PINNED)
    assert [(record["stage"], record["score"]) for record in graded.values()] == [
        ("bishop", 6.75),
        ("board-v2", 3.8),
    ]


def test_a_program_earns_no_rule_that_it_has_not_shown(tmp_path):
    programs = {
        "silent": {**CHESS.reference, "chess_boad_app.py": "import sys\nsys.stdin.read()\n"},
        "refuses-all": edited("if piece is None:", "if True:"),
        "accepts-all": edited("        if self.objection(origin, target):", "        if False:"),
    }
    only = "test_free_move or test_shapes or test_messages or test_turns or test_pawn or test_check"
    # The last stage is declared so that no result is put aside as belonging to a later one.
    declared = {name: {**files, "fairmark.toml": 'stage = "check"'} for name, files in programs.items()}
    graded = grade_files(ROOT, "chess", declared, tmp_path, only=only)
    assert passed(graded["silent"]) == passed(graded["refuses-all"]) == set()
    shown = {check for check in passed(graded["accepts-all"]) if not check.startswith("test_free_move.py")}
    assert shown == {
        "test_messages.py::test_move_message",
        "test_turns.py::test_view_follows_the_player",
        "test_pawn.py::test_en_passant",
        "test_check.py::test_mate_ends_the_program",
    }


def test_any_yellow_or_blue_counts(tmp_path):
    right = ["0;33", "1;93", "38;5;226", "38;2;255;215;0", "38:2::0:0:255", "34;48;5;31", "31m\\033[94"]
    wrong = ["43", "48;5;33", "33;0", "38;5;196", "38;2;200;200;200"]
    codes = right + wrong
    programs = {
        f"s{n}": {"print_chess_piece_test.py": f'print("\\033[{code}m♜")'} for n, code in enumerate(codes)
    }
    graded = grade_files(ROOT, "chess", programs, tmp_path, only="test_piece_is_coloured")
    assert [code for n, code in enumerate(codes) if not lost(graded[f"s{n}"])] == right


def test_python_samples(tmp_path):
    graded = grade_files(ROOT, "chess", {f"s{n}": sample(n) for n in (1, 4)}, tmp_path, only=FIXED)
    assert [record["stage"] for record in graded.values()] == ["check", "others"]
    assert all(check["score"] == check["max_score"] for check in graded["s1"]["checks"])
    assert {check for check in lost(graded["s4"]) if not re.match("test_(turns|pawn|check)", check)} == {
        "test_free_move.py::test_quit",
        "test_free_move.py::test_others_go_anywhere",
        "test_shapes.py::test_knight",
        "test_shapes.py::test_game_can_be_played",
    }


@needs_java
def test_java_with_a_new_scanner_each_turn_and_java_with_its_own_names(tmp_path):
    only = "test_package or test_piece_names or test_base_class or test_six or test_board_class or test_quit"
    graded = grade_files(ROOT, "chess", {"scanner": sample(2), "names": sample(3)}, tmp_path, only=only)
    assert (len(passed(graded["scanner"])), len(passed(graded["names"]))) == (6, 4)
    assert lost(graded["names"]) == {
        "test_names.py::test_package",
        "test_names.py::test_piece_names[either-spelling]",
    }


@needs_java
def test_work_that_runs_under_its_own_names_is_not_called_absent(tmp_path):
    [doubt] = grade_files(ROOT, "chess", {"names": sample(3)}, tmp_path)["names"]["doubts"]
    assert "names that they expect" in doubt["question"]
    assert [answer["answer"] for answer in doubt["answers"]] == ["ignore"]


@needs_java
def test_a_misnamed_game_loses_only_its_name(tmp_path):
    python = {path.replace("ChessBoardApp", "chess_game"): text for path, text in sample(1).items()}
    app = re.compile("ChessBoar?dApp")
    java = {app.sub("ChessGame", path): app.sub("ChessGame", text) for path, text in sample(2).items()}
    java["src/Main.java"] = 'class Main { public static void main(String[] a) { System.out.println("Hi"); } }'
    declared = {"fairmark.toml": 'stage = "check"'}
    programs = {"python": python | declared, "java": java | declared}
    for record in grade_files(
        ROOT, "chess", programs, tmp_path, only="test_quit or test_game_names"
    ).values():
        assert lost(record) == {"test_names.py::test_game_names[either-spelling]"}
        assert passed(record) == {"test_free_move.py::test_quit"}


def test_a_dataclass_board_and_a_property_for_the_colour(tmp_path):
    files = sample(1)
    files["pieces.py"] = re.sub(r"self\.white\b", "self._side", files["pieces.py"]).replace(
        "    def __init__(", "    white = property(lambda self: self._side)\n\n    def __init__(", 1
    )
    board = "import dataclasses\n@dataclasses.dataclass\nclass ChessBoard:\n    grid: list{}\n"
    filled = board.format(" = dataclasses.field(default_factory=list)")
    programs = {"a": files | {"chess_board.py": filled}, "b": files | {"chess_board.py": board.format("")}}
    graded = grade_files(ROOT, "chess", programs, tmp_path, only="test_piece_names or test_board_class")
    assert [lost(record) for record in graded.values()] == [set(), {"test_board.py::test_board_class"}]


def test_the_example_in_the_manual(tmp_path):
    page = manual("rubrics.md#stages")
    course = make_course(tmp_path, dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL)))
    rows = re.findall(r"^\| `(.+)` \| ?(\w*) \| (\w+) \| (\d) \|$", page, re.MULTILINE)
    assert len(rows) == 4
    programs = {
        f"s{n}": {
            "halves.py": f"def half(number):\n    return {body}\n",
            **({"fairmark.toml": f'stage = "{declared}"'} if declared else {}),
        }
        for n, (body, declared, _, _) in enumerate(rows)
    }
    graded = grade_files(course, "halves", programs, tmp_path)
    assert [(record["stage"], record["score"], record["max_score"]) for record in graded.values()] == [
        (stage, int(score), 3) for _, _, stage, score in rows
    ]
