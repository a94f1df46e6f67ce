"""The commands that every sandbox gets from this language: fairmark's own Python, with its packages."""

import os
import shlex

from fairmark.sandbox.view import interpreter, library_folders


def scripts() -> dict[tuple[str, ...], str]:
    """Each shell script, by its names."""
    libraries = shlex.quote(os.pathsep.join(library_folders()))
    script = f'PYTHONPATH=${{PYTHONPATH:+$PYTHONPATH:}}{libraries} exec {shlex.quote(interpreter())} -B "$@"'
    # A `#!` line that was saved on Windows ends in a carriage return.
    return {("python", "python3", "python\r", "python3\r"): script}
