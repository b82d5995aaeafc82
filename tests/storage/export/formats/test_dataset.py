import hashlib
import json

import pytest

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.models.detector.model import PageModel
from blogtrawl.storage.export import batching
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.formats import dataset
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.rounds import Model, Round, add_model, add_round, model_file
from tests.corpora import change, exported, post, store, varied


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Hugging Face's own loader, with no network."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    import datasets

    return lambda folder: datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))


def blogs(numbers):
    return [post(f"https://blog{number}.org/{name}") for number in numbers for name in "ab"]


def sites_by_split(folder, load):
    return {name: set(split["site"]) for name, split in load(folder).items()}


def test_splits_share_no_site_and_stay_the_same_as_the_crawl_grows(tmp_path, load):
    crawl = store(tmp_path / "crawl", *blogs(range(40)))
    export(crawl, tmp_path / "before", unit="entries")
    export(store(crawl, *blogs(range(40, 80))), tmp_path / "after", unit="entries")
    before, after = sites_by_split(tmp_path / "before", load), sites_by_split(tmp_path / "after", load)
    assert list(after) == ["train", "validation", "test"]
    assert sum(map(len, after.values())) == len(set.union(*after.values())) == 80
    assert all(before[name] < after[name] for name in after)


def test_a_small_crawl_with_an_empty_split_loads_with_every_value(tmp_path, load):
    crawl = varied(tmp_path / "crawl")
    export(crawl, tmp_path / "corpus")
    splits = load(tmp_path / "corpus")
    assert len(splits) < 3
    assert {row["id"]: row for split in splits.values() for row in split} == {r["id"]: r for r in exported(crawl)[0]}


def test_the_manifest_lists_every_shard_with_its_checksum(tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_RECORDS", 5)
    monkeypatch.setattr(dataset, "SHARD_BYTES", 2000)
    folder = tmp_path / "corpus"
    export(store(tmp_path / "crawl", *blogs(range(20))), folder)
    files = json.loads((folder / "manifest.json").read_text())["files"]
    assert {folder / file["path"]: file["sha256"] for file in files} == {
        shard: hashlib.sha256(shard.read_bytes()).hexdigest() for shard in folder.glob("data/*")
    }
    assert (folder / "data/train-00001.parquet").exists()
    assert sum(file["records"] for file in files) == 40


def test_the_card_tells_how_the_corpus_was_made_but_not_by_whom(tmp_path):
    crawl = store(varied(tmp_path / "crawl"), post("https://cat.org/a", noai=True))
    change(crawl, "INSERT INTO meta VALUES ('settings', ?)", json.dumps({"topic": "a|b", "contact": "me@private.org"}))
    with Folder(crawl).control() as control:
        add_round(control, Round(1, 0, 0, "agreement", 0, 0, 0, 0, "promoted", "", 100, 0.93, 0.9))
        add_model(control, Model(1, 0))
    model = PageModel.load()
    model.version, model.scores = "m1", {}
    Folder(crawl).models.mkdir()
    model.save(crawl / model_file(1))
    export(crawl, tmp_path / "corpus", filters=Filters(label="blog"))
    card = (tmp_path / "corpus/README.md").read_text()
    for fact in (
        'language: ["en", "no"]',
        "3 pages from 2 sites",
        "Fetched from 2023-11-14 to 2023-11-14",
        "| `blog` | 3 |",
        "| `en` | 2 | 11 | 73.3% |",
        "| 2020 | 1 | 7 | 46.7% |",
        "| 1 to 9 | 2 | 3 | 15 | 100.0% |",
        "| model | model-labelled | 1 |",
        "| `m1` | 1 | accuracy 93.0% |",
        '| topic | `"a\\|b"` |',
        "keeps them) | 1 |",
        "| by --label | 1 |",
    ):
        assert fact in card
    assert "private.org" not in card + (tmp_path / "corpus/manifest.json").read_text()
