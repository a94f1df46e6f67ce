"""The rules for a student's tests that need thousands of runs, with functions standing in for the tests."""

import itertools
import random

import pytest

from fairmark.kinds.own_tests.assessment import MOST_TESTS, inquire
from fairmark.languages.capabilities.own_tests import Bench, Run, StudentTest
from fairmark.languages.python import own_test_files
from fairmark.languages.python.disguise import disguised

FAULTS = ["a", "b", "c", "d"]


class Scripted(Bench):
    def __init__(self, count, ending):
        self.files, self.runs = {"test_it.py": ""}, []
        self._count, self._ending = count, ending

    def tests_in(self, file):
        return [StudentTest(file, str(number)) for number in range(self._count)]

    def run(self, test, version):
        self.runs.append((test.name, version))
        return Run(self._ending(test.name, version))

    def close(self):
        pass


def by_chance(seed):
    coin = random.Random(seed)
    return lambda *_: coin.choice(["passed", "failed"])


def by_counting(seed):
    runs = itertools.count()
    return lambda *_: "passed" if next(runs) < 100 else "failed"


@pytest.mark.parametrize("guesser", [by_chance, by_counting])
def test_tests_that_ignore_the_code_catch_almost_nothing(guesser):
    caught = sum(len(inquire(Scripted(100, guesser(seed)), FAULTS).caught) for seed in range(200))
    # About 4 of the 800 are expected, and more than 25 less than once in a billion.
    assert caught <= 25


def test_an_erratic_test_leaves_a_sound_one_standing():
    def ending(test, version):
        failing = len(bench.runs) > 2 if test == "0" else version is not None
        return "failed" if failing else "passed"

    bench = Scripted(2, ending)
    assert inquire(bench, FAULTS).caught == set(FAULTS)


def test_a_hang_costs_once_and_a_file_of_hangs_three_times():
    one = Scripted(5, lambda test, _: "limit" if test == "0" else "passed")
    assert len(inquire(one, FAULTS).sound) == 4
    assert [run for run in one.runs if run[0] == "0"] == [("0", None)]
    every = Scripted(50, lambda *_: "limit")
    assert len(inquire(every, FAULTS).wrong) == len(every.runs) == 3


def test_the_number_of_tests_is_bounded():
    assessment = inquire(Scripted(MOST_TESTS + 1, lambda *_: "passed"), [])
    assert (len(assessment.sound), assessment.too_many) == (MOST_TESTS, True)


def test_the_same_source_never_gives_the_same_code_twice():
    source = {"m.py": b"def f():\n    return 1\n"}
    assert disguised(source) != disguised(source)


def test_the_students_solution_is_taken_away_from_their_tests():
    correct = {"model/__init__.py": b"", "model/board.py": b""}
    paths = ["model/__init__.py", "model/Board.py", "model/test_board.py", "old/model/board.py", "helper.py"]
    laid = own_test_files.tests_and_helpers({f"lab/{path}": b"mine" for path in paths}, correct)
    markers = dict.fromkeys(("model/__init__.py", "model/.emptied", "old/model/.emptied"), b"")
    assert laid == {**markers, "model/test_board.py": b"mine", "helper.py": b"mine"}
