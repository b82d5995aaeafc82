import asyncio

import pytest

from blogtrawl.crawler.actions.reviewing.accuracy import wilson
from blogtrawl.crawler.actions.reviewing.desk import Desk, Undo
from blogtrawl.crawler.folder.control import submit_labels
from blogtrawl.storage.records import UserLabel
from tests.corpora import change, post, store
from tests.dashboards import page_id

FIRST, SECOND, THIRD = URLS = [f"https://ann.org/{number}" for number in range(3)]


@pytest.fixture(autouse=True)
def pages(crawl):
    store(crawl.path, *(post(url, score=0.6) for url in URLS))


def users_labels(crawl):
    return dict(crawl.query("SELECT url, label FROM pages WHERE label_source = 'user'"))


async def test_labelled_and_skipped_pages_leave_the_queue_before_the_writer_has_caught_up(dashboard, crawl):
    with crawl.folder.writer_lock():
        await dashboard.send("label", page=page_id(FIRST), label="non-blog")
        assert (await dashboard.send("queue", mode="queue", skipped=[page_id(SECOND)]))["pages"] == [page_id(THIRD)]
        assert (await dashboard.read("page", page=page_id(FIRST)))["label"] == "non-blog"


async def test_undo_brings_back_the_earlier_label_whole(dashboard, crawl):
    await asyncio.to_thread(submit_labels, crawl.folder, [UserLabel(FIRST, "blog", "index", "personal")], "table")
    answer = await dashboard.send("label", page=page_id(FIRST), label="non-blog")
    assert users_labels(crawl) == {FIRST: "non-blog"}
    await dashboard.send("undo", undo=answer["undo"])
    assert crawl.query("SELECT kind, author_type FROM pages WHERE url = ?", FIRST) == [("index", "personal")]
    await dashboard.send("undo", undo=answer["undo"])
    assert users_labels(crawl) == {FIRST: "blog"}


async def test_a_change_that_is_sent_twice_is_made_once(dashboard, crawl):
    await asyncio.gather(*(dashboard.send("label", page=page_id(FIRST), label="blog", name="the-first") for _ in "123"))
    await dashboard.send("label", page=page_id(FIRST), label="non-blog")
    await dashboard.send("label", page=page_id(FIRST), label="blog", name="the-first")
    assert "has changed" in await dashboard.refusal("withdraw", url=FIRST, withdraws="the-first")
    assert users_labels(crawl) == {FIRST: "non-blog"}
    assert [(await dashboard.read("labels", among=among))["total"] for among in ("standing", "all")] == [1, 2]


async def test_undoing_a_sites_label_brings_back_the_first_releases_labels_of_its_pages(dashboard, crawl):
    await asyncio.to_thread(submit_labels, crawl.folder, [UserLabel(url, "blog") for url in URLS], "site")
    await dashboard.send("undo", undo=(await dashboard.send("label-site", site="ann.org", label="non-blog"))["undo"])
    assert users_labels(crawl) == dict.fromkeys(URLS, "blog")


async def test_a_whole_site_keeps_the_labels_given_one_by_one(dashboard, crawl):
    await dashboard.send("label", page=page_id(FIRST), label="blog")
    answer = await dashboard.send("label-site", site="ann.org", label="non-blog")
    assert users_labels(crawl) == {FIRST: "blog", SECOND: "non-blog", THIRD: "non-blog"}
    await dashboard.send("label", page=page_id(SECOND), label="blog")
    await asyncio.to_thread(Desk(crawl.folder).undo, Undo(answer["undo"]))  # as after a restart
    assert users_labels(crawl) == {FIRST: "blog", SECOND: "blog"}


async def test_undoing_an_earlier_answer_leaves_a_later_one(dashboard, crawl):
    answer = await dashboard.send("label-site", site="ann.org", label="blog")
    await dashboard.send("label-site", site="ann.org", label="non-blog")
    await dashboard.send("undo", undo=answer["undo"])
    assert users_labels(crawl) == dict.fromkeys(URLS, "non-blog")


async def test_accuracy_counts_only_random_pages_as_they_were_labelled_then(dashboard, crawl):
    await dashboard.send("label", page=page_id(FIRST), label="blog", origin="queue")
    await dashboard.send("label", page=page_id(SECOND), label="non-blog", origin="sample")
    change(crawl.path, "UPDATE pages SET model_label = 'non-blog', model = 'm2'")
    answer = await dashboard.send("label", page=page_id(THIRD), label="non-blog", origin="sample")
    tallies = [(each["judge"], each["right"], each["pages"]) for each in answer["accuracy"]]
    assert tallies == [(None, 1, 2), ("m2", 1, 1), ("m1", 0, 1)]
    await dashboard.send("undo", undo=answer["undo"])
    assert (await dashboard.send("label", page=page_id(THIRD), label="blog"))["accuracy"][0]["pages"] == 1


def test_the_interval_is_wilsons():
    assert wilson(90, 100) == pytest.approx((0.8256, 0.9448), abs=1e-4)
    assert wilson(10, 10) == pytest.approx((0.7225, 1), abs=1e-4)
