"""What the user has let in and shut out: seeds and blocks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from blogtrawl.storage.writing.database import Database, listed


class SeedRow(NamedTuple):
    url: str
    site_id: int
    scope: str
    host: str | None  # set if the user typed it


async def unknown(db: Database, urls: Iterable[str], typed: bool) -> list[str]:
    """A seed that came from the web is new again when the user types it."""
    query = """SELECT value FROM json_each(?)
        WHERE NOT EXISTS (SELECT 1 FROM seeds WHERE seeds.url = value AND (host NOT NULL OR NOT ?))"""
    return await db.column(query, listed(urls), typed)


async def save(db: Database, seeds: Sequence[SeedRow]) -> None:
    await db.insert("INSERT OR REPLACE INTO seeds {rows}", seeds)


async def all_urls(db: Database) -> list[str]:
    return await db.column("SELECT url FROM seeds")


async def scopes(db: Database) -> list[str]:
    return await db.column("SELECT scope FROM seeds")


async def typed_hosts(db: Database) -> list[str]:
    return await db.column("SELECT host FROM seeds WHERE host NOT NULL")


async def blocks(db: Database) -> list[str]:
    return await db.column("SELECT name FROM blocked_sites")
