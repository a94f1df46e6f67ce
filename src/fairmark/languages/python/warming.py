"""Which library modules a submission names, so that they can be imported before its clock starts."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator

# None has an effect when imported.
_STANDARD = frozenset(
    """__future__ abc argparse array asyncio bisect calendar cmath collections contextlib copy csv dataclasses
    datetime decimal enum fractions functools heapq io itertools json logging math numbers operator pathlib
    random re shutil statistics string struct subprocess tempfile textwrap threading traceback types typing
    unicodedata unittest uuid warnings""".split()  # noqa: SIM905
)
_IMPORT = re.compile(
    rb"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(?:\(([\w\s,]+)|([\w., \t]+))", re.MULTILINE
)
_MEMBER = re.compile(rb"(?<![\w.])([A-Za-z]\w*)\.([a-z]\w*)")
# Importing one of these runs a program.
_PROGRAMS = re.compile(r"\.(?:__main__|setup|conftest|tests)\b")
# What a module imports only when it is first used.
_LATER = {
    "collections": ("collections.abc", "heapq"),
    "matplotlib.pyplot": ("matplotlib.backends.backend_agg", "PIL.PngImagePlugin"),
}


def worth_importing(sources: Iterable[bytes], libraries: Collection[str]) -> list[str]:
    """Dotted names. The last part of one may turn out to be a member, and no module."""
    names: set[str] = set()
    for source in sources:
        imports = set(_imports(source))
        names.update(top for _, name in imports if (top := name.partition(".")[0]) in _STANDARD)
        listed = {(alias, name) for alias, name in imports if name.partition(".")[0] in libraries}
        names.update(name for _, name in listed)
        if modules := dict(sorted(listed)):
            # Such as `np.random`, which NumPy imports when it is first read.
            members = ((owner.decode(), member.decode()) for owner, member in set(_MEMBER.findall(source)))
            names.update(f"{modules[owner]}.{member}" for owner, member in members if owner in modules)
        if b"help(" in source:
            names.add("pydoc")
    later = [more for name, rest in _LATER.items() if any(n.startswith(name) for n in names) for more in rest]
    return [name for name in sorted(names) if not _PROGRAMS.search(name)] + later


def worth_sharing(names: Iterable[str]) -> tuple[str, ...]:
    """Of those names, what many submissions have in common: whole packages, or else the standard modules."""
    whole = {*_LATER, *(name for later in _LATER.values() for name in later)}
    modules = {name if name in whole else name.rpartition(".")[0] or name for name in names}
    packages = [name for name in modules if name.partition(".")[0] not in sys.stdlib_module_names]
    return tuple(sorted(packages or modules))


def _imports(source: bytes) -> Iterator[tuple[str, str]]:
    """The name that each import binds, if it is what was imported, and the full name of that."""
    for origin, bracketed, bare in _IMPORT.findall(source.removeprefix(b"\xef\xbb\xbf").replace(b"*", b"_")):
        for words in filter(None, (item.split() for item in (bracketed or bare).decode().split(","))):
            yield words[-1], f"{origin.decode()}.{words[0]}" if origin else words[0]
