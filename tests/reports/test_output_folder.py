"""An output folder has one user at a time, and its files change together."""

import csv
import itertools
import json
import os
from dataclasses import replace

import pytest

from fairmark.model.errors import CourseError
from fairmark.reports.output_folder import output_folder
from fairmark.reports.record import read_results
from fairmark.reports.writer import write_self_check
from harness import read_files, write_files
from reports.made_up import CLASS, HEADER, PERFECT, TROUBLED, write_class


def visible(out):
    return {name: text for name, text in read_files(out).items() if not name.startswith(".")}


def test_a_second_run_is_refused_until_the_first_ends(tmp_path):
    with (
        output_folder(tmp_path, "game"),
        pytest.raises(CourseError, match="Another run"),
        output_folder(tmp_path, "game"),
    ):
        pass
    with output_folder(tmp_path, "game") as earlier:
        assert (list(earlier.results()), earlier.damage) == ([], "")


def test_each_damaged_record_is_set_aside(tmp_path):
    write_class(tmp_path)
    record = tmp_path / "results.json"
    for number, data in enumerate([record.read_bytes()[:-100], b"", b"\xff\0", b"[]"], 1):
        record.write_bytes(data)
        with output_folder(tmp_path, "game") as earlier:
            assert (list(earlier.results()), f"damaged-{number}" in earlier.damage) == ([], True)
        assert (tmp_path / f"results.damaged-{number}.json").read_bytes() == data


@pytest.mark.parametrize(("old", "new"), [(b'"format":1', b'"format":2'), (b'"game"', b'"other"')])
def test_a_newer_record_or_another_assignments_stays_where_it_is(tmp_path, old, new):
    write_class(tmp_path)
    record = tmp_path / "results.json"
    record.write_bytes(record.read_bytes().replace(old, new))
    with pytest.raises(CourseError), output_folder(tmp_path, "game"):
        pass
    assert record.exists()


def write_until_killed(out, results, steps):
    """In a fork, which dies without tidying up at its `steps`th change of a name. Returns whether it did."""
    if (pid := os.fork()) == 0:
        count = itertools.count()

        def mortal(call):
            return lambda *args, **named: os._exit(9) if next(count) == steps else call(*args, **named)

        try:
            os.rename, os.replace, os.unlink = map(mortal, (os.rename, os.replace, os.unlink))
            write_class(out, results)
            os._exit(0)
        finally:
            os._exit(1)
    return {0: False, 9: True}[os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])]


def test_a_kill_at_any_step_leaves_the_old_marks_or_the_new(tmp_path):
    old, new = [PERFECT, TROUBLED], [replace(PERFECT, score=5)]
    write_class(tmp_path / "old", old)
    write_class(tmp_path / "new", new)
    endings = set()
    for steps in itertools.count():
        write_class(out := tmp_path / str(steps), old)
        if not write_until_killed(out, new, steps):
            break
        if (out / "grades.csv").exists():
            sheet = list(csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines()))
            record = json.loads((out / "results.json").read_bytes())
            assert sheet[0]["score"] == str(record["submissions"][0]["score"])
        ending = "new" if len(list(read_results(out / "results.json")[1])) == 1 else "old"
        assert visible(out) == visible(tmp_path / ending)
        endings.add(ending)
    assert endings == {"old", "new"}


def test_a_sheet_that_cannot_be_written_changes_nothing(tmp_path):
    write_class(tmp_path)
    (tmp_path / "grades.csv").unlink()
    (tmp_path / "grades.csv").mkdir()
    before = read_files(tmp_path)
    with pytest.raises(IsADirectoryError, match=r"grades\.csv"):
        write_class(tmp_path, [replace(PERFECT, score=5)])
    assert read_files(tmp_path) == before


def test_an_earlier_runs_similarity_report_is_removed(tmp_path):
    write_class(write_files(tmp_path, {"similarity.html": "", "similarity.csv": ""}))
    assert not list(tmp_path.glob("similarity*"))


def test_a_self_check_replaces_its_own_page_but_never_a_class(tmp_path):
    for result in (PERFECT, TROUBLED):
        write_self_check(tmp_path / "own", HEADER, result)
    assert os.listdir(tmp_path / "own/students") == ["student-b.html"]
    write_class(tmp_path / "class", CLASS[:1])
    before = visible(tmp_path / "class")
    with pytest.raises(CourseError, match="a class's marks"):
        write_self_check(tmp_path / "class", HEADER, PERFECT)
    assert visible(tmp_path / "class") == before
