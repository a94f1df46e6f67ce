"""A made-up session with each of our JVMs, which shows it the classes worth putting in a start-up archive."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fairmark.languages.wire import frames


def for_compiler(source: Path) -> bytes:
    request = {"sources": {source.name: source.read_text("utf-8")}, "first_problem": 0, "seconds": 60}
    return frames.pack(request)


def for_host(compilers_reply: bytes, frameworks: Sequence[str]) -> bytes:
    classes = frames.unpack(compilers_reply[frames.HEADER :])["classes"]
    code = {name: compiled["code"] for name, compiled in classes.items()}
    nothing: list[Any] = ["tuple", []]
    # The host numbers its handles in the order in which it sends them.
    module, kind, instance, method = (["yours", number] for number in range(1, 5))
    requests = [
        ("import", "rehearsal"),
        ("getattr", module, "Rehearsal"),
        ("call", kind, nothing, nothing),
        ("getattr", instance, "deal"),
        ("call", method, ["tuple", [["list", -1, [1]], ["list", -2, ["a"]]]], nothing),
        ("call", method, ["tuple", [nothing, nothing]], nothing),
        ("call", method, nothing, nothing),
        ("getattr", instance, "absent"),
        ("operate", "str", instance),
        ("reset",),
        ("run", "rehearsal.Rehearsal", nothing, ["bytes", b"3 0.5\nhearts x\n".hex()], None),
        ("reset",),
        *(("run_test", f"{adapter}$Rehearsal", "fails", "") for adapter in frameworks),
    ]
    submission = {
        "code": code,
        "paths": dict.fromkeys(code, "Rehearsal.java"),
        "frameworks": list(frameworks),
    }
    asked = (frames.pack({"op": op, "args": args}) for op, *args in requests)
    return frames.pack(submission) + b"".join(asked)
