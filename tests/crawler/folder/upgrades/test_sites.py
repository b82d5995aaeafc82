"""Folders whose sites are named as the first release named them."""

from contextlib import closing

import pytest

from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.commands import RemoveSite, enqueue
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.queries.stored import PageReader, read_counts
from tests import corpora
from tests.corpora import change, exported, post, store

EARLIER = {
    "https://ann.tumblr.com/post/1": "ann.tumblr.com",
    "https://www.tumblr.com/ann/2": "tumblr.com/ann",
    "https://cy.medium.com/1": "cy.medium.com",
    "https://medium.com/@cy/2": "medium.com/@cy",
    "https://ann.blog.ss-blog.jp/1": "blog.ss-blog.jp",
    "https://bob.blog.ss-blog.jp/1": "blog.ss-blog.jp",
    "https://blog.ss-blog.jp/": "blog.ss-blog.jp",
    "https://ann.org/1": "ann.org",
}


@pytest.fixture
def earlier(crawl, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(corpora, "site_of", EARLIER.get)
        store(crawl.path, *map(post, EARLIER))
    change(crawl.path, "INSERT INTO upgrade_steps (name) VALUES ('sites')")
    return crawl


def test_it_becomes_what_a_new_crawl_would_hold_and_keeps_labels_and_seeds(earlier, tmp_path):
    change(earlier.path, "UPDATE pages SET user_label = 'blog' WHERE url LIKE '%@cy%'")
    change(earlier.path, "INSERT INTO seeds VALUES ('https://medium.com/@cy', ?, '', NULL)", name_id("medium.com/@cy"))
    fresh = store(tmp_path / "fresh", *map(post, EARLIER))
    change(fresh, "UPDATE pages SET user_label = 'blog' WHERE url LIKE '%@cy%'")

    for unit in ("pages", "entries"):
        assert exported(earlier.path, unit) == exported(fresh, unit)
    assert {blog["site"]: blog["posts"] for blog in exported(earlier.path, "blogs")[0]} == {
        blog["site"]: blog["posts"] for blog in exported(fresh, "blogs")[0]
    }
    with closing(earlier.folder.read()) as one, closing(open_folder(fresh).read()) as other:
        assert read_counts(one) == read_counts(other)
    assert exported(earlier.path, no_seeds=True)[1] == {"no_seeds": 2}


def test_removing_one_nested_blog_leaves_the_others_readable(earlier, cli):
    assert cli("remove", earlier.path, "ann.blog.ss-blog.jp")[0] == 0

    with closing(earlier.folder.read()) as stored:
        pages = list(PageReader(stored).scan())
    assert len(pages) == len(EARLIER) - 1
    assert all(page.row["url"].encode() in page.source.body for page in pages)


def test_a_block_covers_the_blogs_other_address_and_what_it_covered(earlier):
    change(earlier.path, "DELETE FROM pages WHERE url LIKE '%ss-blog%' OR url LIKE '%ann.tumblr%'")
    for name in ("ann.tumblr.com", "blog.ss-blog.jp", "163.com", "wordpress.com"):
        change(earlier.path, "INSERT INTO blocked_sites VALUES (?)", name)
    with earlier.folder.control() as control:
        enqueue(control, RemoveSite("medium.com/@cy"))

    assert {site_of(page["url"]) for page in exported(earlier.path)[0]} == {"ann.org"}
    assert {name for (name,) in earlier.query("SELECT name FROM blocked_sites")} == {
        *("ann.tumblr.com", "cy.medium.com", "wordpress.com"),
        *("blog.ss-blog.jp", "*.blog.ss-blog.jp", "163.com", "*.blog.163.com"),
    }
