"""Whether a JDK and JUnit's jars are installed."""

from collections.abc import Iterator, Sequence

from fairmark.languages.capabilities.diagnosis import Diagnosis, Finding, finding
from fairmark.languages.java import jars, jdk
from fairmark.model.assignment import Assignment
from fairmark.model.errors import FairmarkError


class _JavaTools(Diagnosis):
    def findings(self, assignments: Sequence[Assignment]) -> Iterator[Finding]:
        yield finding("JDK", lambda: f"JDK {jdk.find().version}")
        for framework in jars.FRAMEWORKS:
            try:
                yield True, f"{framework.name}: {jars.of_framework(framework)[0]}"
            except FairmarkError as error:
                yield False, f"{error} (only for assignments that have such tests)"


CAPABILITY = _JavaTools()
