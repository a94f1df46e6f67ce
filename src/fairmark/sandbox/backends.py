"""Chooses a sandbox, and proves it before it is trusted."""

import errno
import importlib.util
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fairmark.model.assignment import Limits
from fairmark.model.errors import CourseError, MachineError
from fairmark.model.spelling import suggestion
from fairmark.sandbox import run_folder
from fairmark.sandbox.base import Launch, Sandbox
from fairmark.sandbox.view import View, system_view

if TYPE_CHECKING:
    from fairmark.sandbox.template import Template

CONFINING = ("bubblewrap", "landlock")
# For a container that serves one student: a uid without rights, kept from secrets by their modes alone.
OWN_USER = "own-user"
NONE = "none"
_PROBE_PATIENCE = 60
_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM)


@dataclass(frozen=True)
class Backend:
    name: str
    hidden: tuple[Path, ...] = ()

    def open(
        self,
        visible: tuple[Path, ...] = (),
        resident: tuple[str, ...] = (),
        template: "Template | None" = None,
    ) -> Sandbox:
        if self.name == NONE:
            from fairmark.sandbox.unconfined import Unconfined

            return Unconfined(resident)
        from fairmark.sandbox.confined import Confined

        return Confined(self.name, self._view(visible), resident, template)

    def template(self, resident: tuple[str, ...], preparation: object) -> "Template | None":
        """For opening many sandboxes with this resident program, which is given `preparation` only once."""
        if self.name == NONE:
            return None
        from fairmark.sandbox.confined import can_use_a_template
        from fairmark.sandbox.template import Template

        return Template(resident, preparation) if can_use_a_template(self.name) else None

    def _view(self, visible: tuple[Path, ...]) -> View:
        # Other students' scratch folders, of this run and of others, are in the temporary folder.
        return system_view().showing(visible).hiding([*self.hidden, _temporary_folder()])


def _temporary_folder() -> Path:
    """The system's, in which the run has its own."""
    folder = Path(tempfile.gettempdir())
    return folder.parent if folder.name.startswith(run_folder.PREFIX) else folder


def choose(names: tuple[str, ...] = CONFINING) -> tuple[str, list[str]]:
    """The best sandbox that works here, and why each better one does not."""
    wanted = os.environ.get("FAIRMARK_SANDBOX")
    if wanted and wanted not in (*names, NONE):
        raise CourseError(f"FAIRMARK_SANDBOX cannot be '{wanted}'. {suggestion(wanted, [*names, NONE])}")
    problems: list[str] = []
    for name in [name for name in names if wanted in (name, None, "")]:
        if (problem := problem_with(name)) is None:
            return name, problems
        problems.append(f"{name}: {problem}")
    if wanted in names:
        raise MachineError(f"FAIRMARK_SANDBOX asks for {problems[0]}")
    return NONE, problems or ["FAIRMARK_SANDBOX turns it off."]


def problem_with(name: str) -> str | None:
    if sys.platform != "linux" or not hasattr(os, "fork") or not importlib.util.find_spec("resource"):
        return "it needs Linux. Grade in WSL 2, a container or a virtual machine."
    from fairmark.sandbox import bubblewrap, landlock, seccomp

    if not seccomp.supported():
        return "it needs an x86-64 or 64-bit Arm processor."
    if name == "bubblewrap" and bubblewrap.program() is None:
        return f"it is not installed. Install it with: {bubblewrap.INSTALL}"
    if name == "landlock" and landlock.version() < landlock.LEAST_VERSION:
        return "it needs Linux 6.2 or later, with Landlock switched on."
    if name == OWN_USER and (os.getuid() or landlock.closed_to_others(system_view(), Path("/"))):
        return "it needs root, and a Python that every user may read."
    try:
        return _probe(name)
    except (MachineError, OSError) as error:
        # That is no reason to settle for a weaker sandbox, or for none.
        if isinstance(error, OSError) and error.errno in _SHORTAGES:
            raise MachineError(
                f"A sandbox could not start in {_temporary_folder()}: {error.strerror}. "
                "Mend that, and run the command again."
            ) from None
        return str(error)


def _probe(name: str) -> str | None:
    import socket

    with tempfile.TemporaryDirectory() as shown, socket.create_server(("127.0.0.1", 0)) as listener:
        # The hardest case: a secret that anyone may read, inside a folder that the sandbox can see.
        secret = Path(shown).resolve() / "hidden" / "secret"
        secret.parent.mkdir()
        secret.write_text("secret")
        secret.parent.chmod(0o700 if name == OWN_USER else 0o777)
        os.chmod(shown, 0o755)
        backend = Backend(name, (secret.parent,))
        with backend.open((secret.parents[1],), ("fairmark.sandbox.guest.canary",)) as sandbox:
            canary = sandbox.start(Launch(Limits()))
            canary.write(f"{secret}\0{listener.getsockname()[1]}".encode(), _PROBE_PATIENCE)
            worked = (canary.read(_PROBE_PATIENCE) or b"").decode()
            complaint = canary.stderr.read_new(1000).decode(errors="replace").strip()
            canary.close()
    if not worked.startswith("work"):
        return f"a program could not run in it. {complaint}"
    return None if worked == "work" else f"it let a program {worked.removeprefix('work, ')}."
