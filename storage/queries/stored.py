"""Reading stored pages back, beside a running crawl or without one."""

import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from blogtrawl.storage.packing import Dictionary, Source, unpack_content
from blogtrawl.storage.records import Content, Document, OptOut, SiteFile


class StoredPage(NamedTuple):
    row: sqlite3.Row  # the columns of `pages` and `bodies`, and `site`
    content: Content
    source: Source

    @property
    def document(self) -> Document:
        """The response as it arrived."""
        source = self.source
        return Document(self.row["url"], source.body, source.headers, self.row["fetched_at"], source.status)


class PageReader:
    _SELECT = """
        SELECT pages.*, sites.name AS site, content, dictionary_id, source
        FROM pages JOIN bodies USING (seq) JOIN sites ON sites.id = pages.site_id
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._dictionary = lru_cache(maxsize=128)(self._load_dictionary)

    def get(self, page_id: int) -> StoredPage | None:
        row = self._connection.execute(f"{self._SELECT} WHERE pages.id = ?", (page_id,)).fetchone()
        return self._unpack(row) if row else None

    def scan(self, after_seq: int = 0) -> Iterator[StoredPage]:
        """All that is stored, feeds and duplicates too, in order of arrival. No query holds the WAL back for long."""
        query = f"{self._SELECT} WHERE seq > ? ORDER BY seq LIMIT 100"
        while rows := self._connection.execute(query, (after_seq,)).fetchall():
            yield from filter(None, map(self._unpack, rows))
            after_seq = rows[-1]["seq"]

    def _unpack(self, row: sqlite3.Row) -> StoredPage | None:
        dictionary = self._dictionary(row["dictionary_id"])
        if dictionary is None:  # its site was removed a moment ago
            return None
        return StoredPage(row, unpack_content(row["content"]), dictionary.unpack(row["source"]))

    def _load_dictionary(self, dictionary_id: int) -> Dictionary | None:
        row = self._connection.execute("SELECT body FROM dictionaries WHERE id = ?", (dictionary_id,)).fetchone()
        return Dictionary(row[0]) if row else None


def read_column(connection: sqlite3.Connection, query: str, *parameters: object) -> list[Any]:
    return [value for (value,) in connection.execute(query, parameters)]


def read_dictionary(connection: sqlite3.Connection, site_id: int) -> tuple[int, Dictionary] | None:
    """One of the site's, with its id."""
    rows = connection.execute("SELECT id, body FROM dictionaries WHERE site_id = ? LIMIT 1", (site_id,)).fetchall()
    return (rows[0]["id"], Dictionary(rows[0]["body"])) if rows else None


def read_counts(connection: sqlite3.Connection) -> dict[str, int]:
    return {name: value for name, value in connection.execute("SELECT name, value FROM counts") if value}


def read_site_files(connection: sqlite3.Connection, bare_host: str) -> list[SiteFile]:
    return [SiteFile(*row) for row in connection.execute("SELECT * FROM site_files WHERE host = ?", (bare_host,))]


def read_ruling(connection: sqlite3.Connection, page_id: int) -> tuple[OptOut | None, bool, int] | None:
    """A stored page's opt-out, whether noindex holds for it, and how many of its site's pages have that opt-out."""
    query = """SELECT opt_out, hidden,
            (SELECT count(*) FROM pages WHERE site_id = page.site_id AND in_corpus AND opt_out = page.opt_out)
        FROM pages AS page WHERE id = ?"""
    row = connection.execute(query, (page_id,)).fetchone()
    return row and (row[0] and OptOut(row[0]), bool(row[1]), row[2])


def read_meta(connection: sqlite3.Connection) -> dict[str, Any]:
    return {row[0]: row[1] for row in connection.execute("SELECT key, value FROM meta")}
