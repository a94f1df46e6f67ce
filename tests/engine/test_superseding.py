"""A superseded check earns what its replacement earns, also when that is voided, free or pending."""

import pytest

from harness import grade_files, make_course

TESTS = """
    import fairmark, pytest
    from halves import half

    @pytest.mark.stage("whole")
    def test_even():
        assert half(8) == 4

    @pytest.mark.stage("whole", until="exact")
    def test_old():
        assert half(7) == 3

    @pytest.mark.stage("exact")
    def test_new():
        assert half(7) == 3.5
        {more}
"""
PROGRAMS = {
    "exact": "half = lambda n: n / 2",
    "nothing": "half = lambda n: 0",
    "whole": "half = lambda n: n // 2",
}


@pytest.mark.parametrize(
    ("setting", "more", "expected"),
    [
        ('void = "Unfair."', "", [(2, 0), (0, 0), (2, 0)]),
        ("points = 0", "", [(2, 0), (0, 0), (2, 0)]),
        ("", "fairmark.pending('Look.')", [(1, 2), (0, 0), (2, 0)]),
    ],
    ids=["voided", "free", "pending"],
)
def test_scores_and_pending_points(tmp_path, setting, more, expected):
    files = {
        "graders/h/assignment.toml": 'title = "H"\nstages = [{ name = "whole" }, { name = "exact" }]\n'
        f'[checks."*test_new"]\n{setting}',
        "graders/h/test_h.py": TESTS.format(more=more),
        "reference/h/halves.py": PROGRAMS["exact"],
        "reference/h/stages/whole/halves.py": PROGRAMS["whole"],
    }
    students = {name: {"halves.py": code} for name, code in PROGRAMS.items()}
    graded = grade_files(make_course(tmp_path, files), "h", students, tmp_path)
    assert [(record["score"], record["pending_points"]) for record in graded.values()] == expected
