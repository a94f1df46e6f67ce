"""Chooses the files of a student pack. A file stays out unless a visible check is shown to need it."""

from collections.abc import Collection
from dataclasses import dataclass

from fairmark.course.model import Assignment, Case
from fairmark.course.settings import matches
from fairmark.errors import CourseError
from fairmark.files import Files, read_tree
from fairmark.grading.judges import Judges
from fairmark.packs import settings
from fairmark.packs.division import Division
from fairmark.packs.helpers import Helpers
from fairmark.packs.trial import run_trial

FOLDERS = ("graders", "fixtures", "expected_output")
_CASE_ENDINGS = (".in", ".out", ".err", ".exit", ".files")
# Shorter files, such as an empty __init__.py, are alike by chance.
_TELLING_BYTES = 20


@dataclass(frozen=True)
class Contents:
    """Paths are in the course."""

    files: dict[str, bytes]
    cases: list[Case]
    left_out: list[str]
    # Packed files that hidden tests use too.
    shared: list[str]


def own_files(assignment: Assignment, folders: Collection[str] = FOLDERS) -> dict[str, bytes]:
    """Without assignment.toml and the policy's sheets, which no pack holds."""
    sheets = [assignment.graders / value for value in assignment.policy.values() if isinstance(value, str)]
    private = {path.resolve() for path in (assignment.file, *sheets)}
    return {
        f"{folder}/{assignment.name}/{path}": data
        for folder in folders
        for path, data in read_tree(assignment.course / folder / assignment.name).items()
        if (assignment.course / folder / assignment.name / path).resolve() not in private
    }


def choose(assignment: Assignment, division: Division, modules: Collection[str], judges: Judges) -> Contents:
    everything, home = own_files(assignment), f"graders/{assignment.name}/"
    keys = {check.key for check in division.visible.checks}
    cases = [case for case in assignment.cases if case.id in keys]
    of_cases = {case.id: _files_of(case, assignment, everything) for case in assignment.cases}
    secret = {home + file for file in division.hidden_files}
    secret = secret.union(*(files for key, files in of_cases.items() if key not in keys))
    cleared = _cleared(assignment, everything) - secret

    graders = {path.removeprefix(home): data for path, data in everything.items() if path.startswith(home)}
    helpers = Helpers(graders, assignment, modules)
    listed = {path.removeprefix(home) for path in cleared if path.startswith(home)}
    code = helpers.needed_by(division.visible_files | listed, (c.driver for c in cases if c.driver))
    hidden_code = helpers.needed_by(division.hidden_files)
    chosen = {home + path for path in code}.union(cleared, *(of_cases[case.id] for case in cases))
    chosen |= {home + "pytest.ini"} & everything.keys()

    data = {path for path in everything if not path.endswith(".py")} - chosen
    data -= set().union(*of_cases.values(), {home + "handout.md"})
    # With nothing else to find, the proof of the pack shows whatever a visible test should not have read.
    read = run_trial(assignment, division.visible, judges).opened & data if data else set()
    both = (
        run_trial(assignment, division.hidden, judges).opened & read
        if read and division.hidden.checks
        else set()
    )
    chosen |= read

    problems = dict.fromkeys(
        chosen & secret,
        "visible tests need it, and it holds hidden ones. Move what they share to a helper file.",
    )
    for path, names in helpers.only_for_hidden(code, division.visible_files, hidden_code).items():
        if home + path not in cleared:
            problems[home + path] = (
                f"only hidden tests use {', '.join(names)}, but visible tests need this file. "
                f"Move that to a file that only hidden tests import. {_or_include(home + path)}"
            )
    for path in both:
        if everything[path] not in assignment.provided.values():
            problems[path] = f"hidden and visible tests both read it. Split it in two. {_or_include(path)}"
    for path in _copies_of_the_reference(assignment, {p: everything[p] for p in chosen - cleared}):
        problems[path] = (
            f"visible tests need it, but it is part of the reference. Hide them. {_or_include(path)}"
        )
    if problems:
        raise CourseError("\n".join(f"{assignment.course / p}: {why}" for p, why in sorted(problems.items())))

    files = {path: everything[path] for path in chosen}
    files |= {f"{home}provided/{path}": given for path, given in assignment.provided.items()}
    left_out = everything.keys() - files.keys() - secret - set().union(*of_cases.values())
    return Contents(files, cases, sorted(left_out), sorted(home + path for path in code & hidden_code))


def _files_of(case: Case, assignment: Assignment, everything: Files) -> set[str]:
    stems = [
        f"{folder}/{assignment.name}/{case.name}{end}" for folder in FOLDERS[1:] for end in _CASE_ENDINGS
    ]
    folders = tuple(f"{stem}/" for stem in stems)
    return {path for path in everything if path in stems or path.startswith(folders)}


def _inner(path: str) -> str:
    return path.split("/", 2)[2]


def _cleared(assignment: Assignment, everything: Files) -> set[str]:
    found = set()
    for pattern in settings.included(assignment):
        fitting = {p for p in everything if matches(pattern, _inner(p)) or matches(f"{pattern}/*", _inner(p))}
        if not fitting:
            raise CourseError(
                f"{assignment.file}: key 'pack.include' lists '{pattern}', which matches no file to pack. "
                f"Give a path inside graders/{assignment.name} or fixtures/{assignment.name}."
            )
        found |= fitting
    return found


def _or_include(path: str) -> str:
    return f'Or, if students may see all of it, add to assignment.toml: [pack] include = ["{_inner(path)}"]'


def _copies_of_the_reference(assignment: Assignment, files: Files) -> list[str]:
    trees = [assignment.reference, *(stage.overlay for stage in assignment.stages)]
    sources = {
        b"".join(data.split())
        for tree in trees
        for path, data in tree.items()
        if path.endswith((".py", ".java")) and data != assignment.provided.get(path)
    }
    squeezed = {path: b"".join(data.split()) for path, data in files.items()}
    return [path for path, data in squeezed.items() if len(data) >= _TELLING_BYTES and data in sources]
