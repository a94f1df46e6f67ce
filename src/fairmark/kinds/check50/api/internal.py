"""`check50.internal`: the part of it that is documented for extensions."""

from collections.abc import Callable

from fairmark.kinds.check50.check_run import current_run


class register:
    @staticmethod
    def before_every(func: Callable[[], object]) -> None:
        current_run().before.append(func)

    @staticmethod
    def after_every(func: Callable[[], object]) -> None:
        current_run().after.append(func)

    # Each check imports the suite for itself.
    after_check = after_every


def __getattr__(name: str) -> object:
    if name not in ("check_dir", "run_dir", "check_running"):
        raise AttributeError(f"fairmark's check50.internal has no {name}")
    run = current_run()
    return {"check_dir": run.folder, "run_dir": run.scratch.work, "check_running": run.has_begun}[name]
