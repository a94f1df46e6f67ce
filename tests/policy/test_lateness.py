import re
from dataclasses import replace
from datetime import UTC, date, datetime
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest

from fairmark.model.errors import CourseError
from fairmark.model.handins import Contents, Version
from fairmark.policy.lateness import Clock
from fairmark.sheets.values import parse_moment
from manual_pages import manual
from policy.policies import doubts_of, handin, marks_of, policy_in

DUE = 'deadline = 2026-10-31T20:00:00\ntimezone = "America/New_York"\n'
TENTH = DUE + "[late]\npercent = 10\n"


def penalty(policy, arrival, student="a", score=8):
    [enrolled] = policy.enrol([handin(student, submitted_at=datetime.fromisoformat(arrival))]).handins
    found = policy.late_penalty(enrolled, Fraction(score), Fraction(10))
    return found[0] if found else 0


@pytest.mark.parametrize(
    ("rule", "arrival", "lost"),
    [
        ("percent = 10", "2026-10-31 20:00:00", 0),
        ("percent = 10", "2026-10-31 20:00:01", 1),
        ("percent = 10", "2026-11-01 00:00:00Z", 0),
        ("percent = 10", "2026-11-01 19:30", 1),  # 24.5 hours, since the clocks went back.
        ("percent = 10", "2026-11-01 20:00:01", 2),
        ("percent = 10", "2027-11-01 20:00", 8),
        ('points = 0.1\nper = "hour"', "2026-11-01 19:30", Fraction(25, 10)),
        ('points = 0.1\nper = "hour"', "2026-11-01 01:30", Fraction(6, 10)),  # The first 01:30 of two.
        ('percent = 10\nof = "score"', "2026-11-02 12:00", Fraction(16, 10)),
        ("percent = 10\nmax_percent = 25", "2026-11-09 12:00", Fraction(5, 2)),
        ("percent = 10\nzero_after = 2", "2026-11-02 12:00", 2),
        ("percent = 10\nzero_after = 2", "2026-11-03 12:00", 8),
        ("zero_after = 0", "2026-10-31 20:01", 8),
        ("percent = 10\ngrace_minutes = 5", "2026-10-31 20:05", 0),
        ("percent = 10\ngrace_minutes = 5", "2026-10-31 20:06", 1),
    ],
)
def test_penalties(tmp_path, rule, arrival, lost):
    assert penalty(policy_in(tmp_path, f"{DUE}[late]\n{rule}"), arrival) == lost


def test_a_penalty_says_why(tmp_path):
    late = handin("a", submitted_at=datetime(2026, 11, 2, 0, 30, tzinfo=UTC))
    _, reason = policy_in(tmp_path, TENTH).late_penalty(late, Fraction(8), Fraction(10))
    assert str(reason) == "Days late: 1. Due 2026-10-31 20:00:00 EDT; handed in 2026-11-01 19:30:00 EST."


def test_a_day_without_a_time_is_due_at_its_end(tmp_path):
    policy = policy_in(tmp_path, TENTH.replace("T20:00:00", ""))
    assert [penalty(policy, time) for time in ("2026-10-31 23:59:59", "2026-11-01 00:00")] == [0, 1]


@pytest.mark.parametrize(
    "extension", ['"2 days"', '"+49 hours"', "2026-11-02T20:00:00", '"2026-11-02 8:00 pm"']
)
def test_an_extension_is_for_the_whole_pair_and_nobody_else(tmp_path, extension):
    policy = policy_in(tmp_path, f"{TENTH}[extensions]\nB = {extension}", roster="id,pair\na,1\nb,1\nc,\n")
    assert policy.deadline_for("a") == datetime(2026, 11, 3, 1, tzinfo=UTC)
    assert [penalty(policy, "2026-11-02 20:00", student) for student in "abc"] == [0, 0, 2]


def test_a_moved_deadline_clears_the_lms_flag(tmp_path):
    flagged = handin("a", submitted_at=datetime(2026, 10, 30), late=True)
    assert not policy_in(tmp_path, TENTH).enrol([flagged]).handins[0].late


