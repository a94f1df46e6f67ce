import json
from dataclasses import replace

import pytest

from fairmark.exports.gradescope import results_json
from fairmark.model.results import Cause
from fairmark.model.text import say
from fairmark.reports.findings import all_findings, findings
from fairmark.reports.outcomes import in_group_order
from fairmark.reports.pages import details_page, student_page
from fairmark.reports.redaction import for_student
from fairmark.reports.shared_causes import SharedCause, shared_causes
from fairmark.reports.summary import Roll
from fairmark.reports.terminal import print_self_check
from fairmark.reports.wording import wording
from reports.made_up import (
    CANARY,
    CRASH,
    EXPLAINED,
    HEADER,
    MENDED,
    SECRET,
    check,
    submission,
    write_class,
    wrong_output,
)

ENGLISH = wording("en")
MEND = "self.rows[x][y]"


def shape(*checks, causes=()):
    found = findings(for_student(submission("s", *checks, causes=causes)))
    return [(finding.cause.kind, finding.lead.title, len(finding.checks)) for finding in found]


def explained(feedback="line", **changes):
    return replace(EXPLAINED, feedback=feedback, causes=(replace(MENDED, **changes),))


@pytest.fixture
def told(capsys):
    """All that the student is shown: the page, the terminal and Gradescope's text."""

    def told(result, header=HEADER):
        print_self_check(header, result)
        gradescope = json.loads(results_json(header, result, 1))["output"]
        return student_page(header, result).decode(), capsys.readouterr().out, gradescope

    return told


@pytest.mark.parametrize(
    ("changes", "headline"),
    [
        ({}, "board.py, line 7: 2 points depend on this line"),
        ({"proven": False}, "board.py, line 7: 2 points probably depend on this line"),
        ({"proven": False, "kind": "blocked"}, "board.py, line 7: 2 points depend on this line"),
        ({"proven": False, "line": None}, "board.py, in cell: 2 points probably depend on this function"),
        ({"proven": False, "line": None, "file": None}, "Two things are in the wrong order."),
    ],
)
def test_a_headline_claims_no_more_than_is_known(changes, headline):
    assert findings(explained(**changes))[0].headline(ENGLISH) == headline


def test_every_output_leads_with_the_line_and_one_example(told):
    for text in told(EXPLAINED):
        order = ["board.py, line 7", "return self.rows[y][x]", "tried a small change", "board.cell(8, 0)"]
        places = [text.index(part) for part in (*order, "Moves the rook")]
        assert places == sorted(places)
        assert CANARY not in text


def test_gradescope_tells_nothing_of_hidden_checks_before_they_are_published(told):
    assert "1 point depends on this line" in told(EXPLAINED)[2]
    page, _, gradescope = told(explained(checks=(SECRET.id,)))
    assert "line 7: 1 point" in page and "line 7: 1 point" not in gradescope
    assert SECRET.title not in gradescope


@pytest.mark.parametrize(
    ("feedback", "origin", "has_line", "has_mend"),
    [
        ("line", "operator", True, False),
        ("mend", "operator", True, True),
        ("mend", "classmate", True, False),
        ("off", "operator", False, False),
    ],
)
def test_the_mend_is_shown_only_where_it_may_be(told, feedback, origin, has_line, has_mend):
    result = explained(feedback, origin=origin)
    # `check --out` redacts its record, and then draws the page from that.
    for text in (*told(result), *told(for_student(result))):
        assert ("on this line" in text, MEND in text) == (has_line, has_mend)
    assert MEND in details_page(HEADER, result, "s.html", "").decode()


def test_the_cards_add_up_to_what_was_lost():
    thirds = [check(name, "failed", max_score=0.3333) for name in "abc"]
    extra = check("extra", "blocked", optional=True)
    cause = Cause("Broken", (thirds[0].id, extra.id), 1.33)
    found = all_findings(submission("s", *thirds, extra, causes=(cause,)))
    assert [(one.lost, one.optional_points) for one in found] == [(0.34, 1), (0.33, 0), (0.33, 0)]


def test_a_record_without_causes_still_tells_a_shared_fault_once():
    blocked = [check(f"b{n}", "blocked", "board.py does not parse.") for n in range(40)]
    cases = [wrong_output(name, "1", "2") for name in ("sub", "add[1]", "add[2]")]
    assert shape(*cases, *blocked) == [("blocked", "B0", 40), ("wrong", "Add[1]", 2), ("wrong", "Sub", 1)]


def test_what_gives_no_place_to_look_comes_last():
    later = [check(f"later{n}", "blocked", hidden=n > 0, remarks=(say("A later stage."),)) for n in range(9)]
    assert shape(*later, replace(SECRET, max_score=50), CRASH) == [
        ("wrong", CRASH.title, 1),
        ("hidden", "Far cells", 1),
        ("rule", "Later0", 9),
    ]


