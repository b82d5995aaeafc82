"""Keeping up with known blogs under `--follow`, at a few requests a visit.

A visit asks for the blog's feed. Now and then it asks for the front page too, since a feed can go stale, and for a few
old posts, since they can be edited or deleted. A list that has little in common with its last state shows a gap, and
the blog's other lists are then read again for as long as they bring something new.
"""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.frontier.window import Window
from blogtrawl.models.urls.sites import host_of, site_of
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.rows import Again, UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import reopening, revisits
from blogtrawl.storage.writing.frontier.revisits import Due, Feed

# In units of `--follow-every`, which is an hour by default.
CYCLE = 720  # in which every post, tdmrep.json and every feed that another covers is asked for once
POST_REST = 10  # the least between two requests for a post

FRONT_PAGE_REST = 2  # of its own intervals that a front page lets pass, where a feed works
FEWEST_CHECKED, MOST_CHECKED = 2, 1000  # old posts in a visit
FAILURES_RETRIED = 2  # in a visit
FEEDS_COMPARED = 200
GAP_LINKS = 4  # so many new links show a gap on a page whose entries we cannot tell
FRUITLESS_STEPS = 3

_LATER_PAGE = re.compile(
    r"(?i)(?:page|paged|seite|pagina|p|start|start-index|offset|skip|index)[/=_-]?\d+\b|/\d{1,3}/?$"
)


class Revisit(NamedTuple):
    """What came of a URL that was asked for again."""

    url: UrlRow
    is_followed: bool  # a feed or a front page
    links: list[UrlRow]
    new_links: int  # of its own site
    changed_entries: list[int]
    shows_gap: bool | None  # None where it lists no entries


class Follower:
    def __init__(self, db: Database, window: Window, every: float) -> None:
        self._db = db
        self._window = window
        self._every = every

    async def reopen_due(self) -> None:
        by_site = defaultdict(list)
        for due in await revisits.take_due(self._db, now()):
            by_site[due.site_id].append(due)
        for site_id, dues in by_site.items():
            if wanted := await self._postpone_needless(site_id, dues):
                await self._reopen([due.id for due in wanted], Again.REVISIT)
                await self._check_old_posts(wanted[0])

    async def take_visit(self, visit: Revisit) -> None:
        if visit.changed_entries:
            await self._reopen(await revisits.pages_of_entries(self._db, visit.changed_entries), Again.REFRESH)
        has_gap = visit.new_links >= GAP_LINKS if visit.shows_gap is None else visit.shows_gap
        if visit.url.again is Again.CATCH_UP:
            await self._read_on(visit)
        elif visit.is_followed and has_gap:
            await self._catch_up(visit)

    async def refresh(self, page_ids: Collection[int]) -> None:
        await self._reopen(page_ids, Again.REFRESH)

    async def check_missing(self, page_ids: Collection[int]) -> None:
        """Ask for pages that are gone for good if they are not found."""
        await self._reopen(page_ids, Again.MISSING)

    async def _postpone_needless(self, site_id: int, dues: list[Due]) -> list[Due]:
        """Returns the others. What was postponed last time is not postponed again."""
        feeds = await revisits.working_feeds(self._db, site_id, FEEDS_COMPARED)
        needed = _needed_feeds(feeds)
        known = {feed.id for feed in feeds}
        wanted, postponed = [], []
        for due in dues:
            is_covered = due.is_feed and not (due.is_seed or due.id in needed)
            is_covered &= due.id in known or len(feeds) == FEEDS_COMPARED  # otherwise it failed, and needs asking
            if is_covered and not due.postponed:
                postponed.append((due.id, now() + CYCLE * self._every))
            elif not due.is_feed and feeds and not due.postponed:
                postponed.append((due.id, now() + FRONT_PAGE_REST * due.interval))
            else:
                wanted.append(due)
        await revisits.postpone(self._db, postponed)
        await revisits.end_postponement(self._db, [due.id for due in wanted])
        return wanted

    async def _check_old_posts(self, due: Due) -> None:
        db, lately = self._db, now() - self._every / 2
        await self.check_missing(await revisits.missing_posts(db, due.site_id, lately))
        share = math.ceil(due.posts * due.interval / (CYCLE * self._every))
        most = max(FEWEST_CHECKED, min(share, MOST_CHECKED))
        rested = now() - POST_REST * self._every
        await self._reopen(await revisits.longest_unchecked_posts(db, due.site_id, rested, most), Again.REFRESH)
        await self._reopen(await revisits.site_files(db, due.site_id, now() - CYCLE * self._every), Again.REFRESH)
        failures = await revisits.latest_failures(db, due.site_id, lately, FAILURES_RETRIED)
        await self._window.requeue(await reopening.for_second_look(db, failures))

    async def _catch_up(self, visit: Revisit) -> None:
        fronts = await revisits.front_pages(self._db, name_id(site_of(visit.url.url)))
        lists = [url_id for url_id, _ in fronts]
        for host in {host_of(url) for _, url in fronts} | {host_of(visit.url.url)}:
            lists += await revisits.sitemaps(self._db, host)
        await self._reopen([url_id for url_id in lists if url_id != visit.url.id], Again.CATCH_UP)
        await self._read_on(visit)

    async def _read_on(self, visit: Revisit) -> None:
        """From a front page to all the lists that it links to, and from those to their later pages."""
        row = visit.url
        stale = 0 if visit.new_links or row.again is not Again.CATCH_UP else row.stale + 1
        if stale > FRUITLESS_STEPS:
            return
        is_front = any(
            row.id == url_id for url_id, _ in await revisits.front_pages(self._db, name_id(site_of(row.url)))
        )
        onward = [
            link.id
            for link in visit.links
            if link.host_id == row.host_id and (is_front or _LATER_PAGE.search(link.url))
        ]
        await self._reopen(await revisits.lists_among(self._db, onward, now() - self._every / 2, stale), Again.CATCH_UP)

    async def _reopen(self, url_ids: Collection[int], again: Again) -> None:
        if url_ids:
            await self._window.requeue(await reopening.by_id(self._db, url_ids, again))


def _needed_feeds(feeds: list[Feed]) -> set[int]:
    """The freshest feed of each host, and those with a recent entry that it lacks. A tag's feed has none."""
    needed: dict[int, list[Feed]] = defaultdict(list)
    for feed in sorted(feeds, key=lambda feed: (max(_dates(feed)), len(feed.entries)), reverse=True):
        if not any(_covers(wider, feed) for wider in needed[feed.host_id]):
            needed[feed.host_id].append(feed)
    return {feed.id for of_host in needed.values() for feed in of_host}


def _covers(wider: Feed, feed: Feed) -> bool:
    oldest, listed = min(_dates(wider)), {entry_id for entry_id, _ in wider.entries}
    return all(entry_id in listed for entry_id, published in feed.entries if (published or "") > oldest)


def _dates(feed: Feed) -> list[str]:
    return [published for _, published in feed.entries if published] or [""]
