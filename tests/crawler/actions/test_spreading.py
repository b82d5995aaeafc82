import os

import pytest

from blogtrawl.crawler.actions import spreading
from blogtrawl.crawler.actions.exporting import links
from blogtrawl.storage.export import batching
from tests.corpora import exported
from tests.storage.export.test_templates import imported, post


@pytest.fixture(autouse=True)
def two_children(monkeypatch):
    monkeypatch.setattr(spreading, "FEWEST_PAGES", 1)
    monkeypatch.setattr(spreading, "core_count", lambda: 2)


def test_children_give_the_same_records_though_a_blog_takes_several_lessons(tmp_path, monkeypatch):
    imported(tmp_path, [post(number) for number in range(9)])
    with monkeypatch.context() as patch:
        patch.setattr(spreading, "FEWEST_PAGES", 100)
        alone = exported(tmp_path, "entries")
    monkeypatch.setattr(batching, "BATCH_RECORDS", 2)
    assert exported(tmp_path, "entries") == alone


def test_the_work_is_done_elsewhere_and_in_order():
    assert os.getpid() not in spreading.spread(eval, ["__import__('os').getpid()"] * 3, 1)
    assert list(spreading.spread(str, range(20), 1)) == list(map(str, range(20)))


def test_the_export_does_the_work_of_a_child_that_has_died(monkeypatch):
    monkeypatch.setattr(spreading, "COMMAND", ("false",))
    assert list(spreading.spread(len, [bytes(200_000), b"a"], 1)) == [200_000, 1]


def test_children_predict_the_same_words_behind_links(tmp_path, monkeypatch):
    imported(tmp_path, [post(number) for number in range(9)])
    monkeypatch.setattr(links, "BATCH_LINKS", 1)
    spread = exported(tmp_path, "links")
    monkeypatch.setattr(spreading, "FEWEST_PAGES", 100)
    assert len(spread) > 1 and spread == exported(tmp_path, "links")
