"""Stages 2 and 3: the board before the first move."""

import pytest
from boards import BACK_RANK, START, assert_prints, coloured_glyphs, drawn, last_board
from names import BOARD, output_of

import fairmark
from fairmark import structure


@pytest.mark.group("board-v1")
@pytest.mark.stage("board-v1")
def test_board_class():
    """The board class keeps its pieces in a matrix, and has a constructor to set them up"""
    assert coloured_glyphs(output_of("board")), "The board program printed no pieces."
    board = structure.find(*BOARD)
    # Python's attributes have no declared type.
    matrices = [
        field
        for field in board.fields
        if fairmark.language() != "java" or field.type.count("[") + field.type.count("<") >= 2
    ]
    assert matrices, f"{board.name} needs a two-dimensional array of pieces."
    # A dataclass does its setting up in its fields' defaults, or in __post_init__.
    has_constructor = any(
        not made.is_implicit or (made.parameters and made.accepts(0)) for made in board.constructors
    ) or any(method.name == "__post_init__" for method in board.methods)
    assert has_constructor, f"{board.name} needs a constructor that sets up the pieces."


@pytest.mark.group("board-v1")
@pytest.mark.stage("board-v1", until="board-v2", replaced_by="test_board.py::test_starting_position")
@pytest.mark.points(2)
def test_bare_layout():
    """The first board is eight lines of eight cells"""
    assert_prints(output_of("board"), "\n".join([BACK_RANK, "♟" * 8, "", "", "", "", "♟" * 8, BACK_RANK]))


@pytest.mark.group("board-v1")
@pytest.mark.stage("board-v1")
def test_one_colour_per_side():
    """One side is yellow and the other is blue"""
    colours = [colour for _, colour in coloured_glyphs(output_of("board"))][-32:]
    assert len(colours) == 32, f"The board should have 32 pieces, and it has {len(colours)}."
    top, bottom = (" and ".join(sorted(set(side))) for side in (colours[:16], colours[16:]))
    assert {top, bottom} == {"yellow", "blue"}, f"The pieces at the top are {top}; those below are {bottom}."


@pytest.mark.group("board-v2")
@pytest.mark.stage("board-v2")
@pytest.mark.points(2)
def test_starting_position():
    """The second board has every piece on its square"""
    board = last_board(output_of("board"))
    assert board, "The program should print a board with bars between its cells."
    assert drawn(board.pieces()) == drawn(START), "Some pieces do not start on their squares."


@pytest.mark.group("board-v2")
@pytest.mark.stage("board-v2")
def test_labelled_layout():
    """The second board has bars, rank numbers and file letters"""
    assert_prints(output_of("board"), drawn(START))


@pytest.mark.group("board-v2")
@pytest.mark.stage("board-v2")
def test_white_is_on_ranks_1_and_2():
    """The yellow pieces are on ranks 1 and 2"""
    board = last_board(output_of("board"))
    assert board, "The program should print a board with bars between its cells."
    ranks = sorted({square[1] for square, colour in board.colours().items() if colour == "yellow"})
    assert ranks == ["1", "2"], f"The ranks that hold yellow pieces are: {', '.join(ranks) or 'none'}."
