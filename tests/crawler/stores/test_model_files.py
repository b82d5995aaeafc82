import pytest

from blogtrawl.crawler.folder.control import submit
from blogtrawl.crawler.stores import model_files
from blogtrawl.crawler.workers.pages.choice import model_in_use
from blogtrawl.models.detector.model import PageModel
from blogtrawl.storage import rounds
from blogtrawl.storage.commands import UseModel
from blogtrawl.storage.folder import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder.create(tmp_path / "crawl")


def test_the_model_given_last_is_used_and_giving_it_again_undoes_nothing(folder, tmp_path):
    model = PageModel.load()
    for name in "AB":
        model.version = name
        model.save(tmp_path / f"{name}.npz")

    def give(name):
        for command in model_files.adopt(folder, "page_model", tmp_path / f"{name}.npz"):
            submit(folder, command)
        return model_in_use(folder)

    assert [PageModel.load(give(name)).version for name in "ABA"] == ["A", "B", "A"]
    submit(folder, UseModel("page_model", "models/page-1.npz"))
    assert give("A") == folder.models / "page-1.npz"
    assert PageModel.load(give("B")).version == "B"


def test_pruning_keeps_the_recent_the_pinned_and_the_way_back(folder, monkeypatch):
    monkeypatch.setattr(model_files, "MODELS_KEPT", 2)
    folder.models.mkdir(exist_ok=True)
    with folder.control() as control:
        for number in range(1, 10):
            rounds.add_model(control, rounds.Model(number, number - 1))
            for kind in ("page", "twin"):
                (folder.models / f"{kind}-{number}.npz").touch()
        rounds.use_model(control, 2, "pinned")
        rounds.use_model(control, 6, "rolled back")

    model_files.prune(folder)

    kept = {f"{kind}-{number}" for kind in ("page", "twin") for number in (2, 5, 6, 8, 9)}
    assert {file.stem for file in folder.models.iterdir()} == kept
