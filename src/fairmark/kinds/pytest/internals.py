"""All that fairmark uses of pytest beyond its public interface. Look here first when pytest is upgraded."""

import os
import sys
import traceback
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import ConftestImportFailure, _prepareconfig, default_plugins
from _pytest.logging import catching_logs
from _pytest.monkeypatch import derive_importpath
from _pytest.warnings import catch_warnings_for_item

__all__ = ["derive_importpath"]

PLUGIN_MODULES = [f"_pytest.{name}" for name in default_plugins]
_FOR_GOOD = ExitStack()


def start_session(options: list[str]) -> pytest.Session:
    """What `pytest.main` does up to the point where it would collect. Nothing is ever undone."""
    os.environ["PYTEST_VERSION"] = pytest.__version__
    config = _prepareconfig(options, None, prog="pytest")
    session = pytest.Session.from_config(config)
    config._do_configure()
    config.hook.pytest_sessionstart(session=session)
    _FOR_GOOD.enter_context(catch_warnings_for_item(config, config.hook, "collect", None))
    logs: Any = config.pluginmanager.get_plugin("logging-plugin")
    _FOR_GOOD.enter_context(catching_logs(logs.log_cli_handler, logs.log_cli_level))
    _FOR_GOOD.enter_context(catching_logs(logs.log_file_handler, logs.log_file_level))
    # conftest.py is loaded with each submission, which pytest would think too late for `pytest_plugins`.
    config.pluginmanager._using_pyargs = True
    # A Fault is no Exception. pytest would let it leave a fixture half made, for the next check.
    for module in ("_pytest.fixtures", "_pytest.runner"):
        vars(sys.modules[module])["TEST_OUTCOME"] = BaseException
    return session


def set_temporary_folder(config: pytest.Config, folder: Path) -> None:
    config._tmp_path_factory._basetemp = folder  # type: ignore[attr-defined]


def skip_tracebacks(node: pytest.Item | pytest.Collector) -> None:
    """pytest's rendering of a traceback takes longer than most checks."""
    vars(node)["repr_failure"] = vars(node)["_repr_failure_py"] = lambda *args, **named: ""


def parameters_of(item: pytest.Item) -> dict[str, Any]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def direct_parameters(item: pytest.Function) -> dict[str, Any]:
    """Those that `parametrize` gives as they are, and not through a fixture."""
    definitions = item._fixtureinfo.name2fixturedefs
    return {
        name: value
        for name, value in parameters_of(item).items()
        if name in definitions and definitions[name][-1].func.__name__ == "get_direct_param_fixture_func"
    }


def collection_error(report: pytest.CollectReport) -> BaseException:
    error: BaseException = report.call.excinfo.value
    return error


def unwrapped(error: BaseException) -> BaseException:
    """What a file raised as pytest imported it."""
    while isinstance(error, pytest.Collector.CollectError | ConftestImportFailure) and error.__cause__:
        error = error.__cause__
    return error


def is_timeout(failure: BaseException) -> bool:
    frames = traceback.walk_tb(failure.__traceback__)
    return any(frame.f_globals.get("__name__") == "pytest_timeout" for frame, _ in frames)


def not_raised(message: str) -> str | None:
    """The exceptions that `pytest.raises` waited for in vain, if that is what this failure says."""
    _, found, wanted = message.partition("DID NOT RAISE")
    is_its = found and message.startswith(found)
    return wanted.replace("<class '", "").replace("'>", "").strip() if is_its else None
