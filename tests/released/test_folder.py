"""A folder written by the first release keeps working. make.py tells how it was made."""

import json
import tarfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from blogtrawl.crawler.actions.predicting import typed_link
from blogtrawl.crawler.workers.links.predicting import link_model_of, load_predictor
from blogtrawl.crawler.workers.links.round import run_round
from blogtrawl.models.detector.examples import load_examples
from blogtrawl.models.detector.model import PageModel
from blogtrawl.storage.folder import Folder
from tests.clusters import LoopCluster
from tests.web import Crawl, Site, post, wait_for

HERE = Path(__file__).parent
PORTS = (28461, 28462, 28463)
USER_LABELS = {
    "https://web-diary1.example/2024/03/walk-0": "blog",
    "https://web-diary2.example/2024/03/walk-0": "non-blog",
    "https://web-shop1.example/products/lamp-0": "non-blog",
}
LABEL_OF_A_WAITING_URL = {"http://127.0.0.1:28461/docs/entry-number-0": "blog"}


@pytest.fixture
def released(tmp_path):
    with tarfile.open(HERE / "folder.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Crawl(tmp_path / "crawl")


@pytest.fixture
def sites():
    """Servers at the addresses that the folder's waiting links name. Another run of the tests may hold them briefly."""
    started = [Site({"*": lambda request: post(request.headers["Host"] + request.path)}) for _ in PORTS]
    for site, port in zip(started, PORTS, strict=True):
        site.stop()
        site._address = ("127.0.0.1", port)
        wait_for(lambda site=site: starts(site))
    yield started
    for site in started:
        site.stop()


def starts(site):
    with suppress(OSError):
        site.start()
        return True
    return False


def records(cli, *arguments):
    code, out, err = cli(*arguments)
    assert code == 0, err
    return [json.loads(line) for line in out.splitlines()]


def user_labels(crawl):
    return dict(crawl.query("SELECT url, label FROM pages WHERE label_source = 'user'"))


def test_it_opens_resumes_and_trains_with_its_labels_and_its_model(released, sites, cli):
    [status] = records(cli, "status", released.path, "--json")
    assert (status["waiting"], status["model"]) == (13, "models/page-1.npz")
    assert released.query("SELECT model, count(*) FROM pages GROUP BY model") == [("round-1", 360)]
    assert user_labels(released) == USER_LABELS
    assert {page["model"] for page in records(cli, "export", released.path, "-o", "-")} == {"round-1"}

    waiting = {url for url, fate in released.fates.items() if fate == "waiting"}
    released.run(max_pages=1000)
    assert sum(len(site.paths) for site in sites) >= len(waiting)
    assert waiting <= {url for (url,) in released.query("SELECT url FROM pages WHERE model = 'round-1'")}

    [trained] = records(cli, "train", released.path, "--json")
    assert trained["number"] == 2
    assert trained["decision"] in ("promoted", "refused")
    assert run_round(released.folder).number == 2
    assert user_labels(released) == USER_LABELS | LABEL_OF_A_WAITING_URL


def test_its_models_give_the_scores_that_they_gave(released):
    expected = json.loads((HERE / "scores.json").read_text())
    folder = Folder.open(released.path)

    page_model = PageModel.load(folder.models / "page-1.npz")
    examples = load_examples(folder.models / "starter.npz")[:4]
    assert np.allclose([page_model.log_odds(each.vector) for each in examples], expected["pages"], atol=1e-4)

    link_model = link_model_of(folder)
    assert {name: [link_model.worth[name], link_model.post[name]] for name in expected["links"]} == expected["links"]
    (prediction,) = load_predictor(folder).predict([typed_link("Notes on my violin")])
    assert set(" ".join(prediction.words).split()) == set(" ".join(expected["words"]).split())


async def test_a_clusters_folder_exports_gathers_and_resumes(tmp_path, sites, cli):
    with tarfile.open(HERE / "cluster.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    head = tmp_path / "crawl"

    assert len(cli("export", head, "-o", "-")[1].splitlines()) == 6
    assert cli("gather", head, tmp_path / "whole")[0] == 0
    gathered = Crawl(tmp_path / "whole").corpus
    assert Crawl(tmp_path / "whole").query("SELECT * FROM pseudonym_key") == Crawl(head).query(
        "SELECT * FROM pseudonym_key"
    )
    cluster = LoopCluster(head)
    assert gathered == cluster.corpus and cluster.shard(0).corpus and cluster.shard(1).corpus
    status = await cluster.run(max_pages=None)

    assert (status.ending, status.pages) == ("nothing-left", 12)
    assert sum(len(site.paths) for site in sites) == 6, "nothing is fetched twice"
