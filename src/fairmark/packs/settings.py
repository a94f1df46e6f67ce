"""The assignment.toml of a pack. It is written anew, so no comment of the instructor's is in it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from fractions import Fraction
from typing import Any

import tomlkit

from fairmark.kinds.registry import all_kinds
from fairmark.languages import registry
from fairmark.languages.capabilities.packing import Packing, packing_for
from fairmark.model.assignment import Assignment, Case, Comparison
from fairmark.toml_table import Table, plain_key


def packings(assignment: Assignment) -> list[Packing]:
    languages = dict.fromkeys([*assignment.languages, assignment.reference_language])
    return [packing_for(language) for language in languages if language]


def included(assignment: Assignment) -> tuple[str, ...]:
    """The patterns of the files that the instructor says students may see."""
    table = _as_written(assignment).table("pack")
    patterns = table.texts("include") or ()
    table.finish()
    return tuple(pattern.replace("\\", "/").strip("/") for pattern in patterns)


def for_students(assignment: Assignment, cases: Iterable[Case], keys: Collection[str]) -> dict[str, bytes]:
    """Files under graders/NAME. Of the tables, only those named here are kept: the plan replaces the rest."""
    written = _keys(_as_written(assignment).data)
    settings = {key: value for key, value in written.items() if not _holds_tables(value)}
    # A language's own table says how a hand-in is built.
    kept = ("limits", "salvage", "feedback", "toolchains", *registry.built_in())
    settings |= {**{key: written.get(key) for key in kept}, "profiles": list(assignment.profiles[:1])}
    settings["stages"] = [{"name": stage.name, "title": stage.title} for stage in assignment.stages]
    settings["groups"] = {
        name: {key: value for key, value in _keys(table).items() if key != "checks"}
        for name, table in written.get("groups", {}).items()
    }
    settings["cases"] = {case.name: _case_table(case) for case in cases}
    for outer, inner in (table for kind in all_kinds() for table in kind.tables_for_pack(assignment, keys)):
        settings.setdefault(outer, {})[inner] = written[outer][inner]
    return _with_carried_files(assignment, settings)


def for_staff(assignment: Assignment) -> dict[str, bytes]:
    """Everything but the policy, which names students."""
    written = _keys(_as_written(assignment).data)
    return _with_carried_files(assignment, {key: value for key, value in written.items() if key != "policy"})


def _as_written(assignment: Assignment) -> Table:
    if assignment.file.is_file():
        return Table.parse(assignment.file.read_bytes(), assignment.file)
    return Table({"title": assignment.title}, assignment.file)


def _keys(table: Mapping[str, Any]) -> dict[str, Any]:
    return {plain_key(key): value for key, value in table.items()}


def _holds_tables(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_holds_tables, value)))


def _case_table(case: Case) -> dict[str, Any]:
    usual = asdict(Comparison())
    table = {
        key: float(value) if isinstance(value, Fraction) else value
        for key, value in asdict(case.comparison).items()
        if value != usual[key]
    }
    more = {"main": list(case.main), "driver": case.driver, "outputs": list(case.outputs)}
    return {"args": list(case.args), **{key: value for key, value in more.items() if value}, **table}


def _with_carried_files(assignment: Assignment, settings: dict[str, Any]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for packing in packings(assignment):
        for key, copies in packing.carried(assignment).items():
            settings[key] = list(copies)
            files |= copies
    text = tomlkit.dumps({key: value for key, value in settings.items() if value not in (None, [], {})})
    return files | {"assignment.toml": text.encode()}
