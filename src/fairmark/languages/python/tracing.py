"""Traces Python with `sys.settrace`, set by one line that is put before the student's."""

import re

from fairmark.languages.capabilities.tracing import MARK, Tracing
from fairmark.sandbox.base import compiled

_TRACER = compiled("fairmark.languages.python.guest.tracer").hex()
_FUTURE = re.compile(rb"^from +__future__ +import +[\w, ]+", re.MULTILINE)


class PythonTracing(Tracing):
    def traced(self, source: bytes, number: int, steps: int, *, reports: bool) -> bytes:
        load = f"exec(__import__('marshal').loads(bytes.fromhex('{_TRACER}')), globals())"
        start = f"{load}; trace({number}, {steps}, {reports}, {MARK!a})"
        # Nothing may come before an import from the future.
        first = [*_FUTURE.findall(source), f"exec({start!r}, {{}})".encode()]
        return b"; ".join(first) + b"\n" + _FUTURE.sub(b"pass", source)


CAPABILITY = PythonTracing()
