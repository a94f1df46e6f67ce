"""The tables [c] and [cpp]."""

import re
from dataclasses import dataclass, field

from fairmark.toml_table import Table


@dataclass(frozen=True)
class Options:
    # gcc or else clang, if it is None.
    compiler: str | None = None
    flags: tuple[str, ...] = ()
    # A student may call sqrt where the reference does not, and needs no flag for it on macOS or Windows.
    libraries: tuple[str, ...] = ("m",)
    sanitize: tuple[str, ...] = ()
    leaks: bool = False
    make: str | None = None
    build_seconds: float | None = None


@dataclass(frozen=True)
class CTables:
    by_language: dict[str, Options] = field(default_factory=lambda: {"c": Options(), "cpp": Options()})


def read(config: Table) -> CTables:
    return CTables({name: _options(config.table(name)) for name in ("c", "cpp")})


def _options(table: Table) -> Options:
    libraries, seconds = table.texts("libraries"), table.number("build_seconds", positive=True)
    options = Options(
        compiler=table.text("compiler"),
        flags=_words(table.texts("flags") or ()),
        libraries=("m",)
        if libraries is None
        else tuple(name.removeprefix("-l") for name in _words(libraries)),
        sanitize=table.texts("sanitize", ("address", "undefined")) or (),
        leaks=bool(table.flag("leaks")),
        make=table.text("make"),
        build_seconds=float(seconds) if seconds else None,
    )
    table.finish()
    if any(flag.startswith("-fsanitize=") for flag in options.flags):
        raise table.error("flags", 'cannot hold -fsanitize. Write sanitize = ["address", "undefined"].')
    if any(flag.startswith("-l") or flag in ("-o", "-c") for flag in options.flags):
        raise table.error("flags", 'cannot hold -o, -c or -l. Name a library so: libraries = ["m"]')
    if options.make is not None and not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)*", options.make):
        raise table.error("make", 'must name the program that the Makefile builds: make = "wgrep"')
    return options


def _words(given: tuple[str, ...]) -> tuple[str, ...]:
    """`"-Wall -Werror"` is two, but `"-DNAME=a b"` one."""
    return tuple(word for each in given for word in re.split(r"\s+(?=-)", each.strip()) if word)
