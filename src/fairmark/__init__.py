"""fairmark grades programming assignments.

The names in `__all__`, and those of `fairmark.structure`, are for tests to use. The rest is internal.
"""

# Until the command has started, an import would let Ctrl-C print a traceback.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from fairmark.attempts.programs import Completed, Dialogue, run, start
    from fairmark.attempts.verdict import declared_options, language, pending
    from fairmark.kinds.generated.declaring import generated

__version__ = "0.1.0"
__all__ = ["Completed", "Dialogue", "declared_options", "generated", "language", "pending", "run", "start"]

# Imported on first use, so that the command line starts without them.
_HOMES = {
    "generated": "fairmark.kinds.generated.declaring",
    **dict.fromkeys(("Completed", "Dialogue", "run", "start"), "fairmark.attempts.programs"),
    **dict.fromkeys(("declared_options", "language", "pending"), "fairmark.attempts.verdict"),
}


def __getattr__(name: str) -> object:
    import importlib

    if name == "structure":
        return importlib.import_module("fairmark.structure")
    if name not in _HOMES:
        raise AttributeError(f"module 'fairmark' has no attribute '{name}'")
    return getattr(importlib.import_module(_HOMES[name]), name)