def test_canvas_lateness_is_never_guessed(tmp_path):
    handins = [handin("a", late=True, lms_ids={"canvas": "1"}), handin("b", lms_ids={"canvas": "2"})]
    policy = policy_in(tmp_path, TENTH)
    assert doubts_of(policy, *handins) == {"a": [{"on time": 8, "a date and time": None}]}
    assert doubts_of(policy, *handins, score=0) == {}
    assert doubts_of(policy_in(tmp_path, DUE), *handins) == {}
    assert policy.late_penalty(handins[0], Fraction(8), Fraction(10)) is None
    policy = policy_in(tmp_path, TENTH, marks="id;handed in;deadline\na;15/11/2026 10:00;2026-11-13\n")
    assert policy.enrol(handins).warnings == ()
    assert policy.late_penalty(handins[0], Fraction(8), Fraction(10))[0] == 2


@pytest.mark.parametrize(
    "time",
    [
        "Sunday, 1 November 2026, 8:01 PM",
        "Sunday, November 1, 2026, 8:01\u202fPM",
        "domingo, 1 de noviembre de 2026, 20:01",
        "dilluns, 2 de novembre 2026, 12:00 AM",
        "2-Nov-2026 20:00",
        "Nov 1, 2026 at 11:10pm",
        "1st November 2026 23:10",
        "2026-11-01 11pm",
        "Mon Nov 2 04:10:05 2026 +0000",
        "2026-11-02 02:30 GMT+1",
        "1 de noviembre de 2026 a las 8:10 p. m.",
        "diumenge, 1 de novembre de 2026 a les 23:10",
    ],
)
def test_moodles_worksheet_gives_the_times(tmp_path, time):
    worksheet = f'Identifier,Last modified (submission)\nParticipant 1,"{time}"\nParticipant 2,-\n'
    policy = policy_in(tmp_path, TENTH, roster=worksheet)
    [late] = policy.enrol([handin("A_1", name="A", lms_ids={"moodle": "1"})]).handins
    assert late.late
    assert policy.late_penalty(late, Fraction(8), Fraction(10))[0] == 2


def test_an_ambiguous_date_needs_an_order(tmp_path):
    marks = "id,handed in\na,02/11/2026 10:00\n"
    with pytest.raises(CourseError, match=r"row 2, column 'handed in'.*more than one way"):
        marks_of(policy_in(tmp_path, TENTH, marks=marks), "a")
    assert penalty(policy_in(tmp_path, 'date_order = "day-first"\n' + TENTH, marks=marks), "2020-01-01") == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dimecres, 1 d’abril 2026, 9:05", datetime(2026, 4, 1, 9, 5)),
        ("martes, 3 de marzo de 2026, 00:00", datetime(2026, 3, 3)),
        ("3 MARÇ 2026", date(2026, 3, 3)),
        ("1-Mar-26", date(2026, 3, 1)),
        ("14.03.2026 23:10", datetime(2026, 3, 14, 23, 10)),
        ("2026-03-01T23:10:00.5Z", datetime(2026, 3, 1, 23, 10, tzinfo=UTC)),
    ],
)
def test_dates_as_people_write_them(text, expected):
    assert parse_moment(text, None) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1 March",
        "March 2026",
        "Sun 23:10",
        "46082.9",
        "2026-13-01",
        "2026-03-01 11",
        "2026-03-01 9:00 CST",
        "1 3 26",
    ],
)
def test_no_part_of_a_date_is_guessed(text):
    with pytest.raises(ValueError, match=r"not a date|more than one way"):
        parse_moment(text, None)


def test_a_day_without_a_time_is_asked_about_where_the_time_matters(tmp_path):
    marks = "id,handed in\na,2026-11-01\nb,2026-10-30\n"
    found = doubts_of(policy_in(tmp_path, TENTH, marks=marks), handin("a"), handin("b"))
    assert found == {"a": [{"2026-11-01 00:00": 7, "2026-11-01 23:59": 6}]}


