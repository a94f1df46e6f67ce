import builtins
import contextlib
import datetime
import importlib
import io
import logging
import os
import random
import runpy
import subprocess
import sys
import time
import unittest
import warnings
from unittest import mock

import pytest
import world
from objects import Basket
from world import factorial


def test_capsys(capsys):
    world.greet("Ada")
    assert capsys.readouterr() == ("Hello, Ada!\n", "done\n")


def test_capfd(capfd):
    world.greet("Ada")
    assert capfd.readouterr().out == "Hello, Ada!\n"


def test_redirected_stdout():
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        world.greet("Ada")
    assert printed.getvalue() == "Hello, Ada!\n"


@mock.patch("builtins.print")
def test_patched_print(printed):
    world.greet("Ada")
    printed.assert_any_call("Hello, Ada!")


def test_stdin(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n2\n"))
    assert world.ask() == 3
    assert capsys.readouterr().out == "First: Second: "


def test_monkeypatched_input(monkeypatch):
    answers = iter("12")
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    assert world.ask() == 3


def test_input_patched_in_the_module():
    with mock.patch("world.input", side_effect=["1", "2"]) as asked:
        assert world.ask() == 3
    assert asked.call_args_list == [mock.call("First: "), mock.call("Second: ")]


def test_assigned_input():
    real, builtins.input = builtins.input, lambda prompt: "4"
    try:
        assert world.ask() == 8
    finally:
        builtins.input = real


def test_interrupted_input():
    with mock.patch("builtins.input", side_effect=KeyboardInterrupt):
        assert world.ask_until_interrupted() == "bye"


def test_time(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 5)
    assert world.stamp() == 5
    monkeypatch.undo()
    assert world.stamp() > 10


def test_patch_comes_after_the_import():
    with mock.patch("time.monotonic", return_value=-1):
        assert world.started() != -1


def test_sleep():
    with mock.patch("time.sleep") as sleep:
        world.pause()
    sleep.assert_called_once_with(60)


def test_date(monkeypatch):
    class Fixed(datetime.date):
        @classmethod
        def today(cls):
            return cls(1999, 1, 1)

    monkeypatch.setattr(datetime, "date", Fixed)
    assert world.year() == 1999


def test_forbidden_built_in():
    with mock.patch("builtins.sorted", side_effect=AssertionError("sort it yourself")):
        assert world.ordered([2, 1]) == [1, 2]


def test_environment(monkeypatch):
    monkeypatch.setenv("COLOUR", "red")
    monkeypatch.setenv("PATH", os.environ["PATH"])
    assert (world.setting("COLOUR"), world.setting("PATH")) == ("red", os.environ["PATH"])
    monkeypatch.delenv("COLOUR")
    assert world.setting("COLOUR") is None


@mock.patch.dict(os.environ, {"WORLD_MODE": "fancy"})
def test_reload():
    assert importlib.reload(world).MODE == "fancy"


def test_arguments():
    with mock.patch.object(sys, "argv", ["program", "-v"]):
        assert world.arguments() == ["-v"]


def test_file_written(tmp_path):
    world.save(tmp_path / "note.txt", "hello")
    assert (tmp_path / "note.txt").read_text() == "hello"


def test_file_read_in_another_folder(tmp_path, monkeypatch):
    (tmp_path / "note.txt").write_text("one\ntwo\n")
    monkeypatch.chdir(tmp_path)
    assert world.first_line("note.txt") == "one"


def test_mock_open():
    with mock.patch("builtins.open", mock.mock_open(read_data="one\ntwo\n")) as opened:
        assert world.first_line("nowhere.txt") == "one"
    opened.assert_called_once_with("nowhere.txt")


def test_patched_path():
    with mock.patch("os.path.exists", return_value=True) as exists:
        assert world.exists("nowhere.txt")
    exists.assert_called_once()


def test_seed():
    random.seed(7)
    expected = random.getrandbits(60)
    random.seed(7)
    assert world.roll() == expected


def test_library_patched_through_the_module():
    with mock.patch("world.random.randint", return_value=9):
        assert world.die() == 9
    with mock.patch("world.random") as source:
        source.randint.return_value = 8
        assert world.die() == 8
    assert world.die() < 7


def test_patched_function():
    with mock.patch("world.fetch", return_value="double"):
        assert world.report() == "DOUBLE"
    assert world.report() == "REAL"


def test_spy_on_recursion():
    with mock.patch("world.factorial", wraps=factorial) as spy:
        factorial(80)
    assert spy.call_count == 79


def test_patched_static_method(monkeypatch):
    monkeypatch.setattr(Basket, "tax", lambda self: 5)
    assert Basket().price() == 15
    monkeypatch.undo()
    assert Basket().price() == 11


def test_autospec():
    basket = Basket()
    with mock.patch.object(Basket, "size", autospec=True, return_value=7) as size:
        assert len(basket) == 7
    size.assert_called_once_with(basket)
    assert len(basket) == 0


def test_exit():
    with pytest.raises(SystemExit) as caught:
        world.leave()
    assert caught.value.code == 2


def test_warning():
    with pytest.warns(DeprecationWarning, match="use new"):
        world.old()


def test_warning_as_an_error():
    with warnings.catch_warnings(), pytest.raises(DeprecationWarning):
        warnings.simplefilter("error")
        world.old()


def test_caplog(caplog):
    world.work()
    with caplog.at_level(logging.INFO):
        world.work()
    assert caplog.record_tuples == [("world", logging.INFO, "worked for 2 s")]


def test_import_runs_again(capsys):
    for _ in range(2):
        sys.modules.pop("script", None)
        importlib.import_module("script")
    assert capsys.readouterr().out == "loaded\n" * 2


def test_run_as_main(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("4\n"))
    runpy.run_path("script.py", run_name="__main__")
    assert capsys.readouterr().out.split()[-1] == "8"


def test_subprocess():
    done = subprocess.run([sys.executable, "script.py"], input="4\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[-1]) == (0, "8")


class TestUnittest(unittest.TestCase):
    def test_logs(self):
        with self.assertLogs("world", "INFO") as logs:
            world.work()
        self.assertEqual(logs.output, ["INFO:world:worked for 2 s"])

    def test_warns(self):
        self.assertWarns(DeprecationWarning, world.old)
