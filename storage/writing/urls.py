"""The frontier's rows: URLs with their fates, and hosts with their turns.

A host that has a waiting URL is never idle: whatever makes a URL wait also queues its host.
"""

from collections.abc import Iterable, Sequence

from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import HostRow, RevisitRow, UrlRow
from blogtrawl.storage.writing.database import Database, listed, overwrite

_AMONG = "IN (SELECT value FROM json_each(?))"
_BEST_SCORE = "(SELECT max(score) FROM urls WHERE host_id = hosts.id AND fate = 'waiting')"


async def unknown(db: Database, url_ids: Iterable[int], reconsidered: Iterable[Fate]) -> set[int]:
    """The URLs that have no fate yet, or one of those to be reconsidered.

    An imported URL, which has a depth but no parent, is unknown too: its links were never followed.
    """
    query = f"""SELECT value FROM json_each(?) AS given
        WHERE NOT EXISTS (
            SELECT 1 FROM urls WHERE id = given.value AND fate NOT {_AMONG} AND (parent_id NOT NULL OR depth = 0)
        )"""
    return set(await db.column(query, listed(url_ids), listed(reconsidered)))


async def add(db: Database, new: Sequence[UrlRow]) -> None:
    await db.put("urls", new, overwrite("fate", "detail", "score", "depth", "hops", "stale", "attempts", "parent_id"))


async def improve(db: Database, seen_again: Sequence[UrlRow]) -> None:
    """A waiting URL takes the best of the ways that lead to it."""
    await db.insert(
        """UPDATE urls SET score = max(score, column2), depth = min(depth, column3), stale = min(stale, column4)
        FROM ({rows}) WHERE id = column1 AND fate = 'waiting' AND attempts = 0
            AND (column2 > score OR column3 < depth OR column4 < stale)""",
        [(row.id, row.score, row.depth, row.stale) for row in seen_again],
    )


async def settle(db: Database, done: Sequence[UrlRow]) -> None:
    await db.put("urls", done, overwrite("fate", "detail", "score", "attempts", "due_at"))


async def settle_imported(db: Database, done: Sequence[UrlRow]) -> None:
    """What the crawl has yet to fetch stays waiting."""
    await db.put("urls", done, f"{overwrite('fate', 'detail')} WHERE fate NOT IN ('waiting', 'retrying')")


async def rescore(db: Database, scores: Sequence[tuple[int, float]]) -> None:
    await db.insert("UPDATE urls SET score = column2 FROM ({rows}) WHERE id = column1 AND fate = 'waiting'", scores)
    await db.run(
        f"""UPDATE hosts SET priority = coalesce({_BEST_SCORE}, 0)
        WHERE id IN (SELECT host_id FROM urls WHERE id {_AMONG}) AND yields IS NULL""",
        listed(url_id for url_id, _ in scores),
    )


async def best_waiting(db: Database, host_ids: Iterable[int], most: int) -> list[UrlRow]:
    """The best URLs of each host."""
    return await db.select(
        UrlRow,
        """SELECT urls.* FROM json_each(?) AS host JOIN urls ON urls.id IN (
            SELECT id FROM urls WHERE host_id = host.value AND fate = 'waiting' ORDER BY score DESC LIMIT ?
        )""",
        listed(host_ids),
        most,
    )


async def reopen(db: Database, where: str, *parameters: object) -> list[tuple[int, str]]:
    """Make URLs wait again. Returns each of their hosts' ids with one of its URLs, for the caller to queue."""
    hosts = await db.rows(f"SELECT host_id, min(url) FROM urls WHERE {where} GROUP BY +host_id", *parameters)
    if hosts:
        await db.run(
            f"""UPDATE urls SET fate = 'waiting', detail = iif(fate = 'retrying', detail, NULL), due_at = NULL,
                attempts = iif(fate = 'retrying', attempts, 0) WHERE {where}""",
            *parameters,
        )
    return hosts


async def has_retries(db: Database) -> bool:
    return bool(await db.value("SELECT 1 FROM urls WHERE due_at IS NOT NULL LIMIT 1"))


async def queue_hosts(db: Database, hosts: Sequence[HostRow]) -> None:
    await db.put(
        "hosts",
        hosts,
        """UPDATE SET state = iif(state = 'idle', 'queued', state),
            priority = iif(state = 'idle', excluded.priority, max(priority, excluded.priority))""",
    )