def test_a_class_without_times_stops_until_the_sheet_has_the_column(tmp_path):
    handins = list(map(handin, "abc"))
    with pytest.raises(CourseError, match=r"needs hand-in times.*worksheet.*'handed in'"):
        policy_in(tmp_path, TENTH).enrol(handins)
    policy = policy_in(tmp_path, TENTH, marks="id,handed in\na,\nb,?\n")
    assert list(doubts_of(policy, *handins)) == ["b"]


def test_the_one_hand_in_without_a_time_is_asked_about(tmp_path):
    handins = handin("a", submitted_at=datetime(2026, 10, 1)), handin("b")
    assert list(doubts_of(policy_in(tmp_path, TENTH), *handins)) == ["b"]
    assert doubts_of(policy_in(tmp_path, TENTH, marks="id,handed in\nb,On time\n"), *handins) == {}


def test_a_typed_time_is_that_of_the_flagged_attempt(tmp_path):
    versions = Version("2", Contents, late=True), Version("1", Contents)
    policy = policy_in(tmp_path, TENTH, marks="id,handed in\na,2026-11-01 10:00\n")
    [enrolled] = policy.enrol([handin("a", late=True, versions=versions)]).handins
    attempts = [
        replace(enrolled, submitted_at=None, late=each.late, versions=()) for each in enrolled.versions
    ]
    assert list(map(policy.is_late, attempts)) == [True, False]


def from_moodle(*statuses):
    rows = [f'Participant {n},S{n},"{text}","2 November 2026, 7:00 PM"' for n, text in enumerate(statuses, 1)]
    handins = [handin(f"S{n}_{n}", name=f"S{n}", lms_ids={"moodle": str(n)}) for n in range(1, len(rows) + 1)]
    return "\n".join(["Identifier,Full name,Status,Last modified (submission)", *rows]), handins


def test_moodles_extensions_count_in_each_language(tmp_path):
    worksheet, handins = from_moodle(
        "Submitted for grading - Graded - Extension granted until: Tuesday, 3 November 2026, 8:00 PM",
        "Enviado para calificar - Plazo ampliado hasta: martes, 3 de noviembre de 2026, 20:00",
        "S'ha tramès per qualificar - Pròrroga concedida fins: dimarts, 3 de novembre 2026, 20:00",
        "Submitted for grading - 1 day 23 hours late",
        "Submitted for grading - Extension granted until: Sunday, 1 November 2026, 8:00 PM",
    )
    policy = policy_in(tmp_path, TENTH, roster=worksheet)
    found = [policy.late_penalty(each, Fraction(8), Fraction(10)) for each in policy.enrol(handins).handins]
    assert [cost[0] if cost else 0 for cost in found] == [0, 0, 0, 2, 1]


def test_moodles_drafts_wait_for_an_answer(tmp_path):
    drafts = "Draft (not submitted)", "Borrador (no enviado)", "Esborrany (no tramès)"
    worksheet, handins = from_moodle(*drafts, "Submitted for grading")
    found = doubts_of(policy_in(tmp_path, roster=worksheet), *handins)
    assert found == {each.id: [{"count": 8, "missing": None}] for each in handins[:3]}
    policy = policy_in(tmp_path, roster=worksheet, marks="id,use\nS1_1,Count\nS2_2,missing\nS3_3,?\n")
    assert list(doubts_of(policy, *handins)) == ["S3_3"]
    assert [each.id for each in policy.enrol(handins).missing] == ["S2_2"]


def test_the_time_of_a_reopening_is_not_that_of_the_work(tmp_path):
    worksheet, handins = from_moodle("Reopened", "Submitted for grading")
    assert list(doubts_of(policy_in(tmp_path, TENTH, roster=worksheet), *handins)) == ["S1_1"]


@pytest.mark.parametrize(
    ("extension", "marks", "message"),
    [
        ('[extensions]\nstudnet = "2 days"', "", "extensions.studnet' is not the id.*Did you mean 'student'"),
        ("[extensions]\nstudent = 2026-02-11", "", "extensions.student' ends on 2026-02-11"),
        ("", "id,deadline\nstudent,2026-02-11\n", "row 2, column 'deadline': it ends on 2026-02-11"),
    ],
)
def test_a_doubtful_extension_stops_the_run_when_work_is_late(tmp_path, extension, marks, message):
    with pytest.raises(CourseError, match=message):
        penalty(policy_in(tmp_path, TENTH + extension, marks=marks), "2026-11-01 10:00", "student")


