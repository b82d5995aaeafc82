"""The links of stored pages and sitemaps, each with what has become of its target."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from blogtrawl.models.links.sightings import LinkSource
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.reading import PageReader
from blogtrawl.storage.records import Fate, Kind, Link

_MOST_REDIRECTS = 3
_TARGETS = """
    SELECT urls.id, fate, detail, urls.score, depth, parent_id,
        iif(NOT is_feed, coalesce(duplicate_of, pages.id), NULL), iif(is_feed, NULL, kind), coalesce(blog_pages > 0, 0)
    FROM json_each(?) AS asked JOIN urls ON urls.id = asked.value
    LEFT JOIN pages ON pages.id = urls.id LEFT JOIN sites ON sites.id = pages.site_id
"""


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


class Showing(NamedTuple):
    """All the stored links of one source."""

    id: int
    source: LinkSource
    links: list[Link]
    targets: list[Target | None]  # after redirects; None for a URL that the crawl does not hold


class LinkReader:
    """Every query is short, so that none holds a running crawl's WAL back."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._pages = PageReader(connection)

    def column(self, query: str, *parameters: object) -> list[int]:
        return [row[0] for row in self._connection.execute(query, parameters)]

    def text_of(self, page_id: int) -> str:
        query = "SELECT content FROM pages JOIN bodies USING (seq) WHERE id = ?"
        row = self._connection.execute(query, (page_id,)).fetchone()
        return unpack_content(row[0]).text if row else ""

    def on_pages(self, page_ids: Iterable[int]) -> Iterator[Showing]:
        for page_id in page_ids:
            if (page := self._pages.get(page_id)) and page.source.links:
                row = page.row
                label, kind = (None, None) if row["is_feed"] else (row["label"], row["kind"])
                source = LinkSource(row["url"], label, kind, row["lang"], page.content.text)
                yield self._showing(page_id, source, page.source.links)

    def parents_of(self, url_ids: Sequence[int]) -> list[int]:
        query = (
            "SELECT parent_id FROM json_each(?) AS asked JOIN urls ON urls.id = asked.value WHERE parent_id NOT NULL"
        )
        return self.column(query, json.dumps(url_ids))

    def in_sitemaps(self, url_ids: Sequence[int]) -> Iterator[Showing]:
        """Those of these URLs that a sitemap led to. Sitemaps are not stored, but their links have no context."""
        query = """
            SELECT parent.id, parent.url, urls.url FROM json_each(?) AS asked JOIN urls ON urls.id = asked.value
            JOIN urls AS parent ON parent.id = urls.parent_id
            WHERE parent.fate = 'listing' AND parent.detail = 'sitemap'
        """
        listed = defaultdict(list)
        for sitemap_id, sitemap, url in self._connection.execute(query, (json.dumps(url_ids),)).fetchall():
            listed[sitemap_id, sitemap].append(Link(url, place="sitemap"))
        for (sitemap_id, sitemap), links in listed.items():
            yield self._showing(sitemap_id, LinkSource(sitemap), links)

    def posts_by_parent(self, after_seq: int) -> dict[int, int]:
        """How many posts each URL was the first to lead to."""
        query = (
            "SELECT parent_id, count(*) FROM pages JOIN urls USING (id) WHERE seq > ? AND in_corpus AND kind = 'post'"
        )
        return dict(map(tuple, self._connection.execute(f"{query} GROUP BY parent_id", (after_seq,))))

    def _showing(self, source_id: int, source: LinkSource, links: list[Link]) -> Showing:
        return Showing(source_id, source, links, self._targets([link.url for link in links], _MOST_REDIRECTS))

    def _targets(self, urls: list[str], hops: int) -> list[Target | None]:
        ids = [url_id(url) for url in urls]
        found = {row[0]: Target(*row) for row in self._connection.execute(_TARGETS, (json.dumps(ids),))}
        targets = [found.get(target_id) for target_id in ids]
        moved = {
            place: target.detail
            for place, target in enumerate(targets)
            if target and target.fate == Fate.REDIRECTED and (target.detail or "").startswith(("http://", "https://"))
        }
        if moved and hops:
            for place, target in zip(moved, self._targets(list(map(str, moved.values())), hops - 1), strict=True):
                targets[place] = target
        return targets
