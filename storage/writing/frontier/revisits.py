"""What `--follow` asks for again: feeds and front pages, and what those give cause to look at."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from blogtrawl.storage.ids import host_id_range
from blogtrawl.storage.rows import RevisitRow
from blogtrawl.storage.writing.database import AMONG, Database, listed, overwrite
from blogtrawl.storage.writing.frontier.reopening import MOST_DOUBTS

DUE_AT_ONCE = 200

_HOSTS = "SELECT host_id FROM revisits JOIN urls USING (id) WHERE site_id = ?"  # of its feeds and front pages


class Due(Struct, array_like=True):
    id: int
    site_id: int
    interval: float
    is_feed: bool
    postponed: bool
    is_seed: bool
    posts: int  # of its site


class Feed(Struct):
    """A feed that answered when it was last asked for."""

    id: int
    host_id: int
    entries: list[tuple[int, str | None]]  # each one's id and date


async def save(db: Database, revisits: Sequence[RevisitRow]) -> None:
    await db.put("revisits", revisits, overwrite(*RevisitRow.__struct_fields__[1:]))


async def stored(db: Database, url_ids: Iterable[int]) -> list[RevisitRow]:
    return await db.select(RevisitRow, f"SELECT * FROM revisits WHERE id {AMONG}", listed(url_ids))


async def take_due(db: Database, now: float) -> list[Due]:
    """Those of blogs, unless the last visit still waits. All that are due are given their next turn."""
    due = listed(await db.column("SELECT id FROM revisits WHERE due_at <= ? LIMIT ?", now, DUE_AT_ONCE))
    await db.run(f"UPDATE revisits SET due_at = ? + interval WHERE id {AMONG}", now, due)
    return await db.select(
        Due,
        f"""SELECT revisits.id, site_id, interval, revisits.fate = 'listing' AS is_feed, postponed,
            depth = 0 AS is_seed, posts
        FROM revisits JOIN sites ON sites.id = site_id JOIN urls ON urls.id = revisits.id
        WHERE revisits.id {AMONG} AND blog_pages > 0
            AND urls.fate NOT IN ('waiting', 'retrying')""",
        due,
    )


async def postpone(db: Database, times: Sequence[tuple[int, float]]) -> None:
    await db.insert("UPDATE revisits SET due_at = column2, postponed = 1 FROM ({rows}) WHERE id = column1", times)


async def end_postponement(db: Database, url_ids: Iterable[int]) -> None:
    await db.run(f"UPDATE revisits SET postponed = 0 WHERE id {AMONG} AND postponed", listed(url_ids))


async def working_feeds(db: Database, site_id: int, most: int) -> list[Feed]:
    """The site's, those with the shortest addresses first."""
    rows = await db.rows(
        """SELECT id, host_id, (
            SELECT json_group_array(json_array(entries.id, entries.published))
            FROM pages JOIN entries USING (seq) WHERE pages.id = feed.id AND position <= 100
        ) FROM (
            SELECT id, host_id FROM revisits JOIN urls USING (id)
            WHERE site_id = ? AND revisits.fate = 'listing' AND urls.fate IN ('listing', 'waiting')
            ORDER BY length(url) LIMIT ?
        ) AS feed""",
        site_id,
        most,
    )
    return [Feed(feed_id, host_id, msgspec.json.decode(entries)) for feed_id, host_id, entries in rows]


async def front_pages(db: Database, site_id: int) -> list[tuple[int, str]]:
    query = "SELECT id, url FROM revisits JOIN urls USING (id) WHERE site_id = ? AND revisits.fate != 'listing'"
    return await db.rows(query, site_id)


async def sitemaps(db: Database, host: str) -> list[int]:
    query = "SELECT id FROM urls WHERE id BETWEEN ? AND ? AND fate = 'listing' AND detail = 'sitemap'"
    return await db.column(query, *host_id_range(host))


async def lists_among(db: Database, url_ids: Iterable[int], asked_before: float, stale: int) -> list[int]:
    """The pages and feeds that are no posts and were not asked for lately. They take `stale` as their own."""
    lists = await db.column(
        f"""SELECT id FROM urls WHERE id {AMONG} AND fate IN ('stored', 'listing') AND coalesce(asked_at, 0) < ?
            AND (SELECT kind FROM pages WHERE pages.id = urls.id) IS NOT 'post'""",
        listed(url_ids),
        asked_before,
    )
    await db.run(f"UPDATE urls SET stale = ? WHERE id {AMONG}", stale, listed(lists))
    return lists


async def pages_of_entries(db: Database, entry_ids: Iterable[int]) -> list[int]:
    return await db.column(f"SELECT id FROM pages WHERE folded_id {AMONG} AND NOT is_feed", listed(entry_ids))


async def missing_posts(db: Database, site_id: int, asked_before: float) -> list[int]:
    """Stored posts that were not found when last asked for."""
    return await db.column(
        """SELECT id FROM pages JOIN urls USING (id)
        WHERE site_id = ? AND NOT gone AND NOT is_feed AND fate IN ('not-found', 'soft-not-found') AND asked_at < ?""",
        site_id,
        asked_before,
    )


async def longest_unchecked_posts(db: Database, site_id: int, asked_before: float, most: int) -> list[int]:
    return await db.column(
        """SELECT id FROM pages JOIN urls USING (id)
        WHERE site_id = ? AND kind = 'post' AND NOT gone AND fate NOT IN ('waiting', 'retrying')
            AND coalesce(asked_at, 0) < ?
        ORDER BY asked_at LIMIT ?""",
        site_id,
        asked_before,
        most,
    )


async def site_files(db: Database, site_id: int, asked_before: float) -> list[int]:
    query = f"SELECT id FROM urls WHERE host_id IN ({_HOSTS}) AND echo = 0 AND fate = 'site-file' AND asked_at < ?"
    return await db.column(query, site_id, asked_before)


async def latest_failures(db: Database, site_id: int, asked_before: float, most: int) -> list[int]:
    return await db.column(
        f"""SELECT id FROM urls
        WHERE host_id IN ({_HOSTS})
            AND echo = 0 AND asked_at < ? AND doubts < {MOST_DOUBTS}
            AND fate NOT IN ('waiting', 'retrying', 'site-file')
            AND id NOT IN (SELECT id FROM pages WHERE pages.id = urls.id AND NOT gone)
        ORDER BY doubts, asked_at DESC LIMIT ?""",
        site_id,
        asked_before,
        most,
    )
