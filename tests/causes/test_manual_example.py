"""The example on the manual's page gives the cause that the page prints."""

import json
import re

from harness import fairmark, records, write_files
from manual_pages import manual


def test_the_example(tmp_path):
    page = manual("causes.md")
    write_files(tmp_path, dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.S)))
    done = fairmark(*re.search(r"\$ fairmark (.*)", page)[1].split(), cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    [cause] = records(tmp_path / "out")["student-a"]["causes"]
    printed = json.loads(re.search(r"```json\n(.*?)```", page, re.S)[1])
    assert {field: cause[field] for field in printed} == printed
