"""What a shard gives the head's folder: some of its pages for the trainer, and the totals of its sites."""

import sqlite3
from contextlib import closing
from typing import TypeVar

import msgspec
from msgspec import Struct

from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import LOWEST_ID
from blogtrawl.storage.queries.stored import read_column, read_site_files
from blogtrawl.storage.records import OptOut, SiteFile
from blogtrawl.storage.rows import EntryRow, PackedPage, PageRow, SiteRow, UrlRow
from blogtrawl.storage.writing.database import AMONG, listed

Row = TypeVar("Row", bound=Struct)

MOST_PAGES = 1000
MOST_SITES = 40_000
SITES_SWEPT = 500
PAGES_SWEPT = 2000
NEIGHBOURS = 10
FIRST_URLS = 5

# Feeds vote on their site's pages, and a link is an example only with the page that it stands on.
_CONTEXT = f"""
    SELECT feed.seq FROM pages JOIN revisits USING (site_id) JOIN pages AS feed ON feed.id = revisits.id
    WHERE pages.seq {AMONG} AND feed.is_feed
    UNION SELECT parent.seq FROM pages JOIN urls USING (id) JOIN pages AS parent ON parent.id = urls.parent_id
    WHERE pages.seq {AMONG}
"""
# A host's ids lie together, so a page's neighbours show what else its host's links have led to.
_URLS = f"""
    SELECT * FROM urls WHERE id {AMONG}
    UNION SELECT urls.* FROM json_each(?) AS page JOIN urls ON urls.id IN (
        SELECT id FROM urls WHERE id > page.value ORDER BY id LIMIT {NEIGHBOURS}
    ) WHERE fate IN ('listing', 'redirected', 'not-found', 'soft-not-found', 'no-resemblance')
"""


class SampleCursor(Struct):
    """How far the head has come in a shard."""

    taken: int = 0  # pages that count against the sample's size
    page_seq: int = 0
    site_seq: int = 0  # the sites of the pages up to here are known
    swept_site: int = LOWEST_ID  # relabelling changes sites without a new page, so all are sent again in turn
    swept_page: int = LOWEST_ID  # likewise the statuses of the head's pages, by id


class SampleRequest(Struct):
    cursor: SampleCursor
    pages: int
    newest_seq: int  # the pages end here
    labelled: list[int]  # ids of pages that users have labelled and the head lacks
    swept: list[int] = []  # ids of the head's next pages after `swept_page`


class SiteTotals(SiteRow):
    pages: int
    blog_pages: int
    posts: int
    withheld_pages: int
    withheld_posts: int
    withheld_blog_pages: int


class PageStatus(Struct, array_like=True):
    """What later evidence can change of a page that does not arrive again."""

    id: int
    opt_out: OptOut | None
    hidden: bool
    signals: str | None
    gone: bool


class Sample(Struct):
    cursor: SampleCursor
    pages: list[PackedPage]
    urls: list[UrlRow]
    sites: list[SiteTotals]
    statuses: list[PageStatus]
    site_files: list[SiteFile]


def packed_sample(folder: Folder, request: SampleRequest) -> bytes:
    """MessagePack is several times cheaper than the pickling that Ray would do."""
    return msgspec.msgpack.encode(take_sample(folder, request))


def unpack_sample(packed: bytes) -> Sample:
    return msgspec.msgpack.decode(packed, type=Sample, strict=False)


def take_sample(folder: Folder, request: SampleRequest) -> Sample:
    cursor = msgspec.structs.replace(request.cursor)
    with closing(folder.read()) as stored:
        stored.execute("BEGIN")
        pages = _read_pages(stored, _choose_pages(stored, request, cursor))
        ids = listed(page.row.id for page in pages)
        urls = _rows(stored, UrlRow, _URLS, ids, ids)
        if not request.newest_seq:  # what became of the seeds tells the user why
            urls = _rows(stored, UrlRow, f"SELECT * FROM urls LIMIT {FIRST_URLS}")
        site_ids = {page.site.id for page in pages} | _changed_sites(stored, cursor)
        sites = _rows(stored, SiteTotals, f"SELECT * FROM sites WHERE id {AMONG}", listed(site_ids))
        judged = listed([*request.swept, *(page.row.id for page in pages)])
        statuses = _rows(stored, PageStatus, f"SELECT * FROM pages WHERE id {AMONG}", judged)
        site_files = _site_files(stored, judged)
    cursor.swept_page = max(request.swept) if len(request.swept) == PAGES_SWEPT else LOWEST_ID
    return Sample(cursor, pages, urls, sites, statuses, site_files)


