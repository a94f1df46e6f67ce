import os
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from fairmark.intake import limits
from fairmark.model.errors import CourseError
from fairmark.model.files import write_tree
from intake.downloads import CODE, OTHER, Found, found_in, notes

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


def git(clone, *arguments, on=1, by="student"):
    identity = ["-c", f"user.name={by}", "-c", "user.email=student@example.edu"]
    environment = {"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": day(on).isoformat()}
    subprocess.run(
        ["git", *identity, *arguments], cwd=clone, env=environment, check=True, capture_output=True
    )


def commit(clone, files, on, by="student"):
    write_tree(clone, files)
    git(clone, "add", "-A")
    git(clone, "commit", "-m", "Work", on=on, by=by)


@pytest.fixture
def clone(tmp_path):
    path = tmp_path / "lab-1-submissions" / "lab-1-student-a"
    path.mkdir(parents=True)
    git(path, "init", "--template=", "-b", "main")
    (path / "link.py").symlink_to("src/main.py")
    commit(path, {"src/main.py": CODE}, on=2)
    commit(path, {"src/main.py": OTHER}, on=6)
    return path


def by_day(clone, number):
    return Found(clone.parent, git_deadline=lambda student: day(number))


def test_working_trees_are_dated_by_their_last_commit(clone):
    found = Found(clone.parent)
    assert (found.layout, found.files) == ("git clones", {"student-a": {"src/main.py": OTHER}})
    assert found.handins["student-a"].submitted_at == day(6)


@pytest.mark.parametrize("packed", [False, True])
def test_last_commit_before_each_deadline(clone, packed):
    if packed:
        git(clone, "gc")
    shutil.copytree(clone, clone.with_name("lab-1-student-b"), symlinks=True)
    found = Found(clone.parent, git_deadline={"student-a": day(5), "student-b": day(6)}.get)
    assert found.files == {"student-a": {"src/main.py": CODE}, "student-b": {"src/main.py": OTHER}}
    assert "after the deadline: 1. link.py is a link" in notes(found.contents["student-a"])


def test_work_merged_after_the_deadline_is_late(clone):
    git(clone, "checkout", "-b", "side", "HEAD~")
    commit(clone, {"extra.py": CODE}, on=4)
    git(clone, "checkout", "main")
    git(clone, "merge", "side", "-m", "Merge", on=7)
    assert by_day(clone, 5).files["student-a"] == {"src/main.py": CODE}


def test_no_commit_in_time_is_not_a_zero(clone):
    assert "No commit" in str(by_day(clone, 1).contents["student-a"].problem)


def test_git_never_reads_the_clones_own_settings(clone):
    """git stops at a config that does not parse, so reading the history proves that it was not loaded."""
    (clone / ".git/config").write_text("[not closed")
    with pytest.raises(subprocess.CalledProcessError):
        git(clone, "log")
    assert by_day(clone, 5).files["student-a"] == {"src/main.py": CODE}


@pytest.mark.parametrize("trick", ["gitdir", "link", "alternates", "no objects"])
def test_a_history_that_lies_elsewhere_is_refused(clone, tmp_path, trick):
    elsewhere = shutil.move(clone / ".git", tmp_path / "elsewhere")
    if trick == "gitdir":
        (clone / ".git").write_text(f"gitdir: {elsewhere}\n")
    elif trick == "link":
        (clone / ".git").symlink_to(elsewhere)
    else:
        shutil.copytree(elsewhere, clone / ".git", ignore=shutil.ignore_patterns("??"))
    if trick == "alternates":
        write_tree(clone, {".git/objects/info/alternates": f"{elsewhere}/objects\n".encode()})
    assert "cannot be read" in str(by_day(clone, 5).contents["student-a"].problem)


def test_a_deadline_needs_clones(tmp_path):
    with pytest.raises(CourseError, match="no git clones"):
        found_in(tmp_path, {"a/main.py": CODE}, git_deadline=lambda student: day(1))


@pytest.mark.parametrize(
    ("path", "is_work"),
    [
        (".github/badges/points.svg", False),
        (".github/scripts/badge.py", False),
        ("FEEDBACK.md", False),
        ("README.md", False),
        ("graders/lab/test_main.py", False),
        ("src/año 2.py", True),
        ("data/words.txt", True),
        ("answers.txt", True),
    ],
)
def test_only_a_change_to_the_work_moves_its_time(clone, path, is_work):
    commit(clone, {"src/main.py": b"open('data/words.txt')  # See README.md"}, on=7)
    commit(clone, {path: CODE}, on=9)
    found = Found(clone.parent, expected_files=["main.py", "answers.txt", "README.md"])
    assert found.handins["student-a"].submitted_at == day(9 if is_work else 7)


def test_a_merge_is_dated_by_what_it_brings(clone):
    for on, path in ((8, "extra.py"), (9, "NOTES.md")):
        git(clone, "checkout", "-B", "side", "main~")
        commit(clone, {path: CODE}, on=4)
        git(clone, "checkout", "main")
        git(clone, "merge", "side", "-m", "Merge", on=on)
    assert Found(clone.parent).handins["student-a"].submitted_at == day(8)


@pytest.mark.parametrize("author", ["pre-commit-ci[bot]", "assistant"])
def test_code_that_another_changed_is_offered_with_the_students_own(clone, author):
    commit(clone, {"src/main.py": b"tidied"}, on=9, by=author)
    found = Found(clone.parent)
    assert [(v.submitted_at, v.superseded) for v in found.handins["student-a"].versions] == [
        (day(9), False),
        (day(6), True),
    ]
    assert [files["src/main.py"] for files in found.versions["student-a"].values()] == [b"tidied", OTHER]


def test_a_nested_repository_is_named(clone):
    git(clone, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},project")
    git(clone, "commit", "-m", "Work", on=7)
    (clone / "project").mkdir()
    assert "project/" in Found(clone.parent).contents["student-a"].passed_over
    assert "project" in by_day(clone, 8).contents["student-a"].passed_over


def test_a_folder_without_history_is_not_graded_as_of_the_deadline(clone):
    write_tree(clone.parent, {"lab-1-student-b/main.py": CODE})
    shutil.copytree(clone, clone.with_name("lab-1-student-c"), symlinks=True)
    assert "not a git clone" in str(by_day(clone, 5).contents["student-b"].problem)


def test_a_history_past_the_limit(clone, monkeypatch):
    commit(clone, {f"{'d' * 200}/{'e' * 200}/{'f' * 200}/{n:0200}": b"" for n in range(1400)}, on=7)
    monkeypatch.setattr(limits, "HISTORY_MB", 1)
    assert "more than 1 MB" in str(by_day(clone, 5).contents["student-a"].problem)


def test_a_partners_late_change_is_the_teams_own(clone):
    for on, author in ((7, "partner"), (8, "student"), (9, "partner")):
        commit(clone, {"src/main.py": b"%d" % on}, on=on, by=author)
    handin = Found(clone.parent).handins["student-a"]
    assert (handin.submitted_at, handin.versions) == (day(9), ())


def test_a_shallow_clone_that_ends_in_a_bots_commit_has_no_time(clone, tmp_path):
    commit(clone, {"badge.svg": b""}, on=9, by="github-actions[bot]")
    git(tmp_path, "clone", "--depth", "1", clone.as_uri(), "shallow/a")
    assert Found(tmp_path / "shallow").handins["a"].submitted_at is None
