"""The autograder zip: the whole assignment, this fairmark, and the two scripts that Gradescope runs."""

import importlib.metadata
import json
import math
import re
import shlex
from pathlib import Path

from fairmark.course.planted_bugs import load_planted_bugs
from fairmark.grading.cache import Cache
from fairmark.grading.judges import LocalJudges
from fairmark.grading.survey import plan_for
from fairmark.kinds.registry import kinds_in
from fairmark.languages.planted_bugs import has_planted_bugs
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.files import read_tree
from fairmark.packs import engine, settings
from fairmark.packs.autograder import SETTINGS_FILE
from fairmark.packs.contents import FOLDERS, own_files
from fairmark.reports.wording import figure
from fairmark.sandbox.backends import Backend
from fairmark.scoring.totals import Scorer, rounded

_SCRIPTS = Path(__file__).with_name("scripts")


def build(assignment: Assignment, backend: Backend, jobs: int, no_sandbox: bool) -> tuple[bytes, list[str]]:
    """The zip, and what the instructor must know to set it up."""
    with LocalJudges(assignment, backend, jobs) as judges:
        plan = plan_for(assignment, judges, Cache())
    course = own_files(assignment, (*FOLDERS, "reference"))
    course |= {f"graders/{assignment.name}/{p}": data for p, data in settings.for_staff(assignment).items()}
    for kind in kinds_in(assignment):
        course |= {f"graders/{assignment.name}/{p}": d for p, d in kind.for_pack(assignment, None).items()}
    for folder in load_planted_bugs(assignment).solutions.values() if has_planted_bugs(assignment) else ():
        place = folder.relative_to(assignment.course).as_posix()
        course |= {f"{place}/{path}": data for path, data in read_tree(folder).items()}
    # Git on Windows may have given the scripts line ends that Bash cannot read.
    scripts = {name: data.replace(b"\r\n", b"\n") for name, data in read_tree(_SCRIPTS).items()}
    needed = [
        name for packing in settings.packings(assignment) for name in packing.system_packages(assignment)
    ]
    needed += [name for kind in kinds_in(assignment) for name in kind.system_packages(assignment)]
    packages = " ".join(needed)
    scripts["setup.sh"] = scripts["setup.sh"].replace(b"@PACKAGES@", packages.encode())
    scripts["setup.sh"] = scripts["setup.sh"].replace(b"@NAME@", shlex.quote(assignment.name).encode())
    chosen = {
        "assignment": assignment.name,
        "profile": assignment.profile,
        "no_sandbox": no_sandbox,
    }
    requirements = [*engine.requirements(), *map(_as_installed, assignment.requires)]
    files = {
        **scripts,
        SETTINGS_FILE: json.dumps(chosen).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        **{f"course/{path}": data for path, data in course.items()},
        **{f"engine/{path}": data for path, data in engine.package_files().items()},
    }
    return engine.zipped(files, programs=scripts), _notes(assignment, plan)


def _as_installed(requirement: str) -> str:
    """`requires` may give an import's name, such as yaml, where pip needs the distribution's."""
    name = re.split(r"[^\w.-]", requirement)[0]
    for distribution in (name, *importlib.metadata.packages_distributions().get(name, ())):
        try:
            return f"{distribution}=={importlib.metadata.version(distribution)}"
        except importlib.metadata.PackageNotFoundError:
            continue
    return f"# {requirement} is no installed package"


def _notes(assignment: Assignment, plan: Plan) -> list[str]:
    longest = sum(max(order.limits.seconds, order.limits.idle_seconds) for order in plan.requests)
    memory = max((order.limits.memory_mb for order in plan.requests), default=0)
    notes = [
        "Base image: choose Ubuntu 22.04 or later. A duplicated autograder keeps the image that it had.",
        f"Autograder points: {figure(rounded(Scorer(assignment, plan).max_score))}.",
        f"Gradescope gives 0 at its own limits. A submission may use {memory:g} MB, and one that waits out "
        f"every check takes {math.ceil(longest / 60)} min.",
    ]
    if manual := [check.id for check in plan.checks if check.request is None]:
        notes.append(f"These earn nothing there until a person marks them: {', '.join(manual)}.")
    if assignment.policy:
        notes.append("[policy] is left out: no deadline, late penalty or marks sheet applies on Gradescope.")
    return notes
