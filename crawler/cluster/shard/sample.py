"""What a shard gives the head's folder: some of its pages for the trainer, and the totals of its sites."""

import sqlite3
from contextlib import closing
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from blogtrawl.storage.folder import Folder
from blogtrawl.storage.rounds import FIRST_SITE
from blogtrawl.storage.rows import EntryRow, PackedPage, PageRow, SiteRow, UrlRow
from blogtrawl.storage.writing.database import listed

Row = TypeVar("Row", bound=Struct)

MOST_PAGES = 1000
MOST_SITES = 40_000
SITES_SWEPT = 500
NEIGHBOURS = 10
FIRST_URLS = 5

_AMONG = "IN (SELECT value FROM json_each(?))"
# Feeds vote on their site's pages, and a link is a lesson only with the page that it stands on.
_CONTEXT = f"""
    SELECT feed.seq FROM pages JOIN revisits USING (site_id) JOIN pages AS feed ON feed.id = revisits.id
    WHERE pages.seq {_AMONG} AND feed.is_feed
    UNION SELECT parent.seq FROM pages JOIN urls USING (id) JOIN pages AS parent ON parent.id = urls.parent_id
    WHERE pages.seq {_AMONG}
"""
# A host's ids lie together, so a page's neighbours show what else its host's links have led to.
_URLS = f"""
    SELECT * FROM urls WHERE id {_AMONG}
    UNION SELECT urls.* FROM json_each(?) AS page JOIN urls ON urls.id IN (
        SELECT id FROM urls WHERE id > page.value ORDER BY id LIMIT {NEIGHBOURS}
    ) WHERE fate IN ('listing', 'redirected', 'not-found', 'soft-not-found', 'no-resemblance')
"""


class Cursor(Struct):
    """How far the head has come in a shard."""

    taken: int = 0  # pages that count against the sample's size
    page_seq: int = 0
    site_seq: int = 0  # the sites of the pages up to here are known
    swept_site: int = FIRST_SITE  # relabelling changes sites without a new page, so all are sent again in turn


class Wish(Struct):
    cursor: Cursor
    pages: int
    newest_seq: int  # the pages end here
    labelled: list[int]  # ids of pages that users have labelled and the head lacks


class SiteTotals(SiteRow):
    pages: int
    blog_pages: int
    posts: int


class Sample(Struct):
    cursor: Cursor
    pages: list[PackedPage]
    urls: list[UrlRow]
    sites: list[SiteTotals]


def packed_sample(folder: Folder, wish: Wish) -> bytes:
    """MessagePack is several times cheaper than the pickling that Ray would do."""
    return msgspec.msgpack.encode(take_sample(folder, wish))


def unpack_sample(packed: bytes) -> Sample:
    return msgspec.msgpack.decode(packed, type=Sample, strict=False)


def take_sample(folder: Folder, wish: Wish) -> Sample:
    cursor = msgspec.structs.replace(wish.cursor)
    with closing(folder.read()) as stored:
        stored.execute("BEGIN")
        pages = _read_pages(stored, _choose_pages(stored, wish, cursor))
        ids = listed(page.row.id for page in pages)
        urls = _rows(stored, UrlRow, _URLS, ids, ids)
        if not wish.newest_seq:  # what became of the seeds tells the user why
            urls = _rows(stored, UrlRow, f"SELECT * FROM urls LIMIT {FIRST_URLS}")
        site_ids = {page.site.id for page in pages} | _changed_sites(stored, cursor)
        sites = _rows(stored, SiteTotals, f"SELECT * FROM sites WHERE id {_AMONG}", listed(site_ids))
    return Sample(cursor, pages, urls, sites)


def _choose_pages(stored: sqlite3.Connection, wish: Wish, cursor: Cursor) -> list[int]:
    """The newest pages, as many as are wished for. What lies between them and the last sample is passed over."""
    start = max(cursor.page_seq, wish.newest_seq - wish.pages)
    seqs = list(range(start + 1, min(wish.newest_seq, start + MOST_PAGES) + 1))
    if seqs:
        is_thinned = start > cursor.taken
        cursor.page_seq, cursor.taken = seqs[-1], cursor.taken + len(seqs)
        if is_thinned:
            seqs += _column(stored, _CONTEXT, listed(seqs), listed(seqs))[:MOST_PAGES]
    return seqs + _column(stored, f"SELECT seq FROM pages WHERE id {_AMONG} LIMIT {MOST_PAGES}", listed(wish.labelled))


def _read_pages(stored: sqlite3.Connection, seqs: list[int]) -> list[PackedPage]:
    query = f"""SELECT seq, content, source, dictionary_id, {", ".join(PageRow.__struct_fields__)}
        FROM pages JOIN bodies USING (seq) WHERE seq {_AMONG} ORDER BY seq"""
    pages, dictionaries_sent = [], set()
    for seq, content, source, dictionary_id, *columns in stored.execute(query, (listed(seqs),)).fetchall():
        page, dictionary = PageRow(*columns), None
        (site,) = _rows(stored, SiteRow, "SELECT * FROM sites WHERE id = ?", page.site_id)
        entries = _rows(stored, EntryRow, "SELECT * FROM entries WHERE seq = ?", seq)
        if dictionary_id not in dictionaries_sent:
            dictionaries_sent.add(dictionary_id)
            (dictionary,) = _column(stored, "SELECT body FROM dictionaries WHERE id = ?", dictionary_id)
        pages.append(PackedPage(page, site, entries, content, source, dictionary_id, dictionary, []))
    return pages


def _changed_sites(stored: sqlite3.Connection, cursor: Cursor) -> set[int]:
    query = f"SELECT seq, site_id FROM pages WHERE seq > ? ORDER BY seq LIMIT {MOST_SITES}"
    arrived = stored.execute(query, (cursor.site_seq,)).fetchall()
    swept = _column(stored, f"SELECT id FROM sites WHERE id > ? ORDER BY id LIMIT {SITES_SWEPT}", cursor.swept_site)
    cursor.site_seq = arrived[-1]["seq"] if arrived else cursor.site_seq
    cursor.swept_site = swept[-1] if len(swept) == SITES_SWEPT else FIRST_SITE
    return {*swept, *(row["site_id"] for row in arrived)}


def _column(stored: sqlite3.Connection, query: str, *parameters: object) -> list[Any]:
    return [row[0] for row in stored.execute(query, parameters)]


def _rows(stored: sqlite3.Connection, kind: type[Row], query: str, *parameters: object) -> list[Row]:
    fields = ", ".join(kind.__struct_fields__)
    return [kind(*row) for row in stored.execute(f"SELECT {fields} FROM ({query})", parameters)]
