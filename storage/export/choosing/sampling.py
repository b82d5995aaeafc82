"""Narrowing `chosen` by what only a record's content holds, and by samples."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby

from blogtrawl.storage.export.filters import Filters, tag_key
from blogtrawl.storage.export.templates import content_of
from blogtrawl.storage.records import Content, Entry

# The low bits of an id are a hash of the address, so their order is a fair sample that a growing crawl hardly changes.
_SAMPLE = """
    UPDATE chosen SET dropped = :reason WHERE (key, position) IN (
        SELECT key, position FROM (
            SELECT key, position, row_number() OVER (PARTITION BY {group} ORDER BY id & 0xFFFFFFFFFFFF) AS place
            FROM {rows} WHERE dropped IS NULL
        ) WHERE place > :most
    )
"""
_UNDATED = "UPDATE chosen SET dropped = 'undated' WHERE dropped IS NULL AND published IS NULL"
_SIZES = "SELECT total(label = 'blog'), total(label != 'blog') FROM chosen WHERE dropped IS NULL"


def drop_by_tags(database: sqlite3.Connection, filters: Filters) -> None:
    wanted, unwanted = set(map(tag_key, filters.tag)), set(map(tag_key, filters.not_tag))
    for key, position, entry in _kept(database) if wanted or unwanted else ():
        tags = set(map(tag_key, entry.tags))
        if reason := "tag" if wanted and not tags & wanted else "not_tag" if tags & unwanted else None:
            database.execute("UPDATE chosen SET dropped = ? WHERE key = ? AND position = ?", (reason, key, position))


def sample(database: sqlite3.Connection, filters: Filters) -> None:
    """Each sample is drawn from what the one before has left, so all the limits hold."""

    def draw(reason: str, most: float, group: str, rows: str = "chosen") -> None:
        database.execute(_SAMPLE.format(group=group, rows=rows), {"reason": reason, "most": most})

    if filters.max_per_year is not None:
        database.execute(_UNDATED)
    if filters.max_per_author is not None:
        _note_authors(database)
        draw("max_per_author", filters.max_per_author, "site_id, name", "bylines JOIN chosen USING (key, position)")
    if filters.max_per_site is not None:
        draw("max_per_site", filters.max_per_site, "site_id")
    if filters.max_per_year is not None:
        draw("max_per_year", filters.max_per_year, "substr(published, 1, 4)")
    if filters.balanced:
        draw("balanced", min(database.execute(_SIZES).fetchone()), "label")


def _note_authors(database: sqlite3.Connection) -> None:
    """A record counts for each of its authors. A site's unsigned records count as one author's."""
    database.execute("CREATE TABLE bylines (key INT, position INT, name)")
    bylines = (
        (key, position, name)
        for key, position, entry in _kept(database)
        for name in {each.casefold() for each in entry.authors or [entry.author or ""]}
    )
    database.executemany("INSERT INTO bylines VALUES (?, ?, ?)", bylines)


def _kept(database: sqlite3.Connection) -> Iterator[tuple[int, int, Content | Entry]]:
    rows = database.execute("SELECT key, position FROM chosen WHERE dropped IS NULL ORDER BY key, position")
    for key, of_page in groupby(rows, lambda row: row[0]):
        content = content_of(database, key)
        for _, position in of_page:
            yield key, position, content.listed[position - 1] if position else content
