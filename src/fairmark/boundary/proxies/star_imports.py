"""`from solution import *`. The reference fixes the names, so a submission can rebind no others."""

import importlib
from types import ModuleType

from fairmark.boundary import callers
from fairmark.boundary.remote import session_now


def public_names(module: ModuleType) -> list[str]:
    """The names to take from the submission. Those that the reference took from a library are bound here."""
    examination = session_now().attempt.examination
    prefix = f"star {module.__name__} "
    if examination.is_reference:
        names = session_now().exported_names(module)
        examination.import_allowances.update(f"{prefix}{name} {home}" for name, home in names.items())
    entries = [deed.split()[2:] for deed in sorted(examination.import_allowances) if deed.startswith(prefix)]
    # Else `math.isclose` in the test would be the student's own, or missing.
    for name, library, *member in (entry for entry in entries if len(entry) > 1):
        # The test never imports it, and yet may look at files or a clock with it.
        session_now().attempt.learn_otherwise()
        found = importlib.import_module(library)
        callers.caller().f_globals[name] = getattr(found, member[0]) if member else found
    return [entry[0] for entry in entries if len(entry) == 1]
