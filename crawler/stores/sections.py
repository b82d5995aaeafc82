"""Settles the sites whose evidence has changed: each page gets the verdict that its whole site gives it."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.stores.opt_outs import review
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.writing import sections as store
from blogtrawl.storage.writing.database import Database, open_database

if TYPE_CHECKING:
    from blogtrawl.models.detector.sections.model import SectionModel

PAGES_AT_ONCE = 5000  # a larger site is judged in parts
SITES_AT_ONCE = 1000
MOST_LABELS = 1000  # of a larger site, which speak in each of its parts
GROWTH = 0.5
SHARE_OF_TIME = 0.02


async def settle_all(db: Database) -> None:
    while await _settle_some(db, least_change=0):
        pass


async def settle_sites(db: Database, site_ids: Sequence[int]) -> None:
    if unsettled := await store.unsettled_among(db, site_ids):
        await _settle(db, unsettled)


def settle_folder(folder: Folder) -> None:
    """For a holder of the writer's lock that has no connection."""

    async def settle() -> None:
        async with open_database(folder) as db:
            await settle_all(db)
            await db.commit()

    run_blocking(settle())


class SectionKeeper:
    """Settles sites during a crawl, within a share of its time. Those that have grown by half come first."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._due_at = now()

    async def tend(self) -> None:
        if (start := now()) >= self._due_at:
            await _settle_some(self._db, GROWTH) or await _settle_some(self._db, least_change=0)
            self._due_at = start + (now() - start) / SHARE_OF_TIME


async def _settle_some(db: Database, least_change: float) -> bool:
    """As many sites as make one batch. False if there was none."""
    site_ids = list(_one_batch(await store.unsettled_sites(db, SITES_AT_ONCE, least_change)))
    if site_ids:
        await _settle(db, site_ids)
    return bool(site_ids)


def _one_batch(sites: Sequence[tuple[int, int]]) -> Iterator[int]:
    room = PAGES_AT_ONCE
    for site_id, size in sites:
        if size > room and room < PAGES_AT_ONCE:
            return
        room -= size
        yield site_id


async def _settle(db: Database, site_ids: list[int]) -> None:
    page_ids = await store.judged_pages(db, site_ids)
    if len(page_ids) > PAGES_AT_ONCE and len(site_ids) > 1:  # a site's parts must not depend on the other sites
        for half in (site_ids[::2], site_ids[1::2]):
            await _settle(db, half)
        return
    parts = -(-len(page_ids) // PAGES_AT_ONCE)
    labelled = await store.labelled_pages(db, site_ids, MOST_LABELS) if parts > 1 else []
    personal: dict[int, float] = defaultdict(float)
    for number in range(parts):
        part = set(page_ids[len(page_ids) * number // parts : len(page_ids) * (number + 1) // parts])
        members = await store.members(db, part.union(labelled))
        verdicts = await asyncio.to_thread(lambda given: _model().judge(given), members)
        await store.save_verdicts(db, [verdict for verdict in verdicts.pages if verdict.id in part])
        for site_id, vote in verdicts.personal.items():
            personal[site_id] += vote
    await store.follow_heads(db, site_ids)
    await store.save_author_types(
        db, {site_id: "personal" if vote > 0 else "organisation" for site_id, vote in personal.items()}
    )
    await review(db, await store.hiding_fronts(db, site_ids))
    await store.mark_settled(db, site_ids)


@cache
def _model() -> "SectionModel":
    from blogtrawl.models.detector.sections.model import SectionModel  # which brings NumPy

    return SectionModel.load()
