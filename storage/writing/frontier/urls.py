"""The frontier's rows: URLs with their fates.

A host that has a waiting URL is never idle: whatever makes a URL wait also queues its host.
"""

from collections.abc import Iterable, Sequence

import msgspec

from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import Settled, UrlRow
from blogtrawl.storage.writing.database import AMONG, Database, listed, overwrite

_BEST_SCORE = "(SELECT max(score) FROM urls WHERE host_id = hosts.id AND fate = 'waiting')"


async def unknown(db: Database, url_ids: Iterable[int], reconsidered: Iterable[Fate]) -> set[int]:
    """The URLs that have no fate yet, or one of those to be reconsidered.

    An imported URL, which has a depth but no parent, is unknown too: its links were never followed.
    """
    query = f"""SELECT value FROM json_each(?) AS given
        WHERE NOT EXISTS (
            SELECT 1 FROM urls WHERE id = given.value AND fate NOT {AMONG} AND (parent_id NOT NULL OR depth = 0)
        )"""
    return set(await db.column(query, listed(url_ids), listed(reconsidered)))


async def add(db: Database, new: Sequence[UrlRow]) -> None:
    columns = ("fate", "detail", "score", "depth", "hops", "stale", "attempts", "parent_id", "feed_of")
    await db.put("urls", new, overwrite(*columns))


async def improve(db: Database, seen_again: Sequence[UrlRow]) -> None:
    """A waiting URL takes the best of the ways that lead to it."""
    await db.insert(
        """UPDATE urls SET score = max(score, column2), depth = min(depth, column3), stale = min(stale, column4)
        FROM ({rows}) WHERE id = column1 AND fate = 'waiting' AND attempts = 0
            AND (column2 > score OR column3 < depth OR column4 < stale)""",
        [(row.id, row.score, row.depth, row.stale) for row in seen_again],
    )


async def settle(db: Database, done: Sequence[Settled]) -> None:
    await db.insert(
        """UPDATE urls SET fate = column2, detail = column3, score = column4, attempts = column5, due_at = column6,
            asked_at = coalesce(column7, asked_at), echo = column8,
            again = iif(column2 IN ('waiting', 'retrying'), again, NULL)
        FROM ({rows}) WHERE id = column1""",
        done,
    )


async def give_fate(db: Database, url_id: int, fate: Fate, detail: str) -> None:
    await db.run("UPDATE urls SET fate = ?, detail = ? WHERE id = ?", fate, detail, url_id)


async def redirect_targets(db: Database, url_ids: Iterable[int]) -> dict[int, str]:
    """Where those of the URLs lead that are known to redirect."""
    return dict(await db.rows(f"SELECT id, detail FROM urls WHERE id {AMONG} AND fate = 'redirected'", listed(url_ids)))


async def settle_imported(db: Database, done: Sequence[UrlRow]) -> None:
    """What the crawl has yet to fetch stays waiting."""
    await db.put("urls", done, f"{overwrite('fate', 'detail')} WHERE fate NOT IN ('waiting', 'retrying')")


async def rescore(db: Database, scores: Sequence[tuple[int, float]]) -> None:
    query = "UPDATE urls SET score = column2 FROM ({rows}) WHERE id = column1 AND fate = 'waiting' AND score <= 1"
    await db.insert(query, scores)  # a request in bulk keeps its place above all links
    await db.run(
        f"""UPDATE hosts SET priority = coalesce({_BEST_SCORE}, 0)
        WHERE id IN (SELECT host_id FROM urls WHERE id {AMONG}) AND yields IS NULL""",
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


async def has_any(db: Database) -> bool:
    return bool(await db.value("SELECT 1 FROM urls LIMIT 1"))


async def has_retries(db: Database) -> bool:
    return bool(await db.value("SELECT 1 FROM urls WHERE due_at IS NOT NULL LIMIT 1"))


async def add_slices(db: Database, site_id: int, slices: Sequence[list[UrlRow]]) -> None:
    rows = [(site_id, number, msgspec.msgpack.encode(links)) for number, links in enumerate(slices)]
    await db.insert("INSERT INTO link_slices {rows}", rows)


async def take_slices(db: Database, most: int) -> list[list[UrlRow]]:
    """The first slices of all pages come before the second of any, so that none waits for a long one."""
    rows = await db.rows("SELECT rowid, links FROM link_slices ORDER BY number LIMIT ?", most)
    await db.run(f"DELETE FROM link_slices WHERE rowid {AMONG}", listed(rowid for rowid, _ in rows))
    return [msgspec.msgpack.decode(links, type=list[UrlRow]) for _, links in rows]
