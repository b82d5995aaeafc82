import asyncio
import shutil
from pathlib import Path

from blogtrawl.crawler.actions.labelling import label_pages
from blogtrawl.crawler.actions.reviewing.desk import Answer, Desk, SiteAnswer
from blogtrawl.crawler.cluster.driver.head import SAMPLE_STEP, sample_size
from blogtrawl.crawler.folder.control import submit, submit_labels
from blogtrawl.crawler.workers.jobs import has_work, work_until_done
from blogtrawl.models.detector import model
from blogtrawl.models.links.model import LinkModel
from blogtrawl.storage.commands import UseModel
from blogtrawl.storage.ids import public_id, url_id
from blogtrawl.storage.records import UserLabel
from blogtrawl.storage.shards.sample import SampleCursor, SampleRequest, take_sample
from tests.clusters import SHARDS, linked_pair
from tests.web import Crawl


def test_the_sample_stays_small_however_large_the_crawl():
    assert sample_size(SAMPLE_STEP) == SAMPLE_STEP
    assert sample_size(10**9) < 20 * SAMPLE_STEP


async def test_a_thin_sample_has_every_site_and_every_labelled_page(cluster, web, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.cluster.driver.head.sample_size", lambda pages: 0)
    first, second = linked_pair(web)
    await asyncio.to_thread(submit_labels, cluster.folder, [UserLabel(second.at("/1"), "non-blog")], "table")

    await cluster.run(first.url)

    labelled = "SELECT url FROM pages WHERE label_source = 'user'"
    assert cluster.shard(1).query(labelled) == Crawl(cluster.path).query(labelled) == [(second.at("/1"),)]
    assert Crawl(cluster.path).corpus == {second.at("/1")}
    assert dict(Crawl(cluster.path).query("SELECT name, pages FROM sites")) == {first.host: 5, second.host: 4}
    assert label_pages(cluster.folder, [UserLabel(second.at("/2/"), "blog")]).matched == 1
    desk = Desk(cluster.folder)
    assert desk.label_page(Answer(public_id(url_id(first.at("/0"))), "blog"))["labels"] == 3
    assert desk.label_site(SiteAnswer(first.host, "non-blog"))["labels"] == 4
    newest = take_sample(cluster.shard(1).folder, SampleRequest(SampleCursor(), pages=1, newest_seq=4, labelled=[]))
    assert [page.row.url == second.url for page in newest.pages] == [True, False], "with the page that led to it"


async def test_a_sites_label_reaches_the_pages_that_a_shard_fetches_later(cluster, web):
    first, second = linked_pair(web)
    await asyncio.to_thread(submit_labels, cluster.folder, [UserLabel(second.host, "non-blog")], "table")

    await cluster.run(first.url)

    labelled = "SELECT count(*) FROM pages WHERE label_source = 'user'"
    assert [each.query(labelled)[0][0] for each in (cluster.shard(0), cluster.shard(1), Crawl(cluster.path))] == [
        0,
        4,
        4,
    ]


async def test_the_heads_models_reach_every_shard_which_relabels_and_reranks_but_trains_none(cluster, web):
    first, second = linked_pair(web)
    await cluster.run(first.url, second.url, max_pages=4)
    cluster.folder.models.mkdir()
    shutil.copy(Path(model.__file__).with_name("data") / "model.npz", cluster.folder.models / "page-1.npz")
    LinkModel.load().save(cluster.folder.models / "link.npz")
    for command in (UseModel("page_model", "models/page-1.npz"), UseModel("link_model", "models/link.npz")):
        await asyncio.to_thread(submit, cluster.folder, command)
    await asyncio.to_thread(submit_labels, cluster.folder, [UserLabel(first.url, "blog")], "table")

    await cluster.run(max_pages=None, detector="model", order="learned")

    for shard in map(cluster.shard, range(SHARDS)):
        await asyncio.to_thread(work_until_done, shard.folder, print)
        assert not has_work(shard.folder)
        assert shard.query("SELECT count(*) FROM pages WHERE model IS NULL") == [(0,)]
        assert shard.query("SELECT value FROM meta WHERE key = 'page_model'") == [("models/page-1.npz",)]
        with shard.folder.control() as control:
            assert not control.execute("SELECT * FROM rounds").fetchall()
            assert control.execute("SELECT wanted FROM link_rounds").fetchone()[0].endswith("link.npz")