async def save_hosts(db: Database, hosts: Sequence[HostRow]) -> None:
    await db.put("hosts", hosts, overwrite(*HostRow.__struct_fields__[2:]))


async def lease_best_hosts(db: Database, most: int) -> list[HostRow]:
    query = "SELECT * FROM hosts WHERE state = 'queued' ORDER BY priority DESC LIMIT ?"
    return await _lease(db, await db.select(HostRow, query, most))


async def lease_host(db: Database, host: HostRow) -> HostRow:
    """Lease one host out of turn, whether or not anything waits on it."""
    await db.put("hosts", [host], "NOTHING")
    return (await _lease(db, await db.select(HostRow, "SELECT * FROM hosts WHERE id = ?", host.id)))[0]


async def _lease(db: Database, hosts: list[HostRow]) -> list[HostRow]:
    if hosts:
        await db.run(f"UPDATE hosts SET state = 'leased' WHERE id {_AMONG}", listed(host.id for host in hosts))
    return hosts


async def take_back_leases(db: Database, now: float) -> None:
    """At the start of a run nothing is in memory."""
    await db.run("UPDATE hosts SET state = iif(ready_at > ?, 'asleep', 'queued') WHERE state = 'leased'", now)
    await wake_hosts(db, now)


async def wake_hosts(db: Database, now: float) -> None:
    await db.run(
        "UPDATE hosts SET state = 'queued' WHERE state = 'asleep' AND set_aside IN (0, 1) AND ready_at <= ?", now
    )


async def has_queued_hosts(db: Database) -> bool:
    return bool(await db.value("SELECT 1 FROM hosts WHERE state = 'queued' LIMIT 1"))


async def wake_failing_hosts(db: Database) -> None:
    """Give the hosts that failed a fresh start. A pause that a host asked for is never cut short."""
    await db.run(
        """UPDATE hosts SET state = 'queued', ready_at = 0, strikes = 0, set_aside = 0
        WHERE state = 'asleep' AND set_aside = 1 AND problem NOT LIKE '%Retry-After%'"""
    )


async def forget_streaks(db: Database) -> None:
    await db.run(
        """UPDATE hosts SET strikes = 0, yields = json_remove(yields, '$.misses')
        WHERE strikes OR yields LIKE '%misses%'"""
    )


async def awaited_host(db: Database) -> HostRow | None:
    """The next host to wake, of those that the crawl must wait for."""
    query = "SELECT * FROM hosts WHERE state = 'asleep' AND set_aside = 0 ORDER BY ready_at LIMIT 1"
    return next(iter(await db.select(HostRow, query)), None)


async def stored_robots(db: Database, origins: Iterable[str]) -> list[tuple[str, float, str]]:
    return await db.rows(f"SELECT origin, fetched_at, body FROM robots WHERE origin {_AMONG}", listed(origins))


async def save_robots(db: Database, files: Sequence[tuple[str, float, str]]) -> None:
    await db.insert("INSERT OR REPLACE INTO robots {rows}", files)


async def save_revisits(db: Database, revisits: Sequence[RevisitRow]) -> None:
    await db.put("revisits", revisits, overwrite(*RevisitRow.__struct_fields__[1:]))


async def stored_revisits(db: Database, url_ids: Iterable[int]) -> list[RevisitRow]:
    return await db.select(RevisitRow, f"SELECT * FROM revisits WHERE id {_AMONG}", listed(url_ids))


async def take_due_revisits(db: Database, now: float) -> list[int]:
    """The feeds of blogs that are due, and the front pages of those without a working feed."""
    due = listed(await db.column("SELECT id FROM revisits WHERE due_at <= ? LIMIT 1000", now))
    await db.run(f"UPDATE revisits SET due_at = ? + interval WHERE id {_AMONG}", now, due)
    return await db.column(
        f"""SELECT revisits.id FROM revisits JOIN sites ON sites.id = site_id
        WHERE revisits.id {_AMONG} AND blog_pages > 0 AND (revisits.fate = 'listing' OR NOT EXISTS (
            SELECT 1 FROM revisits AS feed JOIN urls USING (id)
            WHERE feed.site_id = sites.id AND feed.fate = 'listing' AND urls.fate IN ('listing', 'waiting')
        ))""",
        due,
    )
