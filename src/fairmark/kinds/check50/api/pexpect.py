"""Suites take `EOF` from pexpect. The rest of it starts programs outside the sandbox."""

from fairmark.kinds.check50.check_run import current_run
from fairmark.kinds.check50.failures import EOF

__all__ = ["EOF"]


def spawn(*args: object, **named: object) -> None:
    current_run().refuse("pexpect.spawn")


run = spawnu = spawn