def _choose_pages(stored: sqlite3.Connection, request: SampleRequest, cursor: SampleCursor) -> list[int]:
    """The newest pages, as many as are asked for. What lies between them and the last sample is passed over."""
    start = max(cursor.page_seq, request.newest_seq - request.pages)
    seqs = list(range(start + 1, min(request.newest_seq, start + MOST_PAGES) + 1))
    if seqs:
        is_thinned = start > cursor.taken
        cursor.page_seq, cursor.taken = seqs[-1], cursor.taken + len(seqs)
        if is_thinned:
            seqs += read_column(stored, _CONTEXT, listed(seqs), listed(seqs))[:MOST_PAGES]
    return seqs + read_column(
        stored, f"SELECT seq FROM pages WHERE id {AMONG} LIMIT {MOST_PAGES}", listed(request.labelled)
    )


def _read_pages(stored: sqlite3.Connection, seqs: list[int]) -> list[PackedPage]:
    query = f"""SELECT seq, content, source, vector, dictionary_id, {", ".join(PageRow.__struct_fields__)}
        FROM pages JOIN bodies USING (seq) WHERE seq {AMONG} ORDER BY seq"""
    pages, dictionaries_sent = [], set()
    for seq, content, source, vector, dictionary_id, *columns in stored.execute(query, (listed(seqs),)).fetchall():
        page, dictionary = PageRow(*columns), None
        page.traits = None  # so that it keeps the verdict of its whole site, of which the head has but a part
        (site,) = _rows(stored, SiteRow, "SELECT * FROM sites WHERE id = ?", page.site_id)
        entries = _rows(stored, EntryRow, "SELECT * FROM entries WHERE seq = ?", seq)
        if dictionary_id not in dictionaries_sent:
            dictionaries_sent.add(dictionary_id)
            (dictionary,) = read_column(stored, "SELECT body FROM dictionaries WHERE id = ?", dictionary_id)
        pages.append(PackedPage(page, site, entries, content, source, dictionary_id, dictionary, [], vector))
    return pages


def _changed_sites(stored: sqlite3.Connection, cursor: SampleCursor) -> set[int]:
    query = f"SELECT seq, site_id FROM pages WHERE seq > ? ORDER BY seq LIMIT {MOST_SITES}"
    arrived = stored.execute(query, (cursor.site_seq,)).fetchall()
    swept = read_column(stored, f"SELECT id FROM sites WHERE id > ? ORDER BY id LIMIT {SITES_SWEPT}", cursor.swept_site)
    cursor.site_seq = arrived[-1]["seq"] if arrived else cursor.site_seq
    cursor.swept_site = swept[-1] if len(swept) == SITES_SWEPT else LOWEST_ID
    return {*swept, *(row["site_id"] for row in arrived)}


def _site_files(stored: sqlite3.Connection, page_ids: str) -> list[SiteFile]:
    query = f"SELECT DISTINCT name FROM urls JOIN hosts ON hosts.id = host_id WHERE urls.id {AMONG}"
    hosts = {host.removeprefix("www.") for host in read_column(stored, query, page_ids)}
    return [file for host in hosts for file in read_site_files(stored, host)]


def _rows(stored: sqlite3.Connection, kind: type[Row], query: str, *parameters: object) -> list[Row]:
    fields = ", ".join(kind.__struct_fields__)
    return [kind(*row) for row in stored.execute(f"SELECT {fields} FROM ({query})", parameters)]
