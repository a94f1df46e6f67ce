import os
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from fairmark.errors import CourseError
from fairmark.files import write_tree
from intake.downloads import CODE, OTHER, Found, found_in, notes

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


def git(clone, *arguments, on=1):
    identity = ["-c", "user.name=student", "-c", "user.email=student@example.edu"]
    environment = {"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": day(on).isoformat()}
    subprocess.run(
        ["git", *identity, *arguments], cwd=clone, env=environment, check=True, capture_output=True
    )


def commit(clone, files, on):
    write_tree(clone, files)
    git(clone, "add", "-A")
    git(clone, "commit", "-m", "Work", on=on)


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
