"""Renders the HTML pages. Each is one file that loads nothing and runs no script but its own."""

import base64
import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from fairmark.cache_folder import cache_folder
from fairmark.model.results import Evidence, Header, SubmissionResult
from fairmark.reports import markup, notices, outcomes
from fairmark.reports.findings import all_findings
from fairmark.reports.redaction import for_student
from fairmark.reports.visible import legible
from fairmark.reports.wording import wording

TEMPLATES = Path(__file__).with_name("templates")


def student_page(header: Header, result: SubmissionResult, stamp: str = "fairmark") -> bytes:
    """The page that is safe to hand to the student."""
    return _submission_page("student.html", header, for_student(result), header.locale, stamp=stamp)


def details_page(header: Header, result: SubmissionResult, name: str, stamp: str) -> bytes:
    """The instructor's view of one submission, with hidden checks in full and the source."""
    return _submission_page("details.html", header, result, "en", page=name, stamp=stamp)


def render(template: str, locale: str = "en", /, **context: object) -> Iterator[str]:
    return _environment(locale).get_template(template).generate(context)


def _submission_page(
    template: str, header: Header, result: SubmissionResult, locale: str, **context: str
) -> bytes:
    result = outcomes.in_group_order(header, result)
    graded = result.score is not None
    found = all_findings(result)
    explained = {check.id for finding in found for check in finding.checks}
    explained.update(check.id for check in result.checks if check.status == "pending")
    pieces = render(
        template,
        locale,
        header=header,
        result=result,
        notices=notices.notices(header, result, wording(locale)),
        tally=notices.tally(result) if graded else None,
        stage=notices.stage_reached(header, result),
        score_label=notices.score_label(header),
        findings=[one for one in found if not (one.is_optional or one.lead.by_a_person)],
        marked=[one for one in found if one.lead.by_a_person],
        optional_findings=[one for one in found if one.is_optional and not one.lead.by_a_person],
        explained=explained,
        groups={group.name: group.title or group.name for group in header.groups},
        parts=outcomes.parts(header, result) if graded else [],
        **context,
    )
    return "".join(pieces).encode("utf-8", "replace")


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Saves a tenth of a second at each start, and nothing else, so it may fail."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError, EOFError, ValueError):
            super().load_bytecode(bucket)


def _compiled_templates() -> jinja2.BytecodeCache:
    folder = cache_folder() / f"templates-jinja-{jinja2.__version__}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return _CompiledTemplates(str(folder))


@cache
def _environment(locale: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        bytecode_cache=_compiled_templates(),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    words = wording(locale)
    environment.globals.update(
        words=words, t=words.phrase, markup=markup, outcome=outcomes.outcome, asset=_asset, digest=_digest
    )
    environment.globals["explain"] = partial(_explain, locale)
    environment.filters["url"] = _url
    return environment


def _explain(locale: str, evidence: Evidence, sources: Mapping[str, str], linked: bool) -> Markup:
    if evidence.frames:
        return _drawn(locale, evidence, sources, linked)
    return _drawn_once(locale, evidence)


# Without a traceback, a failure looks the same to the student, the instructor and whoever fails alike.
@lru_cache(maxsize=128)
def _drawn_once(locale: str, evidence: Evidence) -> Markup:
    return _drawn(locale, evidence, {}, linked=False)


def _drawn(locale: str, evidence: Evidence, sources: Mapping[str, str], linked: bool) -> Markup:
    macros = vars(_environment(locale).get_template("evidence.html").module)
    return Markup(macros["explain"](evidence, sources, linked))


def _finalize(value: object) -> object:
    # Escaping stops markup, but not a bad byte or a character that turns the line around.
    return legible(value) if type(value) is str else value


def _url(path: str) -> str:
    return quote(path, errors="replace")


@cache
def _asset(*names: str) -> Markup:
    lines = (line.strip() for name in names for line in (TEMPLATES / name).read_text("utf-8").splitlines())
    return Markup("\n".join(line for line in lines if line and not line.startswith(("/*", "//"))))


@cache
def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
