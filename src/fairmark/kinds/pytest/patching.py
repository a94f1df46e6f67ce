"""Tells the surroundings what `monkeypatch` and `mock.patch` are about to change."""

import functools
import os
import sys
import unittest
from collections.abc import Callable
from typing import Any

import pytest

from fairmark.boundary.proxies import introspection
from fairmark.boundary.proxies.objects import RemoteFunction
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.remote import is_remote
from fairmark.boundary.session import running_session
from fairmark.boundary.surroundings.needs import Needs
from fairmark.kinds.pytest.internals import derive_importpath

# What ends a test with a verdict of its own, so that the student's code must never raise it.
SIGNALS = (unittest.SkipTest, pytest.skip.Exception, pytest.fail.Exception, pytest.exit.Exception)


def install(needs: Needs) -> None:
    _before(pytest.MonkeyPatch, "setattr", _member_changes)
    _before(pytest.MonkeyPatch, "delattr", _member_changes)
    _before(pytest.MonkeyPatch, "setitem", lambda _, dic, name, value: _items_change(dic, {name: value}))
    if needs.mocks:
        from unittest import mock

        # The package of that name is a copy of this module, whose patches we would not see.
        sys.modules["mock"] = mock
        _before(mock._patch_dict, "_patch_dict", _dictionary_changes)
        patcher: Any = mock._patch
        patcher.__enter__ = _entering(patcher.__enter__)


def _before(owner: type, name: str, notice: Callable[..., None]) -> None:
    original = getattr(owner, name)

    @functools.wraps(original)
    def noticing(*args: Any, **named: Any) -> Any:
        notice(*args, **named)
        return original(*args, **named)

    setattr(owner, name, noticing)


def _member_changes(_: object, target: Any, name: Any = None, *rest: object, **named: object) -> None:
    if type(target) is str:
        name, target = derive_importpath(target, raising=False)
    running_session().surroundings.watch(target, name)


def _dictionary_changes(patcher: Any) -> None:
    known = {"os.environ": os.environ, "sys.modules": sys.modules}
    target = known.get(patcher.in_dict) if type(patcher.in_dict) is str else patcher.in_dict
    _items_change(target, patcher.values)


def _items_change(target: object, items: dict[Any, Any]) -> None:
    if target is os.environ:
        running_session().surroundings.named_variables.update(items)
    elif target is sys.modules and items:
        raise unsupported(running_session().attempt, "a patch of sys.modules")


def _entering(enter: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def entering(patcher: Any) -> Any:
        target = patcher.getter()
        running_session().surroundings.watch(target, patcher.attribute)
        settings = patcher.autospec, patcher.new_callable
        try:
            if is_remote(target):
                _imitate(patcher, target)
            return enter(patcher)
        finally:
            patcher.autospec, patcher.new_callable = settings

    return entering


def _imitate(patcher: Any, target: object) -> None:
    """mock looks inside a function to make its double, and a proxy has no inside."""
    from unittest import mock

    session = running_session()
    may_be_async = session.surroundings.needs.coroutines and session.mirrors
    chooses = patcher.new is mock.DEFAULT and not (patcher.new_callable or patcher.spec or patcher.spec_set)
    if patcher.autospec is not True and not (chooses and may_be_async):
        return
    patcher.target = target
    original, _ = patcher.get_original()
    if patcher.autospec is True:
        if type(original) is not RemoteFunction:
            raise unsupported(
                session.attempt, "autospec on something of the submission's that is not a plain function"
            )
        patcher.autospec = introspection.double_of(original)
    elif type(original) is RemoteFunction and introspection.is_async(original):
        patcher.new_callable = mock.AsyncMock
