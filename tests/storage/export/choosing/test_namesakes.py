import random

import pytest

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import public_id, url_id
from blogtrawl.storage.records import Document
from tests.corpora import entry, exported, page, post, store, urls
from tests.learning import SETTINGS
from tests.web import post as post_markup
from tests.web import prose

PATHS = ["blog/amp/", "blog/print/", "read.php?ref=1", "read.php?ref=2"]


def at(path, title, text=None, published="2020-03-04", **details):
    return post(f"https://a.org/{path}", title=title, text=text or prose(title), published=published, **details)


def ids(records):
    return {record["url"].removeprefix("https://a.org/"): record["id"] for record in records}


@pytest.mark.parametrize("seed", range(4))
def test_different_posts_are_parted_and_views_are_not_in_any_order(tmp_path, seed):
    pages = [
        *(at(path, f"Post {number}") for number, path in enumerate(PATHS)),
        at("read.php?ref=1&print=1", "Print: Post 2", prose("Post 2", 5)),
        at("tea", "Tea", prose("Tea", 20)),
        at("tea/amp/", "Tea", prose("Tea", 9), published=None),
        at("tea/comment-page-2/", "Tea", prose("comments")),
        at("tea?print=1", "The site's name", prose("Tea", 12)),
        at("tea?ref=7", "Coffee"),
        at("only/amp/", "Only"),
    ]
    random.Random(seed).shuffle(pages)
    for each in pages:
        store(tmp_path, each)

    found = ids(exported([tmp_path], "entries")[0])

    assert found.keys() == {*PATHS, "tea", "tea?ref=7", "only/amp/"}
    assert len(set(found.values())) == len(found)
    assert found["tea"] == public_id(url_id("https://a.org/tea"))
    assert found["only/amp/"] == public_id(url_id("https://a.org/only"))
    assert found["read.php?ref=1"] == public_id(url_id("https://a.org/read.php?ref=1"))


def test_a_withheld_post_does_not_take_its_namesake_along(tmp_path):
    store(tmp_path, at(PATHS[0], "One", noindex=True), at(PATHS[1], "Two"))

    records, left_out = exported([tmp_path], "entries")

    assert (urls(records), left_out) == ({f"https://a.org/{PATHS[1]}"}, {"noindex": 1})


@pytest.mark.parametrize("fetched", [1, 4])
def test_namesakes_that_a_feed_lists_are_entries_once_each(tmp_path, fetched):
    items = "".join(
        f"""<entry><title>Post {number}</title><link href="https://a.org/{path}"/>
        <published>2024-03-15</published><content>{prose(f"Post {number}")}</content></entry>"""
        for number, path in enumerate(PATHS)
    )
    documents = [Document("https://a.org/feed", f"<feed>{items}</feed>".encode())] + [
        Document(f"https://a.org/{path}", post_markup(f"Post {number}").encode())
        for number, path in enumerate(PATHS[:fetched])
    ]
    import_documents(Folder.create(tmp_path), documents, SETTINGS.changed({"detector": "heuristic"}))

    assert sorted(record["title"] for record in exported([tmp_path], "entries")[0]) == [f"Post {n}" for n in range(4)]


@pytest.mark.parametrize("view", ["tea/print/", "tea/amp/", "tea?print=1"])
@pytest.mark.parametrize("noindex", [False, True])
def test_a_longer_view_neither_replaces_nor_hides_its_post(tmp_path, view, noindex):
    text = prose("Tea", 3)
    front = page("https://a.org/", "index", text=text, listed=[entry("https://a.org/tea", text)])
    store(tmp_path, at(view, "Tea", f"{text}\n{prose('Footnotes', 5)}", noindex=noindex), at("tea", "Tea", text), front)

    records, left_out = exported([tmp_path], "entries")
    [shown], _ = exported([tmp_path], kind="index")

    assert (urls(records), left_out) == ({"https://a.org/tea"}, {})
    assert (shown["text"], len(shown["entries"])) == (text, 1)


def test_an_opt_out_on_a_view_still_holds_for_its_post(tmp_path):
    store(tmp_path, at("tea/print/", "Tea", prose("Tea", 20), noai=True), at("tea", "Tea", prose("Tea", 3)))
    assert exported([tmp_path], "entries") == ([], {"opted_out": 1})
