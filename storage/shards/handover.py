"""Taking out of a shard what it has yet to fetch from hosts that are another shard's."""

from collections.abc import Callable

from blogtrawl.storage.ids import LOWEST_ID, host_id_range, name_id
from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.writing.database import AMONG, Database, listed
from blogtrawl.storage.writing.frontier.seeds import SeedRow


async def foreign_hosts(db: Database, is_own: Callable[[str], bool]) -> list[str]:
    hosts = db.scan("SELECT id, name FROM hosts WHERE id > ? ORDER BY id", LOWEST_ID)
    return [name async for _, name in hosts if not is_own(name)]


async def take_unfinished(db: Database, host: str) -> list[UrlRow]:
    """Delete the host's URLs that wait or are followed, and return them as new links."""
    links = await db.select(
        UrlRow,
        """SELECT * FROM urls WHERE id BETWEEN ? AND ? AND host_id = ?
        AND (fate IN ('waiting', 'retrying') OR id IN (SELECT id FROM revisits))""",
        *host_id_range(host),
        name_id(host),
    )
    for table in ("urls", "revisits"):
        await db.run(f"DELETE FROM {table} WHERE id {AMONG}", listed(link.id for link in links))
    return [
        UrlRow(link.id, link.url, link.host_id, score=link.score, depth=link.depth, parent_id=link.parent_id)
        for link in links
    ]


async def seeds_on(db: Database, host: str) -> list[SeedRow]:
    query = "SELECT * FROM seeds WHERE url >= ?1 || '/' AND url < ?1 || '0'"  # '0' follows '/'
    return [SeedRow(*row) for scheme in ("http", "https") for row in await db.rows(query, f"{scheme}://{host}")]
