"""Compares fairmark's verdicts on check50 suites with check50's own.

python benchmarks/check50_agreement.py SUITES SOLUTIONS [PROBLEM...]

SOLUTIONS/PROBLEM/right is the reference for SUITES/PROBLEM. Beside each solution's folder NAME lies
NAME.json, from: check50 --dev SUITES/PROBLEM -o json --output-file ../NAME.json
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def fairmarks_verdicts(suite: Path, solutions: Path, scratch: Path) -> dict[str, dict[str, bool]]:
    # A suite may import those beside it.
    for imported in suite.parent.iterdir():
        if imported == suite or f"../{imported.name}" in (suite / "__init__.py").read_text("utf-8"):
            shutil.copytree(imported, scratch / "course" / "graders" / imported.name)
    shutil.copytree(solutions / "right", scratch / "course" / "reference" / suite.name)
    for verdicts in solutions.glob("*.json"):
        shutil.copytree(verdicts.with_suffix(""), scratch / "class" / verdicts.stem)
    command = [
        "grade",
        suite.name,
        "class",
        "--course",
        "course",
        "--out",
        "out",
        "--jobs",
        "1",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "fairmark", *command], cwd=scratch, capture_output=True, text=True
    )
    if not (scratch / "out" / "results.json").is_file():
        print(done.stderr or done.stdout)
        return {}
    return {
        record["id"]: {c["id"].removeprefix("check50::"): c["status"] == "passed" for c in record["checks"]}
        for record in json.loads((scratch / "out" / "results.json").read_bytes())["submissions"]
    }


def main(suites: Path, solutions: Path, chosen: list[str]) -> int:
    problems = chosen or sorted(
        str(path.parent.relative_to(solutions)) for path in solutions.rglob("right.json")
    )
    compared = failing = differing = 0
    for problem in problems:
        with tempfile.TemporaryDirectory() as scratch:
            ours = fairmarks_verdicts(suites / problem, solutions / problem, Path(scratch))
        for path in sorted((solutions / problem).glob("*.json")):
            theirs = {
                check["name"]: bool(check["passed"]) for check in json.loads(path.read_bytes())["results"]
            }
            found = ours.get(path.stem, {})
            different = sorted(name for name in theirs | found if theirs.get(name) != found.get(name))
            compared += len(theirs)
            failing += list(theirs.values()).count(False)
            differing += len(different)
            if different:
                print(f"{problem}/{path.stem} differs on: {', '.join(different)}", flush=True)
    print(f"{len(problems)} problems, {compared} verdicts ({failing} of them not passes), {differing} differ")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:]))
