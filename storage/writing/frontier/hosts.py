"""The frontier's hosts: their turns, their pauses and their robots.txt."""

from collections.abc import Iterable, Sequence

from blogtrawl.storage.rows import HostRow
from blogtrawl.storage.writing.database import AMONG, Database, listed, overwrite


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
        await db.run(f"UPDATE hosts SET state = 'leased' WHERE id {AMONG}", listed(host.id for host in hosts))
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


async def awaited_host(db: Database) -> HostRow | None:
    """The next host to wake, of those that the crawl must wait for."""
    query = "SELECT * FROM hosts WHERE state = 'asleep' AND set_aside = 0 ORDER BY ready_at LIMIT 1"
    return next(iter(await db.select(HostRow, query)), None)


async def ready_at(db: Database, host_id: int) -> float:
    return float(await db.value("SELECT ready_at FROM hosts WHERE id = ?", host_id) or 0.0)


async def stored_robots(db: Database, origins: Iterable[str]) -> list[tuple[str, float, str]]:
    return await db.rows(f"SELECT origin, fetched_at, body FROM robots WHERE origin {AMONG}", listed(origins))


async def save_robots(db: Database, files: Sequence[tuple[str, float, str]]) -> None:
    await db.insert("INSERT OR REPLACE INTO robots {rows}", files)


async def wake_failing_hosts(db: Database) -> None:
    """Those that were set aside are tried at once. A pause that a host asked for is never cut short."""
    await db.run(
        """UPDATE hosts SET state = 'queued', ready_at = 0, strikes = 0, set_aside = 0
        WHERE state = 'asleep' AND set_aside = 1 AND trouble IS NOT 'asked-to-wait'"""
    )


async def give_fresh_start(db: Database, host_ids: Iterable[int]) -> None:
    """At the user's wish: forget their failures and streaks, and read their robots.txt again."""
    await db.run(
        f"""UPDATE hosts SET doubts_robots = 1, yields = json_remove(yields, '$.misses'),
            health = json_remove(health, '$.seed_looks')
        WHERE id {AMONG}""",
        given := listed(host_ids),
    )
    await db.run(
        f"""UPDATE hosts SET state = iif(state = 'asleep', 'queued', state), ready_at = 0, strikes = 0, set_aside = 0
        WHERE id {AMONG} AND strikes AND trouble IS NOT 'asked-to-wait'""",
        given,
    )


async def turn_back_times(db: Database, seconds: float) -> None:
    """After the system's clock was set back, so that no pause grows by as much."""
    await db.run("UPDATE hosts SET ready_at = max(0, ready_at - ?) WHERE ready_at > 0", seconds)
    await db.run("UPDATE urls SET due_at = due_at - ? WHERE due_at NOT NULL", seconds)
    await db.run("UPDATE revisits SET due_at = due_at - ?", seconds)
