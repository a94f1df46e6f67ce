"""Does one piece of work in a fork that does not outlive whoever asked for it."""

import os
import select
import signal
from collections.abc import Callable
from typing import BinaryIO

from fairmark.sandbox.guest import kernel
from fairmark.sandbox.scratch import remove_left_by


def in_fork(work: Callable[[], bytes], abandon_when_closed: BinaryIO, inherited: BinaryIO) -> bytes | None:
    """What `work` returned, or None if the fork died."""
    source, sink = os.pipe()
    pid = os.fork()
    if pid == 0:
        status = 1
        try:
            kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
            for descriptor in (source, inherited.fileno(), abandon_when_closed.fileno()):
                os.close(descriptor)
            with open(sink, "wb") as stream:
                stream.write(work())
            status = 0
        finally:
            os._exit(status)
    os.close(sink)
    with open(source, "rb") as stream:
        events = select.poll()
        events.register(stream, select.POLLIN)
        events.register(abandon_when_closed, select.POLLHUP)
        if source not in dict(events.poll()):
            # Its supervisor then ends the student's processes.
            os.kill(pid, signal.SIGKILL)
        answer = stream.read()
    if os.waitpid(pid, 0)[1] == 0:
        return answer
    remove_left_by(pid)
    return None
