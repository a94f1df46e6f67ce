"""Imports, once in the judge, the libraries that the tests would import again for each submission."""

import contextlib
import importlib
import re
import sys
from collections.abc import Collection

from fairmark.languages.python.requirements import import_names
from fairmark.model.assignment import Execution

_IMPORT = re.compile(rb"^(?:import|from)[ \t]+([\w.]+)", re.MULTILINE)
# Such tests may have something to say to a library before it loads.
_SETS_UP = re.compile(rb"\benviron\b|\bputenv\b|\bsys\.(?:path|modules)\b|\bmatplotlib\.use\b")


def import_ahead(tests: bytes, execution: Execution, own_names: Collection[str]) -> None:
    """`own_names` are the modules of the submission and of the grader, which hide a library's."""
    if _SETS_UP.search(tests):
        return
    libraries = (sys.stdlib_module_names | import_names(execution.requires)).difference(own_names)
    for name in dict.fromkeys(map(bytes.decode, _IMPORT.findall(tests))):
        if name.partition(".")[0] in libraries:
            # The test's own import will say what is wrong.
            with contextlib.suppress(Exception):
                importlib.import_module(name)
