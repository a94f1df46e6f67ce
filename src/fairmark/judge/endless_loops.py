"""Spares the wait for a time limit that the same code has already run into, on the very same requests.

A host starts from fresh state, so all that it knows is its limits, its folder and the messages that it was
sent. Where those repeat, a deterministic program runs out of time again.
"""

import hashlib
from collections import defaultdict
from typing import Any

from fairmark.attempts.context import Attempt, Observer
from fairmark.languages.host import Host
from fairmark.languages.wire import frames
from fairmark.model.faults import Fault

# One timeout may be the machine's doing, and must not spread to other checks.
_TIMEOUTS_TO_BELIEVE = 2


class EndlessLoops(Observer):
    """Of one submission. It costs nothing until a check has timed out."""

    def __init__(self) -> None:
        self.is_needed = False
        # By a digest of all that a host was given: each time, the fault and what it had printed.
        self._timeouts: defaultdict[bytes, list[tuple[Fault, bytes, bytes]]] = defaultdict(list)

    def host_started(self, attempt: Attempt, host: Host) -> None:
        if not self.is_needed:
            return
        send, abort = host.send, host.abort
        given, is_known = hashlib.sha256(repr(host.limits).encode()), True

        def sending(message: dict[str, Any]) -> None:
            nonlocal is_known
            if is_known := is_known and host.scratch.is_untouched():
                given.update(frames.pack(message))
            if is_known and len(earlier := self._timeouts.get(given.digest(), [])) >= _TIMEOUTS_TO_BELIEVE:
                fault, stdout, stderr = earlier[-1]
                again = abort(Fault(fault.status, *fault.reason, frames=fault.frames))
                host.stdout[:], host.stderr[:] = stdout, stderr
                raise again
            send(message)

        def aborting(fault: Fault) -> Fault:
            was_running = not host.closed
            abort(fault)
            # Only CPU time counts. Its subclasses depend on the machine's load.
            if was_running and is_known and type(fault) is Fault and fault.status == "timeout":
                self._timeouts[given.digest()].append((fault, bytes(host.stdout), bytes(host.stderr)))
            return fault

        vars(host).update(send=sending, abort=aborting)
