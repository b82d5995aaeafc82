"""Keeps each stored page's ruling up to date, in the transaction that brings new evidence."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from blogtrawl.models.screening.opt_outs import OptOutRule, fronts_of
from blogtrawl.models.screening.site_files import bare_host
from blogtrawl.storage.records import Ruling, SiteFile
from blogtrawl.storage.writing import opt_outs as store
from blogtrawl.storage.writing.database import Database

PAGES_AT_ONCE = 2000


async def take_site_files(db: Database, files: Sequence[SiteFile]) -> None:
    if files:
        await store.save_files(db, files)
        await review(db, await store.pages_on(db, {file.host for file in files}))


async def review(db: Database, page_ids: Sequence[int]) -> None:
    """Rule on the pages, and on all the pages of a site whose front pages prove to ask something new."""
    if changed_sites := await _rule_on(db, page_ids):
        await _rule_on(db, await store.pages_of(db, changed_sites))


async def _rule_on(db: Database, page_ids: Sequence[int]) -> set[int]:
    changed_sites: set[int] = set()
    for start in range(0, len(page_ids), PAGES_AT_ONCE):
        pages = await store.evidence_on(db, page_ids[start : start + PAGES_AT_ONCE])
        files = await store.files_of(db, {bare_host(page.url) for page in pages})
        rulings, fronts = await asyncio.to_thread(_changes, pages, files)  # a site decides how long its files take
        await store.save_rulings(db, rulings)
        await store.save_fronts(db, fronts)
        changed_sites.update(fronts)
    return changed_sites


def _changes(pages: list[store.Evidence], files: list[SiteFile]) -> tuple[list[Ruling], dict[int, str]]:
    """The rulings that differ from the stored ones, and likewise what each site's front pages ask."""
    by_host, by_site = defaultdict(list), defaultdict(list)
    for file in files:
        by_host[file.host].append(file)
    for page in pages:
        by_site[page.site_id].append(page)
    rule = OptOutRule(by_host.__getitem__)
    rulings, fronts = [], {}
    for site_id, of_site in by_site.items():
        ruled = zip(of_site, rule.on_pages(of_site), strict=True)
        rulings += [ruling for page, ruling in ruled if page.is_wanted and ruling != page.ruling]
        asked = fronts_of(of_site)
        spelled = msgspec.json.encode(asked).decode() if any(asked) else ""
        if spelled != of_site[0].site_fronts:
            fronts[site_id] = spelled
    return rulings, fronts
