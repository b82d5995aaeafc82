"""Gives the pages of a folder of the first format today's sites, in which one blog is one site."""

from contextlib import closing

from blogtrawl.crawler.analysis import rows
from blogtrawl.crawler.stores.removal import current_name, remove
from blogtrawl.models.urls.platforms import find_platform, nested_domains
from blogtrawl.models.urls.sites import scope_of, site_of
from blogtrawl.storage.blocks import ALL_UNDER
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.queries.stored import PageReader, StoredPage
from blogtrawl.storage.records import Wishes
from blogtrawl.storage.rows import SiteRow
from blogtrawl.storage.writing import moving
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.duplicates import fold_duplicates
from blogtrawl.storage.writing.frontier import seeds
from blogtrawl.storage.writing.removal import lift_block, remove_site


async def rename_sites(folder: Folder, db: Database) -> None:
    queued = folder.queued_removals()
    for site in queued:  # while their pages still have that name
        await remove_site(db, name_id(site))
    await _move_pages(folder, db)
    await moving.move_seeds_and_revisits(db, site_of, scope_of)
    await moving.move_machine_labels(folder, db)
    for block in queued.union(await seeds.blocks(db)):
        await lift_block(db, block)
        await remove(folder, db, current_name(block))  # what its other address gave goes too
        await moving.add_blocks(db, _parts_of(block))


async def _move_pages(folder: Folder, db: Database) -> None:
    outdated = await moving.outdated_sites(db, site_of)
    await moving.drop_shared_parts(db, outdated)
    moved = []
    with closing(folder.read()) as before:
        for page in PageReader(before).scan():
            site = site_of(page.row["url"])
            targets = {site_of(link.url) for link in page.source.links} - {site}
            await moving.add_site_links(db, [(site, target) for target in targets])
            if page.row["site_id"] in outdated:
                await _move(db, page, site)
                moved.append(page.row["id"])
    await moving.release_strays(db, outdated)
    for page_id in moved:
        await fold_duplicates(db, [page_id])


async def _move(db: Database, page: StoredPage, site: str) -> None:
    content = page.content
    row = rows.page_row(page.document, site, content, Wishes(), rows.FEED_VERDICT)  # only its keys are used
    row.is_feed = page.row["heuristic_rule"] == rows.FEED_VERDICT.rule
    site_row = SiteRow(row.site_id, site, content.site_title, content.feed, content.platform, row.fetched_at)
    await moving.move_page(db, page.row["seq"], row, site_row, rows.entry_rows(row, site, content), page.source)


def _parts_of(block: str) -> list[str]:
    """The blogs of a nested platform were all one site: its domain, or else the registered domain above it."""
    parts = [domain for domain in nested_domains() if f".{domain}".endswith(f".{block}")]
    platform = find_platform(block)
    if platform and platform.domain == block and block not in parts:  # this named only a platform's own pages
        return []
    return [ALL_UNDER + site_of(f"https://name.{domain}/").removeprefix("name.") for domain in parts]
