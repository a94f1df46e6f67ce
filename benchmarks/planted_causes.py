"""How often the first line that the search names is the one where a fault was planted.

    python -m benchmarks.planted_causes NAME [--work FOLDER] [--faults 10] [--seed 1] [--no-reference]

The faults go into NAME's bundled reference, or into a right solution in FOLDER. None is made or undone by
one of the search's operators. --no-reference searches as a student's pack does. Linux only.
"""

import argparse
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from fairmark.causes.explainer import Explainer
from fairmark.course.loading import load_assignment
from fairmark.course.sandboxing import backend_for
from fairmark.grading.cache import Cache
from fairmark.grading.judges import LocalJudges
from fairmark.grading.self_check import SelfCheck
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.mending import Mending
from fairmark.languages.editing.operators import condition_of
from fairmark.languages.editing.source import Edit, Source, swap, text_of
from fairmark.model.files import read_tree, write_tree

ROOT = Path(__file__).resolve().parent.parent
# A statement that does nothing, a condition that is never true, and no value.
_WORDS = {"python": ("pass", "False", "None"), "java": ("{}", "Math.abs(1) < 0", "null")}


def faults(source: Source) -> Iterator[tuple[str, Edit]]:
    nothing, never, no_value = _WORDS[source.language]
    for node in (node for scope in source.scopes if scope.name for node in scope.nodes):
        if source.line_at(node.start_byte) != source.last_line(node) and not condition_of(node):
            continue
        if node.type == "if_statement":
            yield "condition forced", swap(condition_of(node), never, 0, None)
        elif node.type == "expression_statement" and source.is_statement(node):
            yield "statement forgotten", swap(node, nothing, 0, None)
        elif node.type == "return_statement" and re.search(r"[(.]", text_of(node)):
            yield "value lost", swap(node.named_children[0], no_value, 0, None)
        elif node.type == source.integer_type:
            yield "number far off", swap(node, f"{text_of(node)}7".lstrip("0"), 0, None)


def cpu_seconds(pid: int | None = None) -> float:
    """The CPU time of this process and all below it, ended or not."""
    folder = Path(f"/proc/{pid or os.getpid()}")
    ticks = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:15]))
    children = [child for task in folder.glob("task/*/children") for child in task.read_text().split()]
    return ticks / os.sysconf("SC_CLK_TCK") + sum(cpu_seconds(int(child)) for child in children)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--faults", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-reference", action="store_true")
    given = parser.parse_args()
    assignment = load_assignment(ROOT, given.name)
    files = read_tree(given.work) if given.work else dict(assignment.reference)
    language = "java" if any(path.endswith(".java") for path in files) else "python"
    read = capability(language, Mending).read
    sources = {path: read(data) for path, data in files.items() if path.endswith((".py", ".java"))}
    planted = [(path, *fault) for path, source in sources.items() for fault in faults(source)]
    random.Random(given.seed).shuffle(planted)
    counts: Counter[str] = Counter()
    seconds: list[float] = []
    searched = replace(assignment, reference={}) if given.no_reference else assignment
    with LocalJudges(assignment, backend_for(ROOT, [])[0], 1) as judges:
        check, explainer = SelfCheck(assignment, judges), None
        for path, kind, edit in planted:
            if counts["faults"] == given.faults:
                break
            with TemporaryDirectory() as folder:
                write_tree(Path(folder), {**files, path: edit.applied(files[path])})
                checked = check.run(Path(folder))
            # One that no check notices, or that the compiler finds, leaves nothing to search for.
            if all(cause.kind in ("rule", "blocked") for cause in checked.result.causes):
                continue
            explainer = explainer or Explainer(searched, checked.plan, judges, Cache(enabled=False))
            before = cpu_seconds()
            causes = explainer.explained(checked.result, checked.handin).causes
            seconds.append(round(cpu_seconds() - before, 1))
            line = sources[path].line_at(edit.start)
            first = next((cause for cause in causes if cause.line), None)
            is_right = bool(first and (first.file, first.line) == (path, line))
            verdict = (
                "no line"
                if not first
                else f"{'right' if is_right else 'wrong'}, {'proven' if first.proven else 'unproven'}"
            )
            counts.update(["faults", verdict])
            print(
                f"{path}:{line} {kind}: {verdict}",
                first and f"{first.file}:{first.line}",
                *explainer.problems.values(),
                seconds[-1],
                flush=True,
            )
    print(dict(counts), "Seconds of CPU for each search and its proofs:", seconds)
    return 0


if __name__ == "__main__":
    sys.exit(main())
