"""The cache gives what a run without it would."""

import pytest

from fairmark.grading import cache, packages
from harness import grade_folder, make_course, write_files

KIT = {"kit/__init__.py": "", "kit/deep/sums.py": "TWO = 3", "kit-1.0.dist-info/RECORD": "kit/__init__.py,,"}


@pytest.fixture
def site(tmp_path, monkeypatch):
    folder = write_files(tmp_path / "site-packages", KIT)
    monkeypatch.setattr(packages, "library_folders", lambda: [str(folder)])
    monkeypatch.setenv("FAIRMARK_CACHE", str(tmp_path / "cache"))
    cache.Cache().put("key", "found")
    return folder


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"kit/deep/sums.py": "TWO = 1 + 1"}, None),
        ({"kit-1.0.dist-info/RECORD": "kit/__init__.py,sha256=x,"}, None),
        ({"missing.py": ""}, None),
        ({"editable.pth": "/somewhere"}, None),
        ({"kit/__pycache__/__init__.pyc": "", "__pycache__/other.pyc": ""}, "found"),
    ],
)
def test_a_changed_package_changes_every_key(site, change, kept):
    write_files(site, change)
    store = cache.Cache()
    assert (store.get("key", str), store.notices()) == (kept, [])


def test_damage_that_still_parses_is_noticed_and_named_once(site, tmp_path):
    [entry] = (tmp_path / "cache/results").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"found", b"wrong"))
    store = cache.Cache()
    assert [store.get("key", str), store.get("key", str)] == [None, None]
    [notice] = store.notices()
    assert "damaged" in notice


def test_a_cache_that_cannot_be_written_is_named_once(site, monkeypatch):
    monkeypatch.setenv("FAIRMARK_CACHE", str(site / "kit/__init__.py"))
    store = cache.Cache()
    for key in "ab":
        store.put(key, "found")
    assert store.get("a", str) is None
    [notice] = store.notices()
    assert "cannot be written" in notice


def test_it_heeds_what_a_test_reads_for_one_student_only(tmp_path):
    extra = write_files(tmp_path / "editable", {"spellings.py": "ALSO = []"})
    test = """
        import os, work

        def test_word():
            if work.word() != "colour":
                from spellings import ALSO
                assert work.word() in ALSO and not os.environ.get("EXACT")
    """
    files = {"graders/w/assignment.toml": 'title = "W"', "graders/w/test_w.py": test}
    course = make_course(tmp_path, files | {"reference/w/work.py": "def word(): return 'colour'"})
    folder = write_files(tmp_path / "class", {"a/work.py": "def word(): return 'color'"})

    def score(**env):
        return grade_folder(course, "w", folder, tmp_path, env={"PYTHONPATH": str(extra), **env})["a"][
            "score"
        ]

    assert score() == 0
    write_files(extra, {"spellings.py": "ALSO = ['color']"})
    assert (score(), score(EXACT="1")) == (1, 0)
