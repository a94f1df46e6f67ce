"""The C workload: a word counter with 20 golden cases, and a class with no two submissions alike."""

import random
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.speed.timing import Contender, Grader, Scores, Setting, race, require_agreement, verdict

from fairmark.model.files import write_tree

NAME = "words"
_CASES = 20
_FLAGS = ["-Wall", "-Werror", "-O"]
_SOLUTION = b"""\
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct word { char text[64]; int count; struct word *next; };

static struct word *counted(struct word *list, const char *text) {
    struct word **at = &list;
    while (*at && strcmp((*at)->text, text) < 0) at = &(*at)->next;
    if (!*at || strcmp((*at)->text, text)) {
        struct word *added = calloc(1, sizeof *added);
        strcpy(added->text, text);
        added->next = *at;
        *at = added;
    }
    (*at)->count++;
    return list;
}

int main(void) {
    struct word *list = NULL;
    char text[64];
    while (scanf("%63s", text) == 1) {
        for (char *letter = text; *letter; letter++) *letter = tolower(*letter);
        list = counted(list, text);
    }
    while (list) {
        struct word *next = list->next;
        printf("%s %d\\n", list->text, list->count);
        free(list);
        list = next;
    }
    return 0;
}
"""
# One submission in three has one of these.
_MISTAKES = ((b"tolower(*letter)", b"*letter"), (b"%63s", b"%9s"), (b"(*at)->count++", b"(*at)->count = 1"))


def c(folder: Path, setting: Setting) -> None:
    """C: 20 golden cases, against a script with the same gcc flags; plainly, and with the sanitizers"""
    jobs, runs = setting.jobs, setting.runs
    if not shutil.which("gcc"):
        print("  gcc is not on the PATH, so this is left out.")
        return
    for label, table, flags in (
        ("plain", "", []),
        (
            "sanitized",
            'sanitize = ["address", "undefined"]\nleaks = true\n',
            ["-g", "-fsanitize=address,undefined"],
        ),
    ):
        _build(folder / label, setting, table)
        ours = Contender(
            f"fairmark, {label}", Grader(setting.ours, folder / label, NAME, jobs).from_nothing, runs
        )
        theirs = Contender(f"script, {label}", partial(_script, folder / label, flags, jobs), runs)
        race(ours, theirs)
        require_agreement(ours.scores, theirs.scores, theirs.name)
        verdict("the script's speed", theirs.median / ours.median, 1)


def _build(folder: Path, setting: Setting, table: str) -> None:
    chance = random.Random(0)
    words = ["a", "The", "the", "grader", "counts", "every", "word", "in", "its", "input", "extraordinarily"]
    course = {
        f"graders/{NAME}/assignment.toml": f'title = "Words"\n[c]\nflags = {_FLAGS}\n{table}'.encode(),
        f"reference/{NAME}/words.c": _SOLUTION,
    }
    for case in range(_CASES):
        course[f"fixtures/{NAME}/{case}.in"] = " ".join(chance.choices(words, k=case + 1)).encode()
    write_tree(folder / "course", course)
    setting.ours.run("record", NAME, "--course", folder / "course")
    for number in range(setting.students):
        source = _SOLUTION.replace(*_MISTAKES[number // 3 % 3]) if number % 3 == 0 else _SOLUTION
        write_tree(folder / f"class/student-{number:04}", {"words.c": source + b"int student%d;\n" % number})


def _script(folder: Path, flags: list[str], jobs: int) -> Scores:
    """With a time limit, but no sandbox and no reports."""
    inputs, goldens = folder / "course/fixtures" / NAME, folder / "course/expected_output" / NAME

    def score(submission: Path) -> float:
        with tempfile.TemporaryDirectory() as work:
            subprocess.run(
                ["gcc", *_FLAGS, *flags, submission / "words.c", "-o", "words"], cwd=work, check=True
            )
            passed = 0
            for case in range(_CASES):
                stdin = (inputs / f"{case}.in").read_bytes()
                done = subprocess.run(["./words"], cwd=work, input=stdin, capture_output=True, timeout=10)
                passed += (done.returncode, done.stdout) == (0, (goldens / f"{case}.out").read_bytes())
            return passed

    submissions = sorted((folder / "class").iterdir())
    with ThreadPoolExecutor(jobs) as pool:
        return dict(zip((path.name for path in submissions), pool.map(score, submissions), strict=True))


WORKLOADS = (c,)
