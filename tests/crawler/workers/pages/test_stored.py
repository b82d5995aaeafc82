import sqlite3
from contextlib import closing

import pytest

from blogtrawl.crawler.actions.rereading import reread
from blogtrawl.crawler.workers.pages import stored as stored_pages
from blogtrawl.crawler.workers.pages.stored import Rereader
from tests.learning import query


def as_lists(vector):
    return vector.terms.tobytes(), vector.facts.tobytes(), vector.spam, vector.traits


def vectors(folder):
    ids = [page_id for (page_id,) in query(folder, "SELECT id FROM pages")]
    with closing(folder.read()) as stored:
        return {row["id"]: as_lists(vector) for row, vector in Rereader(stored).vectors([*ids, 1])}


def spoil(folder, vector):
    with closing(sqlite3.connect(folder.crawl_file)) as stored, stored:
        stored.execute(f"UPDATE bodies SET vector = {vector}")


@pytest.mark.parametrize("vector", ["NULL", "zeroblob(200)"], ids=["none", "of another layout"])
def test_a_page_without_a_usable_vector_is_read_again_and_gives_the_same(small, monkeypatch, vector):
    with monkeypatch.context() as patch:
        patch.delattr(stored_pages, "read_page")
        as_stored = vectors(small)
    spoil(small, vector)
    assert len(as_stored) == 160
    assert vectors(small) == as_stored


def test_reread_stores_the_vectors_anew(small):
    before = query(small, "SELECT vector FROM bodies")
    spoil(small, "NULL")
    reread(small, {}, lambda *_: None)
    assert query(small, "SELECT vector FROM bodies") == before
