"""`fairmark pack`."""

from pathlib import Path

import click

from fairmark.cli import options
from fairmark.errors import MachineError


@click.command()
@click.argument("name")
@click.option("--for", "target", type=click.Choice(["student", "gradescope"]), required=True)
@click.option("--out", type=options.FOLDER, required=True, help="The folder to write.")
@options.course_option
def command(name: str, target: str, out: Path, course: Path | None) -> int:
    """Pack an assignment for students, or for Gradescope."""
    raise MachineError("Packing is not built yet.")
