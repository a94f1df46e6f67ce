"""Lets tests that were written for Gradescope's JUnit template compile without its jar."""

import re
from collections.abc import Sequence
from pathlib import Path

from fairmark.languages.java import jars
from fairmark.languages.java.sources import Source

_PACKAGE = "com.gradescope.jh61b"
_ANNOTATION = f"""package {_PACKAGE}.grader;
@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
public @interface GradedTest {{
    String name() default "";
    String number() default "";
    double max_score() default 1;
    String visibility() default "visible";
}}
"""
_LISTENER = re.compile(r"\bGradedTestListener\w*")


def completed(tests: Sequence[Source], given: Sequence[Path]) -> tuple[Source, ...]:
    """With the annotation if it is missing, and without the launcher that reports to Gradescope."""
    annotation = Source.read(f"{_PACKAGE.replace('.', '/')}/grader/GradedTest.java", _ANNOTATION.encode())
    if (
        not any(f"{annotation.package}." in test.code for test in tests)
        or any(jars.holds(jar, annotation.path.replace(".java", ".class")) for jar in given)
        or any(test.name == annotation.name for test in tests)
    ):
        return tuple(tests)
    return (*(test for test in tests if not _LISTENER.search(test.code)), annotation)
