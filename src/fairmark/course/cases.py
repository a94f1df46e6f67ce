"""Golden cases: their inputs, their options, and the files that hold their expected output."""

import codecs
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairmark.course.settings import TOP_LEVEL_KEYS, inside_path, is_pattern, matches, read_settings
from fairmark.model.assignment import Case, Comparison, Output, Settings
from fairmark.model.errors import CourseError
from fairmark.model.files import read_tree, write_whole
from fairmark.model.spelling import suggestion
from fairmark.toml_table import Table

_FLAGS = (
    "ignore_trailing_space",
    "ignore_colour",
    "ignore_line_order",
    "strict_line_ends",
    "ignore_prompts",
    "ignore_case",
    "ignore_spacing",
)
_RUN_KEYS = ("args", "main", "driver")


def read_cases(config: Table, fixtures: Path, goldens: Path) -> tuple[Case, ...]:
    # Patterns set defaults, so a case's own table is applied last.
    tables = sorted(config.named_tables("cases"), key=lambda entry: not is_pattern(entry[0]))
    on_disk = {path.stem for path in fixtures.glob("*.in") if not path.name.startswith(".")}
    on_disk |= {path.stem for path in fixtures.glob("*.files") if path.is_dir()}
    names = on_disk | {name for name, _ in tables if not is_pattern(name)}
    for name, table in tables:
        if not any(matches(name, known) for known in names):
            raise config.error(f"cases.{name}", f"matches no case. {suggestion(name, names)}")
        if name in names - on_disk and not any(table.value(key) is not None for key in _RUN_KEYS):
            hint = f" {suggestion(name, on_disk)}" if on_disk else ""
            fix = f"has nothing to run. Create {fixtures / name}.in (it may be empty), or give it args.{hint}"
            raise config.error(f"cases.{name}", fix)
        if "/" in name or "\\" in name or name.startswith("."):
            raise config.error(f"cases.{name}", "cannot name a file. Use letters, digits and hyphens.")
    return tuple(
        _read_case(name, [table for key, table in tables if matches(key, name)], fixtures, goldens)
        for name in sorted(names)
    )


def _read_case(name: str, tables: list[Table], fixtures: Path, goldens: Path) -> Case:
    case = Case(name, Settings(), Comparison(), inputs=read_tree(fixtures / f"{name}.files"))
    for table in tables:
        case = _with_table(case, table)
    stdin = _read(fixtures / f"{name}.in")
    if not case.comparison.strict_line_ends:
        # Git or an editor may have added these, and the program must see the same input everywhere.
        stdin = stdin.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        inputs = {path: data.removeprefix(codecs.BOM_UTF8) for path, data in case.inputs.items()}
        case = replace(case, inputs=inputs)
    return replace(case, stdin=stdin, expected=_read_expected(case, goldens))


def _with_table(case: Case, table: Table) -> Case:
    options: dict[str, Any] = {key: table.flag(key) for key in _FLAGS}
    options["float_tolerance"] = table.number("float_tolerance")
    options["partial"] = table.text("partial", ("none", "lines"))
    options["stderr"] = table.text("stderr", ("exact", "nonempty", "ignore"))
    options["exit_status"] = table.text("exit_status", ("exact", "ignore"))
    listed = table.texts("outputs")
    outputs = tuple(inside_path(table, "outputs", path) for path in listed or ())
    args = table.texts("args")
    changed = replace(
        case,
        settings=case.settings.under(read_settings(table)),
        comparison=replace(case.comparison, **{k: v for k, v in options.items() if v is not None}),
        args=case.args if args is None else args,
        main=table.texts("main") or case.main,
        driver=table.text("driver") or case.driver,
        outputs=case.outputs if listed is None else outputs,
    )
    table.finish(TOP_LEVEL_KEYS)
    return changed


def _read_expected(case: Case, goldens: Path) -> Output | None:
    if not (goldens / f"{case.name}.out").is_file():
        return None
    status_file = goldens / f"{case.name}.exit"
    try:
        status = int(_read(status_file) or b"0")
    except ValueError:
        raise CourseError(f"{status_file}: it must hold one whole number, the exit status.") from None
    folder = goldens / f"{case.name}.files"
    if not all((folder / path).is_file() for path in case.outputs):
        return None
    files = {path: _read(folder / path) for path in case.outputs}
    return Output(_read(goldens / f"{case.name}.out"), _read(goldens / f"{case.name}.err"), status, files)


def write_expected(goldens: Path, name: str, output: Output) -> None:
    write_whole(goldens / f"{name}.out", output.stdout)
    write_whole(goldens / f"{name}.err", output.stderr)
    if output.exit_status:
        write_whole(goldens / f"{name}.exit", f"{output.exit_status}\n".encode())
    else:
        (goldens / f"{name}.exit").unlink(missing_ok=True)
    shutil.rmtree(goldens / f"{name}.files", ignore_errors=True)
    for path, data in output.files.items():
        write_whole(goldens / f"{name}.files" / path, data)


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
