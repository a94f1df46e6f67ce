import os
import random
import stat
import subprocess
import sys
import tarfile
import unicodedata
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import fairmark
from fairmark.intake import find_handins, limits, single_handin
from fairmark.model.errors import CourseError
from fairmark.model.files import read_tree, write_tree
from intake.downloads import CODE, OTHER, Found, found_in, notes, tarred, zipped

LAB = {"lab/main.py": CODE}


def loaded(tmp_path, name, data, **options):
    """One student's archive, beside a classmate whom it must not affect."""
    found = found_in(tmp_path, {name: data, "good/main.py": CODE}, **options)
    assert found.contents.pop("good").files == {"main.py": CODE}
    [contents] = found.contents.values()
    return contents


def flagged_encrypted(archive):
    data = bytearray(archive)
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.zip", zipped(LAB)),
        ("a.ZIP", zipped({"lab\\main.py": CODE})),
        ("a.tar", tarred({"./lab/main.py": CODE})),
        ("a.tgz", tarred(LAB, "gz")),
        ("a.tar.bz2", tarred(LAB, "bz2")),
        ("a.tar.xz", tarred(LAB, "xz")),
        ("a.tar (1).gz", tarred(LAB, "gz")),
        ("a.tgz", zipped(LAB)),
        ("a.zip", zipped({"b.tgz": tarred({"c.zip": zipped(LAB)}, "gz")})),
        ("a/work.zip", zipped(LAB)),
        ("a/work.jar", zipped(LAB)),
        ("a/work.gz", tarred(LAB, "gz")),
        ("a/lab\\main.py", CODE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_packing_gives_the_same_files(tmp_path, name, data):
    assert found_in(tmp_path, {name: data}).files == {"a": LAB}


def test_a_tar_whose_first_name_looks_like_a_zip(tmp_path):
    assert loaded(tmp_path, "a.tar", tarred({"PKG/main.py": CODE})).files == {"PKG/main.py": CODE}


def test_junk_is_dropped(tmp_path):
    junk = ["__MACOSX/lab/._Main.java", ".DS_Store", "lab/._Main.java", "lab/Main.class", "lab/.git/config"]
    junk += ["lab/env/pyvenv.cfg", "lab/env/bin/activate.py", "lab/env/Lib/os.py", "lab/__pycache__/a.pyc"]
    contents = loaded(tmp_path, "a.zip", zipped(dict.fromkeys([*junk, "lab/Main.java"], CODE)))
    assert list(contents.files) == ["lab/Main.java"]


def test_code_that_shares_its_folder_with_an_environment_is_kept(tmp_path):
    archive = zipped(dict.fromkeys(["pyvenv.cfg", "bin/x.py", "main.py", "model/lib/a.py"], CODE))
    assert list(loaded(tmp_path, "a.zip", archive).files) == ["bin/x.py", "main.py", "model/lib/a.py"]


def test_only_what_was_installed_is_dropped_from_a_shared_folder(tmp_path):
    installed = [
        "pyvenv.cfg",
        "Scripts/activate_this.py",
        "Scripts/pip.exe",
        "lib/python3.12/site-packages/a.py",
    ]
    contents = loaded(
        tmp_path, "a.zip", zipped(dict.fromkeys([*installed, "Scripts/calc.py", "lib/b.py"], CODE))
    )
    assert (list(contents.files), contents.passed_over) == (["Scripts/calc.py", "lib/b.py"], ())


@pytest.mark.parametrize(
    ("names", "passed_over"),
    [
        (["venv/pyvenv.cfg", "venv/Scripts/calc.py", "other.py"], ("venv/Scripts/",)),
        (["venv/pyvenv.cfg", "venv/lib/calc.py", "calc.py"], ()),
        ([".ipynb_checkpoints/calc-checkpoint.py", ".idea/a.xml"], (".ipynb_checkpoints/",)),
        (["notes.txt", "project/"], ("project/",)),
        (["calc.py", "bin/"], ()),
        (["calc.py", ".git/HEAD", "bin/"], ()),
        (["lab/calc.py", "lab/.gitmodules", "lab/project/"], ("lab/project/",)),
        (["Calc.class"], ("Calc.class",)),
    ],
)
def test_what_might_have_held_the_work_is_named(tmp_path, names, passed_over):
    archive = zipped(dict.fromkeys(names, b"\tpath = project\n"))
    assert loaded(tmp_path, "a.zip", archive, expected_files=["calc.py"]).passed_over == passed_over


def test_only_compiled_files_are_pointed_out(tmp_path):
    assert "Only compiled files" in notes(loaded(tmp_path, "a/Main.class", CODE))


@pytest.mark.parametrize(
    ("raw", "system"),
    [
        ("función.py".encode("cp850"), 0),
        ("función.py".encode("cp1252"), 3),
        ("función.py".encode(), 3),
        (unicodedata.normalize("NFD", "función.py").encode(), 3),
    ],
)
def test_legacy_and_decomposed_names(tmp_path, raw, system):
    entry = zipfile.ZipInfo("x" * len(raw))
    entry.create_system = system
    archive = zipped({entry: CODE}).replace(b"x" * len(raw), raw)
    assert list(loaded(tmp_path, "a.zip", archive).files) == ["función.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_a_legacy_name_on_disk(tmp_path):
    assert found_in(tmp_path, {os.fsdecode(b"\xd1u/a\xf1o.py"): CODE}).files == {"Ñu": {"año.py": CODE}}


BAD = {
    "empty": (b"", "is empty"),
    "no entries": (zipped({}), "is empty"),
    "text": (b"not an archive", "damaged"),
    "cut zip": (zipped(LAB)[:-30], "damaged"),
    "flipped byte": (zipped(LAB, zipfile.ZIP_STORED).replace(CODE, OTHER), "damaged"),
    "cut tgz": (tarred(LAB, "gz")[:-20], "damaged"),
    "tar cut between files": (tarred({"a.py": CODE, "b.py": CODE})[:1024], "damaged"),
    "encrypted": (flagged_encrypted(zipped(LAB)), "password"),
    "rar": (b"Rar!\x1a\x07\x00", "RAR"),
    "7z": (b"7z\xbc\xaf\x27\x1c", "7z"),
    "bzip2 in zip": (zipped(LAB, zipfile.ZIP_BZIP2), "bzip2"),
    "parent": (zipped({"../x.py": CODE}), "outside"),
    "inner parent": (tarred({"lab/../../x.py": CODE}), "outside"),
    "backslash parent": (zipped({"..\\x.py": CODE}), "outside"),
    "absolute": (tarred({"/lab/x.py": CODE}), "outside"),
    "drive": (zipped({"C:\\x.py": CODE}), "outside"),
    "deep": (zipped({"d/" * 2000 + "x.py": CODE}), "too long"),
    "long": (zipped({"x" * 300: CODE}), "too long"),
    "file and folder": (zipped({"a": CODE, "a/b.py": CODE}), "both a file and a folder"),
    "nested": (zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped(LAB)})})}), "inside 3 other"),
    "many archives": (zipped({f"{n}.zip": zipped(LAB) for n in range(200)}), "200 archives"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_archive_is_a_problem_for_its_student_alone(tmp_path, case):
    data, cause = BAD[case]
    contents = loaded(tmp_path, "a.zip", data)
    assert cause in str(contents.problem)
    assert not contents.files


@pytest.mark.parametrize(
    ("limit", "value", "data"),
    [
        ("KEPT_MB", 1, zipped({"big": bytes(2 * limits.MB)})),
        ("KEPT_FILES", 2, zipped(dict.fromkeys("abc", CODE))),
        ("ARCHIVE_MB", 1, tarred({".git/big": bytes(2 * limits.MB)}, "gz")),
        ("ARCHIVE_ENTRIES", 2, tarred({f".git/{name}": CODE for name in "abc"})),
        ("ARCHIVE_ENTRIES", 2, zipped({f".git/{number}": CODE for number in range(30)})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(tmp_path, monkeypatch, limit, value, data):
    monkeypatch.setattr(limits, limit, value)
    unit = "MB" if limit.endswith("MB") else "files"
    assert f"{value} {unit}" in str(loaded(tmp_path, "a.zip", data).problem)


def test_damage_never_raises_nor_gives_wrong_bytes(tmp_path):
    chance = random.Random(1)
    for whole in (zipped({"a.py": CODE, "b.py": CODE}), tarred({"a.py": CODE, "b.py": CODE}, "gz")):
        for _ in range(150):
            data = bytearray(whole)
            data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
            (tmp_path / "a.zip").write_bytes(data)
            contents = single_handin(tmp_path / "a.zip").load()
            assert contents.problem or list(contents.files.values()) == [CODE, CODE]


def test_an_unreadable_archive_beside_the_code_is_passed_over(tmp_path):
    contents = loaded(tmp_path, "a.zip", zipped({"main.py": CODE, "slides.rar": b"Rar!"}))
    assert (contents.files, contents.problem) == ({"main.py": CODE}, None)
    assert "slides.rar" in notes(contents)
    assert contents.passed_over == ("slides.rar",)


def test_a_backup_does_not_replace_the_loose_file(tmp_path):
    contents = loaded(tmp_path, "a.zip", zipped({"main.py": CODE, "old.zip": zipped({"main.py": OTHER})}))
    assert contents.files == {"main.py": CODE, "old/main.py": OTHER}


WORDS, OLD = zipped({"data/words.txt": b"a"}), zipped({"main.py": OTHER})


@pytest.mark.parametrize(
    ("handed_in", "paths"),
    [
        ({"main.py": CODE, "data.zip": WORDS}, "data.zip main.py"),
        (
            {"code.zip": zipped({"main.py": b"ZipFile('data.zip').read('words.txt')"}), "data.zip": WORDS},
            "data.zip main.py",
        ),
        ({"main.py": b"open('data/words.txt')", "data.zip": WORDS}, "data.zip data/words.txt main.py"),
        ({"main.py": b"open('model.7z')", "model.7z": b"7z\xbc\xaf"}, "main.py model.7z"),
        ({"all.zip": zipped({"report.pdf": b""})}, "report.pdf"),
        ({"1.zip": zipped(LAB), "2.zip": zipped({"lab/main.py": OTHER})}, "1/lab/main.py 2/lab/main.py"),
        ({"lab/main.py": CODE, "lab.zip": zipped({"lab/main.py": OTHER})}, "lab-zip/main.py lab/main.py"),
        ({"src/main.py": CODE, "src/backup.zip": OLD}, "src/backup/main.py src/main.py"),
        ({"main.py": CODE, "model.zip": zipped({"model/board.py": CODE})}, "main.py model/board.py"),
        ({"main.py": b"import tools", "rest.zip": zipped({"tools.py": CODE})}, "main.py tools.py"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_archives_beside_other_things(tmp_path, handed_in, paths):
    contents = loaded(tmp_path, "a.zip", zipped(handed_in))
    assert (" ".join(contents.files), contents.passed_over) == (paths, ())


def test_the_references_data_archive_stays_packed(tmp_path):
    files = {"lab/data/words.zip": zipped({"words.txt": b"a"})}
    assert loaded(tmp_path, "a.zip", zipped(files), expected_files=["data/words.zip"]).files == files


def test_a_library_beside_the_code_stays_packed(tmp_path):
    files = {"Main.java": CODE, "lib.jar": zipped({"Lib.java": CODE})}
    assert loaded(tmp_path, "a.zip", zipped(files)).files == files


def test_links_are_never_followed(tmp_path):
    write_tree(tmp_path, {"secret/main.py": b"CANARY"})
    secret = tmp_path / "secret"
    in_zip = zipfile.ZipInfo("main.py")
    in_zip.external_attr = (stat.S_IFLNK | 0o777) << 16
    in_tar = tarfile.TarInfo()
    in_tar.type, in_tar.linkname = tarfile.SYMTYPE, str(secret / "main.py")
    archives = {"zip.zip": zipped({in_zip: in_tar.linkname}), "tar.tar": tarred({"main.py": in_tar})}
    write_tree(tmp_path / "class", archives)
    (tmp_path / "class/inside").mkdir()
    (tmp_path / "class/inside/main.py").symlink_to(secret / "main.py")
    (tmp_path / "class/inside/folder").symlink_to(secret)
    (tmp_path / "class/whole").symlink_to(secret)
    found = Found(tmp_path / "class")
    assert found.files == {"inside": {}, "tar": {}, "whole": {}, "zip": {}}
    assert "whole is a link" in str(found.contents.pop("whole").problem)
    assert all("not followed" in notes(c) and "main.py" in c.passed_over for c in found.contents.values())


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "main.py")
    assert "not an ordinary file" in notes(single_handin(tmp_path).load())


def test_single_handins(tmp_path):
    write_tree(tmp_path, {"a/main.py": CODE, "b.tar.gz": tarred({"main.py": CODE}, "gz"), "main.py": CODE})
    handins = [single_handin(tmp_path / name) for name in ("a", "b.tar.gz", "main.py")]
    assert [handin.id for handin in handins] == ["a", "b", "main"]
    assert all(handin.load().files == {"main.py": CODE} for handin in handins)
    with pytest.raises(CourseError, match="does not exist"):
        single_handin(tmp_path / "nothing")


@pytest.mark.parametrize("pack", [zipped, lambda files: tarred(files, "gz")])
def test_threads_share_one_download_and_leave_it_unchanged(tmp_path, pack):
    files = {f"s{number:02}/main.py": str(number).encode() * 5000 for number in range(40)}
    write_tree(tmp_path, {"all.zip": pack(files)})
    before = read_tree(tmp_path)
    with find_handins(tmp_path / "all.zip") as download, ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda handin: handin.load().files["main.py"], download.handins))
    assert texts == list(files.values())
    assert read_tree(tmp_path) == before


def test_a_self_check_imports_nothing_heavy(tmp_path):
    script = (
        "import sys, pathlib, fairmark.intake, fairmark.policy;"
        "fairmark.intake.single_handin(pathlib.Path(sys.argv[1])).load();"
        "print({'yaml', 'openpyxl', 'charset_normalizer'} & set(sys.modules))"
    )
    source = Path(fairmark.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], cwd=source).strip() == b"set()"
