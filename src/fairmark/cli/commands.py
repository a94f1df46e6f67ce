"""The group of subcommands. Each is a module with a `command`, imported only when it is used."""

import contextlib
import importlib
import sys

import click

from fairmark import __version__
from fairmark.model.errors import FairmarkError, MachineError

_COMMANDS = (
    "demo",
    "list",
    "grade",
    "mark",
    "check",
    "new",
    "record",
    "verify",
    "play",
    "doctor",
    "pack",
    "export",
    "term",
    "similarity",
)
_OPEN_FILES = 4096
_NO_THREAD = "can't start new thread"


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
@click.pass_context
def _fairmark(context: click.Context) -> None:
    """Grade programming assignments in Python and Java, and explain every lost point."""
    from fairmark.sandbox.run_folder import run_folder

    _allow_open_files()
    context.with_resource(run_folder())


def _allow_open_files() -> None:
    """A shell's own limit may be as low as 256, and each judge and check holds several."""
    if sys.platform != "win32":
        with contextlib.suppress(ImportError, OSError, ValueError):
            import resource

            soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
            if 0 <= soft < _OPEN_FILES:
                resource.setrlimit(
                    resource.RLIMIT_NOFILE, (hard if 0 <= hard < _OPEN_FILES else _OPEN_FILES, hard)
                )


def run() -> int:
    """Returns the exit status. An interruption is the caller's to report."""
    try:
        status: int | None = _fairmark.main(prog_name="fairmark", standalone_mode=False)
        return status or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    except FairmarkError as error:
        return _stop(error)
    except ModuleNotFoundError as error:
        from fairmark.cli.extras import advice_for

        if advice := advice_for(error):
            return _stop(advice)
        raise
    except OSError as error:
        return _refused(f"{error.filename}: " * bool(error.filename) + str(error.strerror or error))
    except MemoryError:
        return _refused("The machine has no memory left")
    except RuntimeError as error:
        if error.args != (_NO_THREAD,):
            raise
        return _refused("The machine allows no more threads or processes")


def _refused(cause: str) -> int:
    return _stop(MachineError(f"{cause}. Mend that, and run the command again."))


def _stop(error: FairmarkError) -> int:
    try:
        from fairmark.reports.terminal import print_error
    except OSError:  # Too few descriptors are left even for an import.
        print(f"error: {error}", file=sys.stderr)
    else:
        print_error(f"error: {error}")
    return error.exit_status
