"""Runs a folder's tests as an instructor would without fairmark."""

import os
import re
import subprocess
import sys


def verdicts(folder):
    """Whether each test passed, its subtests included."""
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--assert=plain", "--tb=no", "-rA"],
        cwd=folder,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    lines = re.findall(r"^(PASSED|FAILED|ERROR|SUBFAILED)(?:\(.*?\))? (\S+)", done.stdout, re.MULTILINE)
    return {test: all(word == "PASSED" for word, other in lines if other == test) for _, test in lines}
