"""What the link learners ask: where links stand, and what has become of their targets."""

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.queries.stored import read_column
from blogtrawl.storage.records import Kind


class Target(NamedTuple):
    id: int
    fate: str
    detail: str | None
    score: float
    depth: int
    parent_id: int | None
    page_id: int | None  # of the page that stands for it in the corpus
    kind: Kind | None
    site_has_blog: bool


def read_targets(stored: sqlite3.Connection, url_ids: Sequence[int]) -> dict[int, Target]:
    query = """
        SELECT urls.id, fate, detail, urls.score, depth, parent_id,
            iif(NOT is_feed, coalesce(duplicate_of, pages.id), NULL), iif(is_feed, NULL, kind),
            coalesce(blog_pages > 0, 0)
        FROM json_each(?) AS asked JOIN urls ON urls.id = asked.value
        LEFT JOIN pages ON pages.id = urls.id LEFT JOIN sites ON sites.id = pages.site_id
    """
    return {row[0]: Target(*row) for row in stored.execute(query, (json.dumps(url_ids),))}


def page_text(stored: sqlite3.Connection, page_id: int) -> str:
    row = stored.execute("SELECT content FROM pages JOIN bodies USING (seq) WHERE id = ?", (page_id,)).fetchone()
    return unpack_content(row[0]).text if row else ""


def parents_of(stored: sqlite3.Connection, url_ids: Sequence[int]) -> list[int]:
    query = "SELECT parent_id FROM json_each(?) AS asked JOIN urls ON urls.id = asked.value WHERE parent_id NOT NULL"
    return read_column(stored, query, json.dumps(url_ids))


def found_in_sitemaps(stored: sqlite3.Connection, url_ids: Sequence[int]) -> list[tuple[int, str, str]]:
    """For those of these URLs that a sitemap led to: the sitemap's id, its address, and the URL."""
    query = """
        SELECT parent.id, parent.url, urls.url FROM json_each(?) AS asked JOIN urls ON urls.id = asked.value
        JOIN urls AS parent ON parent.id = urls.parent_id WHERE parent.fate = 'listing' AND parent.detail = 'sitemap'
    """
    return stored.execute(query, (json.dumps(url_ids),)).fetchall()


def count_posts_by_parent(stored: sqlite3.Connection, after_seq: int) -> dict[int, int]:
    """How many posts each URL was the first to lead to."""
    query = """
        SELECT parent_id, count(*) FROM pages JOIN urls USING (id)
        WHERE seq > ? AND in_corpus AND kind = 'post' GROUP BY parent_id
    """
    return dict(stored.execute(query, (after_seq,)))


def best_waiting(stored: sqlite3.Connection, most: int, per_host: int) -> list[int]:
    """The ids of the best links of the hosts that are leased, and of those next in the queue."""
    query = """
        SELECT urls.id FROM (
            SELECT id FROM (SELECT id FROM hosts WHERE state = 'leased' LIMIT ?1)
            UNION ALL SELECT id FROM (SELECT id FROM hosts WHERE state = 'queued' ORDER BY priority DESC LIMIT ?1)
        ) AS host JOIN urls ON urls.id IN (
            SELECT id FROM urls WHERE host_id = host.id AND fate = 'waiting' ORDER BY score DESC LIMIT ?2
        ) ORDER BY score DESC LIMIT ?1
    """
    return read_column(stored, query, most, per_host)


def newest_seqs(stored: sqlite3.Connection, most: int) -> list[int]:
    return read_column(stored, "SELECT seq FROM pages ORDER BY seq DESC LIMIT ?", most)


def pages_at(stored: sqlite3.Connection, seqs: Sequence[int]) -> list[int]:
    query = "SELECT pages.id FROM json_each(?) AS asked JOIN pages ON seq = asked.value"
    return read_column(stored, query, json.dumps(seqs))


def pages_after(stored: sqlite3.Connection, seq: int, most: int) -> dict[int, int]:
    """The next pages' ids by their seqs, in order."""
    return dict(stored.execute("SELECT seq, id FROM pages WHERE seq > ? ORDER BY seq LIMIT ?", (seq, most)))


def pages_in_language(stored: sqlite3.Connection, lang: str | None, most: int) -> list[int]:
    """None stands for any language."""
    query = "SELECT id FROM pages WHERE NOT is_feed AND (?1 IS NULL OR lang = ?1) ORDER BY id LIMIT ?2"
    return read_column(stored, query, lang, most)
