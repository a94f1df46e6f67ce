"""The `fairmark` command. Each subcommand is a module with a `command`, imported only when it is used."""

import gc
import importlib
import sys

import click

from fairmark import __version__
from fairmark.errors import FairmarkError, MachineError

_COMMANDS = (
    "demo",
    "list",
    "grade",
    "check",
    "new",
    "record",
    "verify",
    "play",
    "doctor",
    "pack",
    "export",
    "similarity",
)
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"fairmark.cli.{name}").command
        command.name = name
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="fairmark")
def _fairmark() -> None:
    """Grade programming assignments in Python and Java, and explain every lost point."""


def main() -> None:
    try:
        status = _fairmark.main(prog_name="fairmark", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except click.Abort:
        status = _stop("Interrupted. Nothing is half written; run the command again to resume.", _INTERRUPTED)
    except FairmarkError as error:
        status = _stop(f"error: {error}", error.exit_status)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        status = _stop(
            f"error: {place}{error.strerror or error}. Mend that, and run the command again.",
            MachineError.exit_status,
        )
    # Collecting everything on the way out would take a twentieth of a self-check.
    gc.freeze()
    sys.exit(status)


def _stop(message: str, status: int) -> int:
    from fairmark.reports.terminal import print_error

    print_error(message)
    return status
