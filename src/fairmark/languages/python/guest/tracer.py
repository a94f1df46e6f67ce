"""Runs as the first line of a traced file, which is why every line's number is one too high."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def install(steps: int, reports: bool, mark: str) -> "Any":
    files: dict[str, int] = {}
    seen: set[tuple[str, int]] = set()
    late: dict[tuple[str, int], int] = {}
    count, calls, due, half, write = 0, 0, 16, steps // 2, os.write

    def report(text: str) -> None:
        write(2, f"{mark}{text}\n".encode(errors="replace"))

    def step(frame: "Any", event: str, _: object) -> "Any":
        nonlocal count, due
        if event == "line":
            count += 1
            if reports:
                if (place := (frame.f_code.co_filename, frame.f_lineno)) not in seen:
                    seen.add(place)
                    report(f"line {files[place[0]]} {place[1] - 1}")
                if count == due:
                    report(f"steps {count}")
                    due *= 2
                if count > half:
                    late[place] = late.get(place, 0) + 1
            if count > steps:
                report("stopped")
                for (file, line), times in late.items():
                    report(f"late {files[file]} {line - 1} {times}")
                # An exception could be caught, and would end the tracing.
                os._exit(1)
        return step

    def enter(frame: "Any", *_: object) -> "Any":
        nonlocal calls
        if frame.f_code.co_filename not in files:
            return None
        # The judge takes fewer.
        if reports and calls < 50 and (call := plain_call(frame, files)):
            calls += 1
            report(call)
        return step

    vars(enter)["files"] = files
    sys.settrace(enter)
    return files


def trace(number: int, steps: int, reports: bool, mark: str) -> None:
    module: Any = sys._getframe(2)
    files = getattr(sys.gettrace(), "files", None) or install(steps, reports, mark)
    files[module.f_code.co_filename] = number
    enter: Any = sys.gettrace()
    module.f_trace = enter(module)


def plain_call(frame: "Any", files: "dict[str, int]") -> str:
    """The report of a call that comes from the check. Other calls have none."""
    code, caller = frame.f_code, frame.f_back
    while caller and caller.f_code.co_filename not in files:
        caller = caller.f_back
    if caller or code.co_name == "<module>":
        return ""
    function = frame.f_globals.get(code.co_name)
    # The flags are those of *args, **kwargs, generators and coroutines.
    is_plain = id(getattr(function, "__code__", None)) == id(code)
    if not is_plain or code.co_kwonlyargcount or code.co_flags & 0x2AC:
        return "call"
    values = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]]
    for default in reversed(function.__defaults__ or ()):
        if values[-1] is not default:
            break
        values.pop()
    inside = list(values)
    for value in inside:
        if type(value) in (list, tuple, set, dict):
            inside += value.items() if type(value) is dict else value
        elif type(value) not in (int, float, bool, str, bytes, type(None)):
            return "call"
        if len(inside) > 300 or (type(value) is int and value.bit_length() > 999):
            return "call"
    return f"call {code.co_name} {text}" if len(text := ascii(tuple(values))) < 3000 else "call"
