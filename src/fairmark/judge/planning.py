"""Combines the checks that the reference gave with assignment.toml, into the plan for every submission."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from fairmark.course.settings import matches
from fairmark.kinds.registry import kind_named
from fairmark.model.assignment import Assignment, Rubric, Settings
from fairmark.model.checks import CheckRequest, ListedCheck, PlannedCheck
from fairmark.model.errors import CourseError
from fairmark.model.spelling import suggestion

MANUAL = "manual"


def settle(found: ListedCheck, assignment: Assignment) -> tuple[Settings, bool]:
    """A check's settings once assignment.toml is applied, and whether its points are shared among cases."""
    settings, shared = found.settings, found.shares_points
    if found.kind != MANUAL:
        settings = settings.under(kind_named(found.kind).settings(assignment, found.key))
    for group in assignment.groups:
        if any(_names(pattern, found) for pattern in group.checks):
            settings = settings.under(Settings(group=group.name))
    for pattern, override in assignment.overrides.items():
        if _names(pattern, found):
            settings = settings.under(override)
            if override.points is not None:
                shared = found.parameters is not None and matches(pattern, found.test)
    return settings, shared


def request_for(found: ListedCheck, settings: Settings, assignment: Assignment) -> CheckRequest:
    return CheckRequest(
        key=found.key,
        kind=found.kind,
        limits=assignment.limits.changed(settings.limits),
        hidden=bool(settings.hidden),
        allowances=found.allowances,
        effort=found.effort,
        option=settings.group if settings.group in assignment.options else None,
    )


def in_profile(settings: Settings, rubric: Rubric) -> bool:
    return settings.profile in (None, rubric.profile)


def make_checks(
    listed: Sequence[ListedCheck], skipped: frozenset[str], assignment: Assignment
) -> tuple[PlannedCheck, ...]:
    manual = [
        ListedCheck(f"{MANUAL}::{name}", MANUAL, f"{MANUAL}::{name}", Settings(title=name).under(settings))
        for name, settings in assignment.manual.items()
    ]
    everything = [(found, *settle(found, assignment)) for found in (*listed, *manual)]
    _validate(everything, assignment)
    kept = [entry for entry in everything if in_profile(entry[1], assignment) and entry[0].key not in skipped]
    if not kept:
        raise CourseError(
            f"{assignment.graders}: the assignment has no checks. Add a test_*.py file there, "
            f"or a golden case in fixtures/{assignment.name}."
        )
    sharers = Counter(found.test for found, _, shared in kept if shared)
    last_cases = {found.test: found.key for found, _, _ in everything}
    checks = []
    for found, settings, shared in kept:
        points = Fraction(1) if settings.points is None else settings.points
        request = replace(
            request_for(found, settings, assignment), last_case=last_cases[found.test] == found.key
        )
        check = PlannedCheck(
            id=_id(found, bool(settings.hidden)),
            key=found.key,
            title=_title(found, settings),
            points=points / sharers[found.test] if shared else points,
            request=None if found.kind == MANUAL else request,
            hidden=bool(settings.hidden),
            hint=settings.hint or "",
            group=settings.group or "",
            stage=settings.stage,
            until=settings.until,
            replacements=_replacements(found, settings, kept, assignment),
            void=settings.void,
            credit=settings.credit,
        )
        checks.append(check)
    return _weighted(checks, assignment)


def _names(pattern: str, found: ListedCheck) -> bool:
    return any(matches(pattern, _id(found, hidden)) for hidden in (False, True))


def _id(found: ListedCheck, hidden: bool) -> str:
    if found.parameters is None:
        return found.test
    return f"{found.test}[{found.ordinal if hidden else found.parameters}]"


def _title(found: ListedCheck, settings: Settings) -> str:
    return (
        f"{settings.title}{_id(found, bool(settings.hidden)).removeprefix(found.test).replace('[', ' [', 1)}"
    )


def _replacements(
    found: ListedCheck,
    settings: Settings,
    kept: list[tuple[ListedCheck, Settings, bool]],
    assignment: Assignment,
) -> tuple[str, ...]:
    if settings.until is None:
        return ()
    names = [stage.name for stage in assignment.stages]
    later = [
        (other, s) for other, s, _ in kept if s.stage and names.index(s.stage) >= names.index(settings.until)
    ]
    if settings.replaced_by:
        keys = [other.key for other, _ in later if any(_names(p, other) for p in settings.replaced_by)]
    else:
        keys = [other.key for other, others in later if others.stage == settings.until]
    if not keys:
        raise CourseError(
            f"{assignment.file}: nothing replaces {found.test} from stage '{settings.until}' on. "
            "Give its 'replaced_by' the ids of checks of that stage or a later one."
        )
    return tuple(keys)


def _weighted(checks: list[PlannedCheck], assignment: Assignment) -> tuple[PlannedCheck, ...]:
    """A voided check is worth nothing; in a group with a weight, the others share its points."""
    checks = [check if check.void is None else replace(check, points=Fraction(0)) for check in checks]
    for group in assignment.groups:
        total = sum(check.points for check in checks if check.group == group.name)
        if group.weight is not None and total:
            scale = group.weight / total
            checks = [replace(c, points=c.points * scale) if c.group == group.name else c for c in checks]
    return tuple(checks)


def _validate(everything: list[tuple[ListedCheck, Settings, bool]], assignment: Assignment) -> None:
    tests = {found.test for found, _, _ in everything}
    patterns = [(f'checks."{pattern}"', pattern) for pattern in assignment.overrides]
    patterns += [(f"groups.{g.name}.checks", pattern) for g in assignment.groups for pattern in g.checks]
    for key, pattern in patterns:
        if not any(_names(pattern, found) for found, _, _ in everything):
            raise CourseError(
                f"{assignment.file}: key '{key}': no check matches '{pattern}'. {suggestion(pattern, tests)}"
            )
    stages = [stage.name for stage in assignment.stages]
    known = {
        "group": ([group.name for group in assignment.groups], "[groups.NAME] table"),
        "profile": (list(assignment.profiles), "entry in 'profiles'"),
        "stage": (stages, "[[stages]] table"),
        "until": (stages, "[[stages]] table"),
    }
    for found, settings, _ in everything:
        for key, (names, place) in known.items():
            if (name := getattr(settings, key)) is not None and name not in names:
                problem = f"{found.test} has {key} '{name}', for which there is no {place}."
                raise CourseError(f"{assignment.file}: {problem} {suggestion(name, names)}")
        if settings.void is not None and settings.credit is not None:
            raise CourseError(
                f"{assignment.file}: {found.test} has both 'void', which takes its points away, "
                "and 'credit', which gives them to everyone. Keep one."
            )
        if settings.until and stages.index(settings.until) <= stages.index(settings.stage or stages[0]):
            raise CourseError(
                f"{assignment.file}: {found.test} needs an 'until' that comes after its 'stage'."
            )
    for group in assignment.groups:
        if not any(settings.group == group.name for _, settings, _ in everything):
            raise CourseError(
                f"{assignment.file}: key 'groups.{group.name}' has no checks. "
                f'List them with checks = ["test_*.py"], or use @pytest.mark.group("{group.name}").'
            )
