import pytest

from desk.sitting import copy_of, graded_course


@pytest.fixture(scope="session")
def graded(tmp_path_factory):
    """Never changed."""
    return graded_course(tmp_path_factory.mktemp("graded"))


@pytest.fixture
def course(graded, tmp_path):
    return copy_of(graded, tmp_path)


@pytest.fixture
def out(course):
    return course / "out"
