"""Traces Java with a call before each statement, on the statement's own line."""

from importlib.resources import files

from tree_sitter import Node

from fairmark.languages.capabilities.tracing import Tracing
from fairmark.languages.editing.source import part
from fairmark.languages.java.mending.source import JavaSource

_COUNTER = files("fairmark.languages.java.mending").joinpath("StepCounter.java").read_text("utf-8")


class JavaTracing(Tracing):
    def traced(self, source: bytes, number: int, steps: int, *, reports: bool) -> bytes:
        parsed, name = JavaSource(source), f"FairmarkStepCounter{number}"
        if parsed.root.has_error:
            return source
        # Each is an offset, its rank among those at that offset, and what to put there.
        additions: list[tuple[int, int, str]] = []
        for node in (node for scope in parsed.scopes for node in scope.nodes):
            count = f"{name}.at({parsed.line_at(node.start_byte)});"
            if node.type in parsed.loop_types and (body := part(node, "body")):
                additions += [(body.start_byte, 1, "{" + count), (body.end_byte, 0, "}")]
            if not _is_counted(parsed, node):
                continue
            if node.parent and node.parent.type in parsed.block_types:
                additions.append((node.start_byte, 2, count))
            else:
                additions += [(node.start_byte, 2, "{" + count), (node.end_byte, 0, "}")]
        pieces, copied = [], 0
        for offset, _, text in sorted(additions):
            pieces += [source[copied:offset], text.encode()]
            copied = offset
        settings = f"FILE = {number}, STEPS = {steps}, LINES = {len(parsed.lines) + 1}, REPORTS = {reports:d}"
        counter = _COUNTER.replace("StepCounter", name).replace(
            "FILE = 0, STEPS = 0, LINES = 0, REPORTS = 0", settings
        )
        return b"".join([*pieces, source[copied:], b"\n", counter.encode()])


def _is_counted(parsed: JavaSource, node: Node) -> bool:
    """Nothing may come before `super(...)`, or between a label and its loop."""
    is_labelled = bool(node.parent and node.parent.type == "labeled_statement")
    return parsed.is_statement(node) and node.type != "explicit_constructor_invocation" and not is_labelled


CAPABILITY = JavaTracing()
