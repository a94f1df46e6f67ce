"""`make bench`. docs/evidence.md gives the method and the figures."""

import os
import platform
import tempfile
from pathlib import Path

import click
from benchmarks.speed import c_class, classes, self_checks, workloads
from benchmarks.speed.timing import Checkout, Setting

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
WORKLOADS = {
    run.__name__: run for module in (self_checks, classes, c_class, workloads) for run in module.WORKLOADS
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(WORKLOADS)))
@click.option("--students", default=100, type=click.IntRange(2), show_default=True)
@click.option("--jobs", default=os.cpu_count() or 1, type=click.IntRange(1), show_default=True)
@click.option("--runs", default=3, type=click.IntRange(1), show_default=True)
@click.option("--before", type=_FOLDER, help="A checkout of an earlier commit, to run side by side.")
@click.option("--attempts", type=_FOLDER, help="For `real`: the folder with refactory's question_1 to 3.")
def main(
    names: tuple[str, ...], students: int, jobs: int, runs: int, before: Path | None, attempts: Path | None
) -> None:
    """Measure the named workloads, or all of them."""
    print(f"{students} students, {jobs} jobs, Python {platform.python_version()}, {platform.platform()}")
    # With it, everyone would compile their own source again at each start, as no installation does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # What a machine builds once, such as Java's host, lasts from one workload to the next.
    with tempfile.TemporaryDirectory(prefix="fairmark-bench-caches-") as caches:
        ours, earlier = Checkout("fairmark", Path(caches, "ours")), None
        if before:
            earlier = Checkout("before", Path(caches, "before"), before)
        setting = Setting(students, jobs, runs, ours, earlier, attempts)
        for name in names or WORKLOADS:
            print(f"\n{name}: {WORKLOADS[name].__doc__}", flush=True)
            with tempfile.TemporaryDirectory(prefix="fairmark-bench-") as folder:
                WORKLOADS[name](Path(folder), setting)


main()