def test_excused_pending_and_optional_checks_are_nothing_to_fix(told):
    voided = check("voided", "failed", score=1, remarks=(say("Voided."),))
    extra = check("extra", "blocked", optional=True)
    result = submission("s", check("a"), check("b", optional=True), voided, extra, check("report", "pending"))
    assert findings(result) == []
    assert [finding.lead for finding in all_findings(result)] == [extra]
    page = told(result)[0]
    assert "Required checks passed: 1 of 1" in page and "Nothing to fix in the required checks." in page


def test_points_that_a_person_took_are_not_called_nothing_to_fix(told):
    style = check("style", "failed", score=0.5, by_a_person=True, remarks=(say("Long methods."),))
    page = told(submission("s", check("a"), style))[0]
    assert "Long methods." in page and "−0.5" in page and "Nothing to fix" not in page


def test_chosen_checks_do_not_look_like_the_whole_mark(told):
    header = replace(HEADER, stage_titles={"v2": "A labelled board"})
    result = submission("s", check("a"), stage="v2")
    assert all("Stage: A labelled board" in text for text in told(result, header))
    for text in told(result, replace(header, is_selection=True))[:2]:
        assert "Chosen checks only" in text and "Stage" not in text


def test_failures_of_equal_cost_follow_the_authors_order_of_groups():
    result = submission("s", wrong_output("loose", "1", "2"), wrong_output("basic", "1", "2", group="board"))
    assert [finding.lead.title for finding in findings(in_group_order(HEADER, result))] == ["Basic", "Loose"]


@pytest.mark.parametrize("hidden", [False, True])
def test_no_hint_is_given_about_a_rule_that_was_never_tried(told, hidden):
    blocked = [check(name, "blocked", "No parse.", hint="Mind the corners.", hidden=hidden) for name in "ab"]
    cause = Cause("No parse.", tuple(one.id for one in blocked), 2, "board.py", 2, kind="blocked")
    assert not any("corners" in text for text in told(submission("s", *blocked, causes=(cause,))))


def test_redaction_keeps_title_verdict_points_and_hint_alone():
    hidden, visible = for_student(submission("s", SECRET, CRASH)).checks
    assert CANARY not in repr(hidden)
    assert hidden == replace(SECRET, message="", reason=(), evidence=None)
    assert visible == CRASH


def test_symptoms_that_tell_one_story_are_shown_once_but_every_known_cause_is_shown():
    signatures = [[6, 8, 3, 5], [6, 8, 3, 5], [4, 10], [6, 8, 12], [10], []]
    assert shared_causes(signatures) == [
        SharedCause(6, (0, 1, 3)),
        SharedCause(3, (0, 1)),
        SharedCause(5, (0, 1)),
        SharedCause(10, (2, 4)),
    ]


def test_the_class_page_groups_students_by_cause_whatever_their_lines(tmp_path):
    students = [explained(), explained(key="mend cell + -"), explained(line=6)]
    write_class(tmp_path, [replace(one, id=f"s{n}") for n, one in enumerate(students)])
    page = " ".join((tmp_path / "index.html").read_text("utf-8").split())
    assert "2 students have <code>&lt;</code> for <code>&lt;=</code> in <code>cell</code>" in page
    assert 'data-students="0,2"' in page and MEND in page


def test_a_check_that_nearly_everyone_fails_is_pointed_out(tmp_path):
    def student(n):
        hard = wrong_output("hard", "1", str(n + 2)) if n else check("hard")
        return submission(f"s{n}", hard, check("easy") if n % 2 else wrong_output("easy", "1", "0"))

    summary = write_class(tmp_path, map(student, range(6)))
    assert [suspect.title for suspect in summary.suspect_checks] == ["Hard"]
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "Checks that nearly everyone fails: 1" in page
    # Five different wrong answers to the hard check are no group; three alike to the easy one are.
    assert page.count("data-students=") == 1
    assert 'data-students="0,2,4"' in page


def test_points_that_wait_are_not_shown_as_lost():
    remark = say("This group earns its points only when all of its checks pass.")
    withheld_check = replace(check("moves", "passed"), score=0, remarks=(remark,))
    assert findings(submission("s", withheld_check))
    assert not findings(submission("s", replace(withheld_check, pending_points=1)))


def test_a_check_that_most_only_wait_for_is_not_suspect():
    def suspects(waiting):
        roll = Roll()
        for number, status in enumerate(["blocked"] * 4 + ["pending"] * waiting):
            roll.add(submission(f"s{number}", check("report", status)), "", 0)
        return len(roll.summary().suspect_checks)

    assert (suspects(waiting=0), suspects(waiting=8)) == (1, 0)
