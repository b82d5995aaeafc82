from itertools import count

import pytest

from blogtrawl.crawler.actions import browsing
from blogtrawl.crawler.actions.exporting import keeping
from blogtrawl.storage.commands import RemoveSite, enqueue
from blogtrawl.storage.folder import Folder
from tests.corpora import change, post, store


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "SLOW_SECONDS", 0)
    monkeypatch.setattr(keeping, "PATIENCE", 10**6)
    return Folder.open(store(tmp_path, post("https://ann.org/a"), post("https://ann.org/b")))


def test_a_reading_is_kept_until_the_crawl_changes(folder):
    read = count().__next__
    assert [keeping.kept(folder, "n", read) for _ in range(2)] == [0, 0]
    store(folder.path, post("https://ann.org/c"))
    assert keeping.kept(folder, "n", read) == 1


def test_a_running_crawls_pages_may_wait_but_a_label_does_not(folder, monkeypatch):
    monkeypatch.setattr(Folder, "writer_pid", lambda _: 1)
    assert browsing.view_blog(folder, "ann.org").total == 2
    store(folder.path, post("https://ann.org/c"), post("https://ann.org/d"))
    assert browsing.view_blog(folder, "ann.org").total == 2
    change(folder.path, "UPDATE pages SET user_label = 'non-blog' WHERE url LIKE '%/a'")
    assert browsing.view_blog(folder, "ann.org").total == 3


def test_a_queued_removal_does_not_wait_either(folder, monkeypatch):
    monkeypatch.setattr(Folder, "writer_pid", lambda _: 1)
    with folder.writer_lock():
        assert browsing.count_exported(folder, "ann.org").posts == 2
        with folder.control() as control:
            enqueue(control, RemoveSite("ann.org"))
        assert browsing.count_exported(folder, "ann.org") is None
