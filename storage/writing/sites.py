"""What sites have used of their budgets."""

from collections.abc import Sequence

from blogtrawl.storage.ids import name_id
from blogtrawl.storage.rows import SitemapRow
from blogtrawl.storage.writing.database import Database, overwrite


async def count_dropped(db: Database, sites: list[str]) -> None:
    """One more page of each was fetched and not kept."""
    await db.insert(
        "INSERT INTO sites (id, name, dropped) {rows} ON CONFLICT DO UPDATE SET dropped = dropped + 1",
        [(name_id(site), site, 1) for site in sites],
    )


async def save_sitemaps(db: Database, sitemaps: Sequence[SitemapRow]) -> None:
    await db.put("sitemaps", sitemaps, f"{overwrite('fetched_at', 'urls')} WHERE excluded.fetched_at >= fetched_at")
