"""What the tests' text shows that they may use, so that a plain suite pays for none of it."""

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


def needs_of(text: bytes) -> Needs:
    def mentions(*words: bytes) -> bool:
        return any(word in text for word in words)

    return Needs(
        mocks=mentions(b"mock"),
        coroutines=mentions(b"async"),
        process=mentions(b"environ", b"setenv", b"delenv", b"chdir", b"setrecursionlimit"),
        warnings=mentions(b"warns", b"Warns", b"warnings", b"recwarn", b"deprecated_call"),
        logs=mentions(b"caplog", b"assertLogs", b"assertNoLogs", b"logging"),
        gradescope=mentions(b"gradescope_utils"),
    )