def test_an_extension_for_nobody_is_reported(tmp_path):
    enrolment = policy_in(tmp_path, f'{DUE}[extensions]\nz = "1 day"').enrol([handin("a")])
    assert "'policy.extensions.z' is not the id" in enrolment.warnings[0]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("dedline = 2026-03-01", "'policy.dedline' is unknown. Did you mean 'deadline'"),
        ("deadline = 2026-03-01", "'policy.timezone' is missing"),
        ('deadline = "Friday"', "'policy.deadline' is wrong"),
        ("deadline = 23:59:00", "'policy.deadline' is wrong"),
        ('timezone = "Europe/Madird"', '"Europe/Madrid"'),
        ('timezone = "EST"', "a region and a city"),
        ("[late]\npercent = 10", "'policy.deadline' is missing"),
        (DUE + "[late]\npercent = 110", "100 or less"),
        (DUE + "[late]\npercent = 1\npoints = 1", "Keep one"),
        (DUE + '[late]\nper = "day"', "'policy.late.percent' is missing"),
        (DUE + "[extensions]\na = 2", "needs a unit"),
        (DUE + '[extensions]\na.student = "2 days"', "Put the id in quotes"),
        ('roster = "none.csv"', "'policy.roster' names"),
    ],
)
def test_mistakes_name_the_file_and_the_key(tmp_path, toml, message):
    with pytest.raises(CourseError, match=rf"assignment\.toml: .*{re.escape(message)}"):
        policy_in(tmp_path, toml)


def test_the_manuals_examples(tmp_path):
    page = manual("marks.md").partition("## The term")[0]
    [toml], [roster, marks] = (
        re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL) for kind in ("toml", "csv")
    )
    policy = policy_in(tmp_path, toml, roster=roster, marks=marks)
    assert [penalty(policy, "2026-11-01 19:30", f"student-{letter}") for letter in "ac"] == [1, 0]
    found = marks_of(policy, "student-a", "student-c")
    assert found["student-a"].checks == {"manual::report": Fraction(3, 2)}
    assert found["student-c"].total == 7


@pytest.mark.parametrize(
    ("typed", "late", "stops"),
    [
        ("carla", "ben", False),
        ("alopez", "lopezana", True),
        ("ana", "anamaria", True),
        ("20261", "ben", True),
        ('"x@example.org"', "ben", True),
    ],
)
def test_without_a_roster_an_extension_may_be_for_work_still_to_come(tmp_path, typed, late, stops):
    policy = policy_in(tmp_path, f'{TENTH}[extensions]\n{typed} = "9 days"')
    handins = [handin(late, submitted_at=datetime(2026, 11, 3))]
    if stops:
        with pytest.raises(CourseError, match="is not the id of any student"):
            policy.enrol(handins)
    else:
        assert policy.enrol(handins).handins[0].late


@pytest.mark.parametrize(
    "typed",
    [
        "2026-11-03 12:00:00 CET",
        "Tuesday, November 3, 2026 12:00:00 o'clock PM CET",
        "3 Nov 2026 12:00 (CET)",
        "2026-11-03 12.00",
        "2026-11-03 12:00 h",
        "2026-11-03-12-00-00",
        "3 November 2026, noon",
    ],
)
def test_a_time_as_a_report_or_a_platform_shows_it(typed):
    zone = ZoneInfo("Europe/Madrid")
    assert Clock(zone).arrival(parse_moment(typed, None, zone)) == datetime(2026, 11, 3, 12, tzinfo=zone)


@pytest.mark.parametrize("name", ["CEST", "EST"])
def test_another_zones_abbreviation_is_refused(name):
    with pytest.raises(ValueError, match="is not a date"):
        parse_moment(f"2026-11-03 12:00 {name}", None, ZoneInfo("Europe/Madrid"))
