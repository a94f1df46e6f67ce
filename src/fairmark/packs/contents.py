"""Chooses the files of a student pack. A file stays out unless a visible check is shown to need it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from fairmark.course.settings import matches
from fairmark.grading.judges import Judges
from fairmark.kinds.registry import all_kinds, kind_named, kinds_in
from fairmark.languages.capabilities.packing import Packing, packing_of_file
from fairmark.model.assignment import Assignment, Case
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, read_tree
from fairmark.packs import settings
from fairmark.packs.division import Division
from fairmark.packs.helpers import Helpers
from fairmark.packs.translations import packed_translations
from fairmark.packs.trial import run_trial

FOLDERS = ("graders", "fixtures", "expected_output")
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
    sheets = [assignment.graders / value for value in assignment.sheets]
    private = {path.resolve() for path in (assignment.file, *sheets)}
    return {
        f"{folder}/{assignment.name}/{path}": data
        for folder in folders
        for path, data in read_tree(assignment.course / folder / assignment.name).items()
        if (assignment.course / folder / assignment.name / path).resolve() not in private
    }


class ContentsChooser:
    def __init__(self, assignment: Assignment, division: Division, modules: Collection[str]) -> None:
        self._assignment, self._division = assignment, division
        self._all = own_files(assignment)
        self._home = home = f"graders/{assignment.name}/"
        keys = {check.key for check in division.visible.checks}
        prepared = {
            home + p: d for k in kinds_in(assignment) for p, d in k.for_pack(assignment, keys).items()
        }
        self._all |= prepared
        self._cases = [case for case in assignment.cases if case.id in keys]
        requests = [check.request for check in division.visible.checks if check.request]
        self._public = self._under(kind_named(r.kind).files_for(assignment, r.key) for r in requests)
        self._public |= prepared.keys()
        private = self._under(kind.private_files(assignment, keys) for kind in all_kinds())
        self._secret = {home + file for file in division.hidden_files} | private
        # One quotes the reference, and the other the hidden tests.
        self._secret |= self._under([{f"{home}mutants.toml", f"{home}translations"}])
        self._cleared = _cleared(assignment, self._all) - self._secret
        graders = {path.removeprefix(home): data for path, data in self._all.items() if path.startswith(home)}
        self._helpers = Helpers(graders, assignment, modules)
        listed = {path for path in graders if home + path in self._cleared or path == "pytest.ini"}
        drivers = [case.driver for case in self._cases if case.driver]
        self._code = self._helpers.needed_by(division.visible_files | listed, drivers)
        self._hidden_code = self._helpers.needed_by(division.hidden_files)

    def _under(self, places: Iterable[set[str]]) -> set[str]:
        paths = set().union(*places)
        folders = tuple(f"{path}/" for path in paths)
        return {path for path in self._all if path in paths or path.startswith(folders)}

    def choose(self, judges: Judges) -> Contents:
        assignment, home = self._assignment, self._home
        chosen = {home + path for path in self._code} | self._public | self._cleared
        read, read_by_both = self._data_read(self._all.keys() - chosen - self._secret, judges)
        chosen |= read
        if problems := sorted(self._leaks(chosen, read_by_both)):
            raise CourseError("\n".join(f"{assignment.course / path}: {why}" for path, why in problems))
        files = {path: self._all[path] for path in chosen}
        files |= {f"{home}provided/{path}": data for path, data in assignment.provided.items()}
        files |= packed_translations(assignment, self._division.visible, files)
        left_out = sorted(self._all.keys() - files.keys() - self._secret)
        return Contents(
            files, self._cases, left_out, sorted(home + p for p in self._code & self._hidden_code)
        )

    def _data_read(self, others: set[str], judges: Judges) -> tuple[set[str], set[str]]:
        """Those of `others` that visible tests open, and those of them that hidden tests open too."""
        code = {path for path in others if (packing_of_file(path) or Packing()).is_opened_unasked}
        data = {path for path in others - code if not path.endswith("/handout.md")}
        read = data and data & run_trial(self._assignment, self._division.visible, judges).opened
        return read, read and read & run_trial(self._assignment, self._division.hidden, judges).opened

    def _leaks(self, chosen: set[str], read_by_both: set[str]) -> Iterator[tuple[str, str]]:
        for path in chosen & self._secret:
            yield path, "visible tests need it, but it must stay hidden. Move what they share to a helper."
        secrets = self._helpers.only_for_hidden(self._code, self._division.visible_files, self._hidden_code)
        doubts = {
            self._home + path: f"only hidden tests use {', '.join(names)}, but visible tests need this file. "
            "Move that to a file that only hidden tests import."
            for path, names in secrets.items()
        }
        for path in read_by_both:
            if self._all[path] not in self._assignment.provided.values():
                doubts[path] = "hidden and visible tests both read it. Split it in two."
        for path in _copies_of_the_reference(self._assignment, {path: self._all[path] for path in chosen}):
            doubts[path] = "it is a copy of the reference's code. Hide the tests that need it."
        for path in doubts.keys() - self._cleared - self._secret:
            setting = f'include = ["{_inner(path)}"]'
            yield path, f"{doubts[path]} Or, if students may see all of it, put {setting} under [pack]."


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


def _copies_of_the_reference(assignment: Assignment, files: Files) -> list[str]:
    trees = [assignment.reference, *(stage.overlay for stage in assignment.stages)]
    sources = {
        b"".join(data.split())
        for tree in trees
        for path, data in tree.items()
        if packing_of_file(path, assignment) and data != assignment.provided.get(path)
    }
    squeezed = {path: b"".join(data.split()) for path, data in files.items()}
    return [path for path, data in squeezed.items() if len(data) >= _TELLING_BYTES and data in sources]
