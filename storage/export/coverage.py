"""What became of every post that a blog is known to have.

A post is known if it is an entry, exported or not, or if a sitemap lists an address of the same shape as the blog's
entries. A sitemap's tags and standing pages have other shapes, or are seen not to be posts.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from msgspec.structs import asdict, astuple

from blogtrawl.storage.export.choosing.conditions import OF_OTHER_SITE
from blogtrawl.storage.export.records import Coverage
from blogtrawl.storage.export.summary import OPT_OUTS
from blogtrawl.storage.export.templates import content_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.packing import unpack_urls
from blogtrawl.storage.queries.urls import read_url
from blogtrawl.storage.records import Fate

MOST_HOPS = 10

PostShape = Callable[[str], Hashable | None]  # None for an address that names no post

IN_WORDS = {
    "exported": "exported",
    "teasers": "seen only as teasers",
    "non_blog": "judged non-blog",
    "opted_out": "opted out, or marked noindex",
    "failed": "could not be fetched",
    "waiting": "waiting to be fetched",
    "not_requested": "beyond the crawl's limits, or never imported",
    "empty": "without any text",
    "filtered": "left out by the export's options",
}
_OF_REASON: dict[str | None, str] = {
    None: "exported",
    "teaser": "teasers",
    "not_blog": "non_blog",
    "empty": "empty",
    **dict.fromkeys((*OPT_OUTS, "noindex", "shows_withheld", "locked"), "opted_out"),
}
# Any other fate is a failure. None is an address of something else than a page.
_OF_FATE: dict[str | None, str | None] = {
    **dict.fromkeys((Fate.WAITING, Fate.RETRYING, Fate.STORED), "waiting"),  # stored since the snapshot
    **dict.fromkeys((None, Fate.OUT_OF_SCOPE, Fate.EXCLUDED, Fate.TOO_DEEP, Fate.SITE_BUDGET), "not_requested"),
    **dict.fromkeys((Fate.BLOCKED, Fate.PRIVATE_ADDRESS, Fate.TRAP, Fate.NOT_NEEDED), "not_requested"),
    **dict.fromkeys((Fate.NOT_HTML, Fate.LISTING, Fate.SITE_FILE)),
    **dict.fromkeys((Fate.ROBOTS, Fate.LOCKED), "opted_out"),
    Fate.NO_RESEMBLANCE: "non_blog",
}

_BLOGS = f"""
    SELECT site_id, site, max(withheld IS NULL AND filtered IS NULL) FROM pages
    WHERE label = 'blog' AND NOT {OF_OTHER_SITE} GROUP BY site_id
"""
_PAGES = "SELECT folded_id, url, kind, published NOT NULL FROM pages WHERE site_id = ? AND NOT is_feed"
_STATED = "SELECT total, stage NOT IN ('done', 'refused') FROM archives WHERE site_id = ? AND total NOT NULL"
_SITEMAPS = "SELECT urls FROM sitemaps WHERE site_id = ? ORDER BY id"
_ENTRIES = """
    SELECT covered.id, key, position, dropped, url FROM covered CROSS JOIN pages USING (key)
    WHERE covered.site_id = ? ORDER BY key
