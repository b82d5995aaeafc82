import pytest

from blogtrawl.crawler.actions.learning import train
from tests.learning import copy_of, learning_folder, world


@pytest.fixture(scope="session")
def _small(tmp_path_factory):
    return learning_folder(tmp_path_factory.mktemp("learning") / "small", world("web", 40, 2))


@pytest.fixture
def small(_small, tmp_path):
    """160 pages from 80 sites: less than a batch."""
    return copy_of(_small, tmp_path / "small")


@pytest.fixture(scope="session")
def _promoted(_small, tmp_path_factory):
    folder = copy_of(_small, tmp_path_factory.mktemp("learning") / "promoted")
    train(folder, lambda _: None)
    return folder


@pytest.fixture
def promoted(_promoted, tmp_path):
    """The same, after a round that promoted model 1."""
    return copy_of(_promoted, tmp_path / "promoted")


@pytest.fixture(scope="session")
def _two_batches(tmp_path_factory):
    return learning_folder(tmp_path_factory.mktemp("learning") / "large", world("web", 5, 201))


@pytest.fixture
def two_batches(_two_batches, tmp_path):
    """2,010 pages from ten sites."""
    return copy_of(_two_batches, tmp_path / "large")
