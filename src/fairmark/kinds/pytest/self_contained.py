"""Which test files can learn nothing of a submission but what they ask it: no file, clock or program."""

import dis
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from types import CodeType

from fairmark.languages.python.guest.reuse.reach import names_and_imports

_LIBRARIES = frozenset(
    """__future__ abc array bisect cmath collections colorsys contextlib copy dataclasses decimal enum
    fairmark fractions functools heapq io itertools json math numbers operator pytest random re statistics
    string sys textwrap types typing unicodedata unittest""".split()  # noqa: SIM905
)
_BUILT_INS = frozenset(("open", "eval", "exec", "__import__"))
# Of those libraries. `line` is where a declaration stands.
_MEMBERS = frozenset(
    ("modules", "FileIO", "open_code", "importorskip", "SystemRandom", "line", "__builtins__")
)
# What nothing takes back between two checks.
_LASTING = rb"\bpytest\.(?:\w+ *=(?!=)|exit\b)|\bsetattr\(\s*pytest\b|\b[gs]etcontext\b"
_FIXTURES = frozenset(
    ("request", "pytestconfig", "tmp_path", "tmp_path_factory", "tmpdir", "tmpdir_factory", "pytester")
)


def is_entangled(text: bytes) -> bool:
    """Whether a check of any file may depend on another, as through `pytest.total = ...`."""
    return re.search(_LASTING, text) is not None


def self_contained(code: Mapping[str, CodeType], submission: Collection[str]) -> frozenset[str]:
    """Of the grader's files, by path. Those that share helpers count together, and with any conftest.py."""
    helpers: dict[str, set[str]] = {}
    for path in map(Path, code):
        helpers.setdefault(path.stem, set()).add(str(path))
        if str(path.with_name("__init__.py")) in code:
            helpers.setdefault(path.parent.name, set()).add(str(path))
    own = {*_LIBRARIES, *submission, *(helpers.keys() - sys.stdlib_module_names)}
    uses, leading_out = {}, set()
    for file, compiled in code.items():
        names, imports = names_and_imports(compiled)
        parts = {part for name in imports for part in name.split(".")}
        # `from package import helper` names it only as a member.
        uses[file] = {helper for name in parts | names for helper in helpers.get(name, ())}
        tops = {name.partition(".")[0] for name in imports} - {""}
        barred = _MEMBERS | _BUILT_INS if "io" in tops else _MEMBERS
        # A hook sees how other checks went.
        has_hooks = any(name.startswith("pytest_") for name in names)
        if has_hooks or names & barred or tops - own or any(map(_leads_out, _functions(compiled))):
            leading_out.add(file)
    # It spreads both ways, since a file may put what it has read into a helper.
    linked = [{file, *used} for file, used in uses.items()]
    while more := [files for files in linked if files & leading_out and files - leading_out]:
        leading_out.update(*more)
    if not leading_out.isdisjoint([*helpers.get("conftest", ()), *helpers.get("__init__", ())]):
        return frozenset()
    return frozenset(code.keys() - leading_out)


def _functions(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from _functions(constant)


def _leads_out(code: CodeType) -> bool:
    """By a fixture or a built-in. A member may be called `open` too."""
    instructions = () if _BUILT_INS.isdisjoint(code.co_names) else dis.get_instructions(code)
    loaded = (one.argval for one in instructions if one.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    return not (_FIXTURES.isdisjoint(code.co_varnames) and _BUILT_INS.isdisjoint(loaded))