"""


class Addresses(NamedTuple):
    """Functions of `models`, which storage may not import."""

    fold: Callable[[str], str]
    post_shape: PostShape


class _HeldPage(NamedTuple):
    url: str
    kind: str | None
    is_dated: bool


def measure_coverage(database: sqlite3.Connection, folders: Sequence[Folder], addresses: Addresses) -> None:
    """Fill the table `coverage` from `sighted`, which is what `chosen` is in an export of entries."""
    database.execute("CREATE TABLE covered AS SELECT * FROM sighted")
    database.execute("CREATE INDEX covered_by_site ON covered (site_id)")
    database.execute(f"CREATE TABLE coverage (site PRIMARY KEY, passes, {', '.join(Coverage.__struct_fields__)})")
    with ExitStack() as stack:
        readers = [stack.enter_context(closing(folder.read())) for folder in folders]
        for site_id, site, passes in database.execute(_BLOGS):
            parts = _Blog(database, readers, addresses, site_id).count()
            for total, is_under_way in (row for stored in readers for row in stored.execute(_STATED, (site_id,))):
                parts["waiting" if is_under_way else "not_requested"] += max(0, total - parts.total())
            row = (site, passes, *astuple(Coverage(parts.total(), **parts)))
            database.execute(f"INSERT INTO coverage VALUES ({', '.join('?' * len(row))})", row)


def coverage_of(database: sqlite3.Connection, site: str | None) -> Coverage:
    """With no site, the sum over the blogs of which some page is exported."""
    sums = ", ".join(f"coalesce(sum({name}), 0)" for name in Coverage.__struct_fields__)
    which = "site = :site" if site else "passes"
    return Coverage(*database.execute(f"SELECT {sums} FROM coverage WHERE {which}", {"site": site}).fetchone())


def explain_coverage(coverage: Coverage) -> list[tuple[str, int]]:
    """Each part in words, with its count."""
    return [(IN_WORDS[part], count) for part, count in asdict(coverage).items() if part in IN_WORDS]


class _Blog:
    def __init__(
        self, database: sqlite3.Connection, readers: list[sqlite3.Connection], addresses: Addresses, site_id: int
    ) -> None:
        self._database, self._readers, self._addresses, self._site_id = database, readers, addresses, site_id
        self._pages = {row[0]: _HeldPage(*row[1:]) for row in database.execute(_PAGES, (site_id,))}
        self._sitemaps = [row[0] for stored in readers for row in stored.execute(_SITEMAPS, (site_id,))]
        self._seen: set[int] = set()
        self._votes: Counter[Hashable] = Counter()  # by shape: its posts, less its pages that are none

    def count(self) -> Counter[str]:
        parts = Counter(filter(None, self._of_entries()))
        if not self._sitemaps:
            return parts
        for page_id, page in self._pages.items():
            if page_id not in self._seen and (page.kind or not page.is_dated):
                self._votes[self._addresses.post_shape(page.url)] -= 1
        del self._votes[None]
        return parts + Counter(filter(None, self._of_sitemaps()))

    def _of_entries(self) -> Iterator[str | None]:
        content = lru_cache(maxsize=1)(partial(content_of, self._database))
        for entry_id, key, position, dropped, url in self._database.execute(_ENTRIES, (self._site_id,)):
            self._seen.add(entry_id)
            part = _OF_REASON.get(dropped, "filtered")
            is_settled = not (dropped or self._sitemaps)  # the usual case, which needs no address
            if is_settled or (position and (url := _own_address(content(key).listed[position - 1].url, url)) is None):
                yield part
                continue
            shape = self._addresses.post_shape(url)
            self._votes[shape] += 1
            if shape is None and dropped and (position or part == "non_blog"):
                continue  # some feeds list tags and standing pages
            if position and part in ("teasers", "empty") and entry_id not in self._pages:
                end, fate = self._follow(url)
                self._seen.add(end)
                cause = self._cause(end, fate)
                part = part if cause in (None, "not_requested") else cause
            yield part

    def _of_sitemaps(self) -> Iterator[str | None]:
        for url in chain.from_iterable(map(unpack_urls, self._sitemaps)):
            if self._votes[self._addresses.post_shape(url)] <= 0 or (own := self._id(url)) in self._seen:
                continue
            end, fate = (own, Fate.STORED) if own in self._pages else self._follow(url)
            page, is_new = self._pages.get(end), end not in self._seen
            self._seen.update((own, end))
            if is_new and (page is None or (page.is_dated and not page.kind)):
                yield self._cause(end, fate)

    def _cause(self, end: int, fate: str | None) -> str | None:
        if page := self._pages.get(end):  # a dead post may be sent to the front page
            return "failed" if page.kind or self._addresses.post_shape(page.url) is None else "non_blog"
        return _OF_FATE.get(fate, "failed")

    def _follow(self, url: str) -> tuple[int, str | None]:
        """The id of the address at which its redirects end, and that address's fate."""
        fate = None
        for _ in range(MOST_HOPS):
            spellings = dict.fromkeys((url, url.replace("http:", "https:", 1)))
            rows = (read_url(stored, url_id(each)) for each in spellings for stored in self._readers)
            row = next(filter(None, rows), None)
            if row is None:
                return self._id(url), None
            if row.fate not in (Fate.REDIRECTED, Fate.DUPLICATE):
                # A post that leads to a stored page which its blog lacks has moved away, and that is a failure.
                return self._id(url), fate if fate and row.fate == Fate.STORED else row.fate
            url, fate = row.detail or url, row.fate
        return self._id(url), fate

    def _id(self, url: str) -> int:
        return url_id(self._addresses.fold(url))


def _own_address(url: str | None, page_url: str) -> str | None:
    """None for an entry that has no page of its own."""
    return None if url is None or "#" in url or url == page_url else url
