import sqlite3
from contextlib import closing

import pytest

from blogtrawl.crawler.actions.exporting.reading import open_corpus, open_folders
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.folder import Folder
from tests.corpora import change, entry, exported, linking, page, post, store, urls


@pytest.mark.parametrize("unit", ["pages", "entries"])
def test_an_export_shows_the_crawl_as_it_was_when_it_began(tmp_path, unit):
    store(tmp_path, *(post(f"https://ann.org/{number}", text="Before") for number in range(3)))
    with open_corpus(open_folders(tmp_path), unit, Filters()) as corpus:
        store(tmp_path, post("https://ann.org/0", text="After"), post("https://ann.org/new"))
        change(tmp_path, "DELETE FROM pages WHERE url LIKE '%/2'")
        assert [record.text for record in getattr(corpus, unit)()] == ["Before"] * 3


def test_a_slow_reader_does_not_hold_the_crawls_log_back(tmp_path):
    store(tmp_path, *(post(f"https://ann.org/{number}") for number in range(3)))
    with (
        closing(sqlite3.connect(Folder(tmp_path).crawl_file, timeout=0, isolation_level=None)) as writer,
        open_corpus(open_folders(tmp_path), "pages", Filters()) as corpus,
    ):
        half_read = corpus.pages()
        next(half_read)
        writer.execute("UPDATE pages SET user_label = 'blog'")
        assert writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)


@pytest.mark.parametrize("unit", ["pages", "entries", "blogs", "citations"])
def test_a_dozen_folders_read_as_one_that_holds_them_all(tmp_path, unit):
    sites = [
        [
            post(f"https://site{number}.org/post", noai=number == 3, blocks=linking("https://site0.org/post")),
            page(
                f"https://site{number}.org/",
                "index",
                listed=[entry(f"https://site{(number + 1) % 12}.org/post"), entry(f"https://site{number}.org/only")],
            ),
        ]
        for number in range(12)
    ]
    shards = [store(tmp_path / str(number), *pages) for number, pages in enumerate(sites)]
    whole = store(tmp_path / "whole", *(each for pages in sites for each in pages))
    assert exported(shards, unit) == exported(whole, unit)


def test_folders_that_overlap_give_the_later_state_of_a_page_once(tmp_path):
    late = store(tmp_path / "late", post("https://ann.org/a", text="Late", fetched_at=2e9))
    early = store(tmp_path / "early", post("https://ann.org/a", text="Early"), post("https://ann.org/b"))
    records, _ = exported([late, early])
    assert (len(records), records[0]["text"]) == (2, "Late")


def test_a_folder_with_odd_characters_in_its_name_is_read(tmp_path):
    folder = store(tmp_path / "50% of #1? it's", post("https://ann.org/a"))
    assert urls(exported(folder)[0]) == {"https://ann.org/a"}
