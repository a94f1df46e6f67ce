"""`fairmark mark`."""

import getpass
import threading
import webbrowser
from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any that is free.")
@click.option("--as", "marker", metavar="NAME", help="Who is marking. Default: your user name.")
@click.option("--section", metavar="S", help="Show only this section of the roster.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(folder: Path, port: int, marker: str | None, section: str | None, no_browser: bool) -> int:
    """Mark by hand, in the browser: DIR is the --out folder of `grade`, or a marker's pack."""
    from fairmark.desk.server import DeskServer
    from fairmark.desk.workspace import Workspace

    desk = Workspace(folder, _user_name() if marker is None else marker, section)
    server = DeskServer(desk, port)
    click.echo(f"The desk is open, until you press Ctrl-C, at {server.address}")
    if not no_browser:
        # A browser that runs in the terminal does not return.
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
    return 0


def _user_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        raise click.UsageError("Say who is marking, with --as NAME.") from None
