"""What the Java tests share."""

import re

import pytest

from fairmark.languages.java import jars, jdk
from fairmark.model.errors import MachineError
from manual_pages import manual


def _skip_unless(find):
    try:
        find()
    except MachineError as error:
        return pytest.mark.skip(reason=str(error))
    return pytest.mark.skipif(False, reason="")


needs_jdk = _skip_unless(jdk.find)
needs_junit = _skip_unless(lambda: [jdk.find(), *map(jars.of_framework, jars.FRAMEWORKS)])


def example(page, language):
    """The first block in that language on a page or in a section of the manual."""
    return re.search(rf"```{language}\n(.*?)```", manual(page), re.DOTALL)[1]


def edited(files, *changes):
    """A copy of `files` in which each (old, new) is replaced; the old text must occur exactly once."""
    files = dict(files)
    for old, new in changes:
        (path,) = [path for path, text in files.items() for _ in range(text.count(old))]
        files[path] = files[path].replace(old, new)
    return files


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def by_name(record):
    """Each check by the last part of its id."""
    return {check["id"].rpartition("::")[2].removeprefix("test_"): check for check in record["checks"]}


def failures(record):
    return {name: check["status"] for name, check in by_name(record).items() if check["status"] != "passed"}


def notes(record):
    return " ".join(note["template"].format(**note["values"]) for note in record["notes"])
