import os
import shutil
import tempfile
from pathlib import Path

import pytest

_SKIPS_FORBIDDEN = "FAIRMARK_NO_SKIPS"

# These grade many whole classes. They run in CI, and when they are named.
if not os.environ.get("FAIRMARK_TEST_ALL"):
    collect_ignore = Path(__file__).with_name("long_files.txt").read_text().split()


def pytest_configure(config):
    # One cache for the whole run, so that the Java host is compiled once; never the user's own.
    if "FAIRMARK_CACHE" not in os.environ:
        folder = os.environ["FAIRMARK_CACHE"] = tempfile.mkdtemp(prefix="fairmark-test-cache-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    # Else, under GitHub Actions, the commands under test would write to the real job summary.
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"):
        os.environ.pop(name, None)


def _forbid_skip(report):
    if report.skipped and os.environ.get(_SKIPS_FORBIDDEN):
        report.outcome = "failed"
        report.longrepr = f"{_SKIPS_FORBIDDEN} is set, and this was skipped: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
