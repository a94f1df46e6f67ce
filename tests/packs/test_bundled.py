import pytest

from fairmark.course.loading import load_assignment
from fairmark.course.location import assignment_names
from fairmark.course.sandboxing import backend_for
from fairmark.grading.judges import LocalJudges
from fairmark.grading.survey import Survey
from fairmark.judge.jobs import SurveyJob
from fairmark.packs.contents import ContentsChooser
from fairmark.packs.division import divide
from harness import ROOT


@pytest.mark.parametrize("name", assignment_names(ROOT))
def test_a_bundled_assignment_divides_into_whole_files(name):
    assignment = load_assignment(ROOT, name)
    with LocalJudges(assignment, backend_for(ROOT)[0], 1) as judges:
        # With no stage to run, the reference only lists the checks.
        listed = judges.examine(SurveyJob(assignment.reference, frozenset())).listed
        division = divide(assignment, Survey(listed, {}, frozenset()))
        files = ContentsChooser(assignment, division, assignment.modules).choose(judges).files
    for check in division.visible.checks:
        if check.request and check.request.kind == "pytest":
            assert f"graders/{name}/{check.id.partition('::')[0]}" in files
    hidden = [check.id.removeprefix("golden::").partition("::")[0] for check in division.hidden.checks]
    assert [path for path in files for stem in hidden if f"/{stem}" in path] == []
    assert [path for path, data in files.items() if b"mark.hidden" in data] == []
