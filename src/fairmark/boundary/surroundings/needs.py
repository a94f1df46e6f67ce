"""What the tests' text shows that they may use, so that a plain suite pays for none of it."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Needs:
    mocks: bool = False
    coroutines: bool = False
    # The environment, the working folder or the recursion limit.
    process: bool = False
    warnings: bool = False
    logs: bool = False
    gradescope: bool = False
    # What the tests look at, of the things that the student's code may change: the keys of `_WATCHED`.
    watched: tuple[str, ...] = ()
    # They seed a generator, or read its state.
    random: bool = False
    # Every word that they quote, such as the name of a variable or a module.
    quoted: frozenset[str] = frozenset()


# A word that the text must hold, which is quick to look for, and the pattern.
_WATCHED = {
    "environment": (b"env", rb"environ|getenv"),
    "streams": (b"std", rb"\bsys\.std|import .*\bstd(in|out|err)\b"),
    "path": (b"sys.", rb"\bsys\.path\b(?!\.(insert|append|extend))"),
    "modules": (b"sys.", rb"\bsys\.modules\b"),
    "logging": (
        b"logging",
        rb"\.handlers\b(?!\.| import)|\.level\b|getEffectiveLevel|isEnabledFor|hasHandlers",
    ),
    "warnings": (b"warnings.", rb"\bwarnings\.filters\b"),
    "arguments": (b"sys.", rb"\bsys\.argv\b"),
}
_USES_SYS = rb"""import\b.*\b(?:sys|std(?:in|out|err))\b|["'.]sys\b|import \*"""
_PATCHED_LIBRARIES = ("builtins", "time", "os", "random", "math", "datetime", "json", "socket", "subprocess")
# Such as `builtins.print is original`.
_COMPARED_MEMBER = rb"(?<![\w.])(\w+\.\w+) +is\b|\bis +(?:not +)?(\w+\.\w+)(?![\w.(])"


def _watched(text: bytes) -> tuple[str, ...]:
    subjects = [
        name for name, (word, pattern) in _WATCHED.items() if word in text and re.search(pattern, text)
    ]
    # A hint may well speak of `sys.stderr`.
    if "streams" in subjects and not re.search(_USES_SYS, text):
        subjects.remove("streams")
    lines = b"\n".join(line for line in text.split(b"\n") if b"is" in line and b"." in line)
    compared = {b"".join(found).decode() for found in re.findall(_COMPARED_MEMBER, lines)}
    members = [name for name in compared if name.partition(".")[0] in _PATCHED_LIBRARIES]
    return (*subjects, *sorted(members))


def needs_of(text: bytes) -> Needs:
    def mentions(*words: bytes) -> bool:
        return any(word in text for word in words)

    return Needs(
        mocks=mentions(b"mock"),
        coroutines=mentions(b"async"),
        process=mentions(b"environ", b"getenv", b"setenv", b"delenv", b"chdir", b"setrecursionlimit"),
        warnings=mentions(b"warns", b"Warns", b"warnings", b"recwarn", b"deprecated_call"),
        logs=mentions(b"caplog", b"assertLogs", b"assertNoLogs", b"logging"),
        gradescope=mentions(b"gradescope_utils"),
        watched=_watched(text),
        random=mentions(b"seed", b"getstate", b"get_state") and mentions(b"random"),
        quoted=frozenset(word.decode() for word in re.findall(rb"""["']([\w.]+)(?=["'])""", text)),
    )
