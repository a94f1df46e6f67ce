"""JUnit XML: a suite for each hand-in. CI shows it widely, so hidden checks give only what students see."""

import re
from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from fairmark.exports.entries import Export, is_final
from fairmark.model.results import CheckResult, Header, SubmissionResult
from fairmark.model.text import in_english
from fairmark.reports.outcomes import is_partly_marked, outcome
from fairmark.reports.redaction import for_student
from fairmark.reports.visible import legible
from fairmark.reports.wording import VERDICTS, figure

_FORBIDDEN = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_TAGS = {"passed": None, "failed": "failure", "pending": "skipped", "neutral": "skipped"}
_TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(header: Header, results: Iterable[SubmissionResult]) -> Export:
    suites, totals = [], Counter(dict.fromkeys(_TOTALS, 0))
    for result in results:
        suite = _suite(for_student(result))
        totals.update({name: int(suite.attrib[name]) for name in _TOTALS})
        suites.append(tostring(suite, encoding="unicode"))
    root = Element("testsuites", {"name": _xml(header.assignment)} | {k: str(n) for k, n in totals.items()})
    opening = tostring(root, encoding="unicode").removesuffix(" />") + ">"
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', opening, *suites, "</testsuites>\n"]
    return Export("\n".join(lines).encode(), f"suites: {len(suites)}")


def _suite(result: SubmissionResult) -> Element:
    suite = Element("testsuite", name=_xml(result.id))
    final = [("score", figure(result.score))] if is_final(result) and result.score is not None else []
    members = [("member", member) for member in result.members]
    _properties(suite, [("state", result.state), *final, ("max_score", figure(result.max_score)), *members])
    # The checks' points would add up to the mark that is in doubt.
    for check in () if result.doubts else result.checks:
        _case(suite, result.id, check)
    if result.doubts or result.state in ("missing", "not_graded"):
        # Without a case of its own, a suite that never ran would look green.
        case = SubElement(suite, "testcase", classname=_xml(result.id), name="hand-in", time="0")
        message = _xml(in_english(result.notes)) or result.state.replace("_", " ")
        SubElement(case, "error" if result.state == "not_graded" else "skipped", message=message)
    for name, tag in _TOTALS.items():
        suite.set(name, str(len(list(suite.iter(tag)))))
    return suite


def _case(suite: Element, student: str, check: CheckResult) -> None:
    case = SubElement(suite, "testcase", classname=_xml(student), name=_xml(check.id), time="0")
    points = [("score", figure(check.score)), ("max_score", figure(check.max_score))]
    _properties(case, [("title", check.title), *points])
    kind = "failed" if is_partly_marked(check) else outcome(check)
    tag = "error" if check.status == "not_graded" else _TAGS.get(kind, "error")
    if tag:
        verdict = SubElement(case, tag, message=_xml(check.message or str(VERDICTS[check.status])))
        if tag != "skipped":
            verdict.set("type", check.status)
            verdict.text = _xml("\n".join(filter(None, _details(check))))


def _details(check: CheckResult) -> Iterable[str]:
    yield from (check.title, check.message)
    if evidence := check.evidence:
        yield from (f"{frame.file}:{frame.line}: {frame.source}" for frame in evidence.frames)
        for difference in evidence.differences:
            yield f"Expected:\n{difference.expected}\nActual:\n{difference.actual}"
        yield evidence.detail
    yield check.hint


def _properties(parent: Element, pairs: Iterable[tuple[str, str]]) -> None:
    properties = SubElement(parent, "properties")
    for name, value in pairs:
        SubElement(properties, "property", name=name, value=_xml(value))


def _xml(text: str) -> str:
    return _FORBIDDEN.sub("\ufffd", legible(text))
