"""The links of stored pages and sitemaps, each with what has become of its target."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from blogtrawl.models.links.sightings import LinkSource
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.queries.links import Target, found_in_sitemaps, page_text, read_targets
from blogtrawl.storage.queries.stored import PageReader
from blogtrawl.storage.records import Fate, Link

_MOST_REDIRECTS = 3


class SourceLinks(NamedTuple):
    """All the stored links of one source."""

    id: int
    source: LinkSource
    links: list[Link]
    targets: list[Target | None]  # after redirects; None for a URL that the crawl does not hold


class LinkReader:
    def __init__(self, stored: sqlite3.Connection) -> None:
        self.stored = stored
        self._pages = PageReader(stored)

    def text_of(self, page_id: int) -> str:
        return page_text(self.stored, page_id)

    def on_pages(self, page_ids: Iterable[int]) -> Iterator[SourceLinks]:
        for page_id in page_ids:
            if (page := self._pages.get(page_id)) and page.source.links:
                row = page.row
                label, kind = (None, None) if row["is_feed"] else (row["label"], row["kind"])
                source = LinkSource(row["url"], label, kind, row["lang"], page.content.text)
                yield self._with_targets(page_id, source, page.source.links)

    def in_sitemaps(self, url_ids: Sequence[int]) -> Iterator[SourceLinks]:
        """Those of these URLs that a sitemap led to. Sitemaps are not stored, but their links have no context."""
        listed = defaultdict(list)
        for sitemap_id, sitemap, url in found_in_sitemaps(self.stored, url_ids):
            listed[sitemap_id, sitemap].append(Link(url, place="sitemap"))
        for (sitemap_id, sitemap), links in listed.items():
            yield self._with_targets(sitemap_id, LinkSource(sitemap), links)

    def _with_targets(self, source_id: int, source: LinkSource, links: list[Link]) -> SourceLinks:
        return SourceLinks(source_id, source, links, self._targets([link.url for link in links], _MOST_REDIRECTS))

    def _targets(self, urls: list[str], hops: int) -> list[Target | None]:
        ids = [url_id(url) for url in urls]
        found = read_targets(self.stored, ids)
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
