"""`make bench`. docs/evidence.md gives the method and the figures."""

import os
import platform
import tempfile
from pathlib import Path

import click
from benchmarks.speed.timing import fairmark
from benchmarks.speed.workloads import WORKLOADS, Setting


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(WORKLOADS)))
@click.option("--students", default=100, type=click.IntRange(2), show_default=True)
@click.option("--jobs", default=os.cpu_count() or 1, type=click.IntRange(1), show_default=True)
@click.option("--runs", default=3, type=click.IntRange(1), show_default=True)
def main(names: tuple[str, ...], students: int, jobs: int, runs: int) -> None:
    """Measure the named workloads, or all of them."""
    print(f"{students} students, {jobs} jobs, Python {platform.python_version()}, {platform.platform()}")
    # With it, everyone would compile their own source again at each start, as no installation does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    fairmark("--help")
    for name in names or WORKLOADS:
        print(f"\n{name}: {WORKLOADS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory(prefix="fairmark-bench-") as folder:
            os.environ["FAIRMARK_CACHE"] = str(Path(folder) / "cache")
            WORKLOADS[name](Path(folder), Setting(students, jobs, runs))


main()
