"""The `fairmark` command. It imports next to nothing until Ctrl-C can be answered without a traceback."""

import _signal  # type: ignore[import-not-found]
import gc
import sys

_ENDING_SIGNALS = [
    getattr(_signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(_signal, name)
]
_KILLED_BY = 128
_OBJECTS_PER_COLLECTION = 20_000


def main() -> None:
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    # Imports and results make many objects and little garbage.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        try:
            _handle_signals(interrupt)
            sys.unraisablehook = _unless_interrupted
            from fairmark.cli.commands import run

            status = run()
        finally:
            _handle_signals(_signal.SIG_DFL)
    except BaseException as error:
        # An import that is interrupted may raise something else.
        if not received and not isinstance(error, KeyboardInterrupt):
            raise
        status = _KILLED_BY + (received or [_signal.SIGINT])[0]
        try:  # noqa: SIM105 (contextlib is slow to import)
            print("Interrupted. Nothing is half written; run the command again to resume.", file=sys.stderr)
        except OSError:  # The terminal has closed.
            pass
    # Collecting everything on the way out would take a twentieth of a self-check.
    gc.freeze()
    sys.exit(status)


def _handle_signals(handler: object) -> None:
    for number in _ENDING_SIGNALS:
        # As under nohup.
        if _signal.getsignal(number) != _signal.SIG_IGN:
            _signal.signal(number, handler)


def _unless_interrupted(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that strikes in a finaliser, and imports run many. So it is sent again."""
    if unraisable.exc_type is KeyboardInterrupt:
        import _thread
        import time

        def again() -> None:
            time.sleep(0.01)
            _thread.interrupt_main()

        _thread.start_new_thread(again, ())
    else:
        sys.__unraisablehook__(unraisable)
