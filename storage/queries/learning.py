"""What the page learners ask of the stored pages."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Label

_UNLABELLED = "in_corpus AND label_source != 'user'"


class SampledPage(NamedTuple):
    id: int
    site_id: int
    user_label: Label | None


class PageVersion(NamedTuple):
    id: int
    site_id: int
    seq: int
    is_feed: bool
    model: str | None  # the version that judged it


def newest_seq(folder: Folder) -> int:
    """It never falls, even when the newest pages are removed."""
    with closing(folder.read()) as stored:
        row = stored.execute("SELECT seq FROM sqlite_sequence WHERE name = 'pages'").fetchone()
    return int(row[0]) if row else 0


def is_stored_page(stored: sqlite3.Connection, page_id: int) -> bool:
    return stored.execute("SELECT 1 FROM pages WHERE id = ? AND NOT is_feed", (page_id,)).fetchone() is not None


def is_unlabelled(stored: sqlite3.Connection, page_id: int) -> bool:
    """Whether the page is in the corpus, with no user's label."""
    return stored.execute(f"SELECT 1 FROM pages WHERE id = ? AND {_UNLABELLED}", (page_id,)).fetchone() is not None


def unlabelled_batch(stored: sqlite3.Connection, after_seq: int, last_seq: int) -> list[int]:
    """The ids, site by site."""
    query = f"SELECT id FROM pages WHERE seq > ? AND seq <= ? AND {_UNLABELLED} ORDER BY site_id"
    return [page_id for (page_id,) in stored.execute(query, (after_seq, last_seq))]


def sample_corpus(stored: sqlite3.Connection, most: int, *, labelled: bool) -> list[SampledPage]:
    """An id's last bits are a hash of its URL, so this is a random sample, and the same each time."""
    query = """
        SELECT id, site_id, user_label FROM pages WHERE in_corpus AND (user_label NOT NULL) = ?
        ORDER BY id & 0xFFFFFFFF LIMIT ?
    """
    return [SampledPage(*row) for row in stored.execute(query, (labelled, most))]


def widely_labelled(stored: sqlite3.Connection, each: int, most: int) -> list[sqlite3.Row]:
    """A fixed random few of each site and class, among the pages that have only a site's or a prefix's label."""
    query = """
        SELECT id, url, label, wide_kind AS kind, wide_author_type AS author_type FROM (
            SELECT *, row_number() OVER (PARTITION BY site_id, label ORDER BY id & 0xFFFFFFFF) AS place FROM pages
            WHERE EXISTS (SELECT 1 FROM wide_labels) AND wide_label NOT NULL AND user_label IS NULL AND in_corpus
        ) WHERE place <= ? ORDER BY place, id & 0xFFFFFFFF LIMIT ?
    """
    return stored.execute(query, (each, most)).fetchall()


def pages_by_site(stored: sqlite3.Connection, after_site: int, after_seq: int, most: int) -> list[PageVersion]:
    """The next pages in the order of their sites, and within a site of their arrival."""
    query = """
        SELECT * FROM (SELECT id, site_id, seq, is_feed, model FROM pages WHERE site_id = :site AND seq > :seq
                       ORDER BY seq LIMIT :most)
        UNION ALL
        SELECT * FROM (SELECT id, site_id, seq, is_feed, model FROM pages WHERE site_id > :site
                       ORDER BY site_id, seq LIMIT :most)
        LIMIT :most
    """
    return [PageVersion(*row) for row in stored.execute(query, {"site": after_site, "seq": after_seq, "most": most})]


def pages_with_vectors(stored: sqlite3.Connection, ids: Sequence[int]) -> Iterator[sqlite3.Row]:
    """Those that are still stored, in the order given. No query holds the WAL back for long."""
    query = """
        SELECT pages.id, seq, site_id, sites.name AS site, url, folded_id, published, spam, traits, vector
        FROM json_each(?) AS asked CROSS JOIN pages ON pages.id = asked.value CROSS JOIN bodies USING (seq)
        CROSS JOIN sites ON sites.id = site_id
    """
    for start in range(0, len(ids), 200):
        yield from stored.execute(query, (json.dumps(ids[start : start + 200]),)).fetchall()


def entries_on_page(stored: sqlite3.Connection, seq: int) -> list[sqlite3.Row]:
    return stored.execute("SELECT id, position, published FROM entries WHERE seq = ?", (seq,)).fetchall()


def listed_entries(stored: sqlite3.Connection, site_id: int, pages: int) -> dict[int, bool]:
    """For each dated entry listed by so many of the site's first pages or of its latest, whether a feed lists it."""
    query = """
        WITH ends AS (
            SELECT * FROM (SELECT seq, is_feed FROM pages WHERE site_id = :site ORDER BY seq LIMIT :pages)
            UNION SELECT * FROM (SELECT seq, is_feed FROM pages WHERE site_id = :site ORDER BY seq DESC LIMIT :pages)
        )
        SELECT id, max(is_feed) FROM ends JOIN entries USING (seq)
        WHERE position BETWEEN 1 AND 200 AND (is_feed OR published NOT NULL) GROUP BY id
    """
    return {entry: bool(in_feed) for entry, in_feed in stored.execute(query, {"site": site_id, "pages": pages})}
