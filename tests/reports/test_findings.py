from dataclasses import replace

from fairmark.model.results import Evidence, Frame
from fairmark.model.text import say
from fairmark.reports.findings import findings, in_group_order, optional_findings, withheld
from fairmark.reports.patterns import Pattern, find_patterns
from fairmark.reports.redaction import for_student
from fairmark.reports.summary import Roll
from reports.made_up import CANARY, CRASH, HEADER, SECRET, check, submission, write_class, wrong_output


def shape(*checks):
    found = findings(for_student(submission("s", *checks)))
    return [(finding.kind, finding.lead.title, len(finding.checks)) for finding in found]


def stopped(name, function, line):
    return check(name, "timeout", "Too slow.", evidence=Evidence(frames=(Frame("m.py", line, function),)))


def test_forty_checks_blocked_by_one_error_are_one_finding_and_come_first():
    blocked = [check(f"b{n}", "blocked", "board.py does not parse.") for n in range(40)]
    assert shape(wrong_output("small", "1", "2"), *blocked) == [("cause", "B0", 40), ("cases", "Small", 1)]


def test_crashes_are_grouped_by_their_line_and_loops_by_their_function():
    elsewhere = replace(CRASH, title="Other", evidence=Evidence(frames=(Frame("board.py", 2),)))
    assert [count for *_, count in shape(CRASH, elsewhere, replace(CRASH, id="again"))] == [2, 1]
    assert shape(stopped("a", "f", 3), stopped("b", "f", 4), stopped("c", "g", 9)) == [
        ("cause", "A", 2),
        ("cause", "C", 1),
    ]


def test_cases_of_one_test_are_grouped_but_separate_tests_are_not():
    cases = [wrong_output(name, "1", "2") for name in ("add[1]", "add[2]", "sub")]
    assert [count for *_, count in shape(*cases)] == [2, 1]


def test_a_hidden_check_never_comes_before_a_visible_one_nor_joins_its_cause():
    hidden_crash = replace(CRASH, id="h", title="Secret", hidden=True, max_score=50)
    assert shape(hidden_crash, SECRET, CRASH) == [("cause", CRASH.title, 1), ("hidden", "Secret", 2)]


def test_excused_pending_and_optional_checks_are_nothing_to_fix():
    voided = check("voided", "failed", score=1, remarks=(say("Voided."),))
    extra = check("extra", "blocked", optional=True)
    result = submission("s", voided, extra, check("report", "pending"))
    assert findings(result) == []
    assert [finding.lead for finding in optional_findings(result)] == [extra]


def test_what_a_scoring_rule_takes_is_told_once_and_last():
    later = [check(f"later{n}", "blocked", hidden=n > 0, remarks=(say("A later stage."),)) for n in range(9)]
    assert shape(*later, SECRET, CRASH)[1:] == [("hidden", "Far cells", 1), ("rule", "Later0", 9)]
    spoiled = check("spoiled", score=0, remarks=(say("All or nothing."),))
    assert [finding.lost for finding in withheld(submission("s", spoiled, check("fine"), CRASH))] == [1]


def test_failures_follow_the_authors_order_of_groups():
    result = submission("s", wrong_output("loose", "1", "2"), wrong_output("basic", "1", "2", group="board"))
    assert [finding.lead.title for finding in findings(in_group_order(HEADER, result))] == ["Basic", "Loose"]


def test_one_checks_hint_is_not_offered_for_a_cause_that_stops_many():
    blocked = [check(name, "blocked", "No parse.", hint=f"Mind {name}.") for name in "ab"]
    assert [findings(submission("s", *some))[0].hint for some in (blocked, blocked[:1])] == ["", "Mind a."]


def test_redaction_keeps_title_verdict_points_and_hint_alone():
    hidden, visible = for_student(submission("s", SECRET, CRASH)).checks
    assert CANARY not in repr(hidden)
    assert hidden == replace(SECRET, message="", reason=(), evidence=None)
    assert visible == CRASH


def test_students_are_grouped_by_the_same_wrong_answer():
    signatures = [[7, 8, 0], [7, 8, 0], [5, 0, 9], [7, 8, 1], [0, 0, 9], [0, 0, 0]]
    assert find_patterns(signatures) == [Pattern((0, 1, 3), (0, 1)), Pattern((2, 4), (2,))]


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
    assert withheld(submission("s", withheld_check))
    assert not withheld(submission("s", replace(withheld_check, pending_points=1)))


def test_a_check_that_most_only_wait_for_is_not_suspect():
    def suspects(waiting):
        roll = Roll()
        for number, status in enumerate(["blocked"] * 4 + ["pending"] * waiting):
            roll.add(submission(f"s{number}", check("report", status)), "", 0)
        return len(roll.summary().suspect_checks)

    assert (suspects(waiting=0), suspects(waiting=8)) == (1, 0)
