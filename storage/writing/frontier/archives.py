"""How far each blog's archive has been read in bulk, and which of its posts need no request of their own."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from blogtrawl.storage.ids import host_id_range, name_id
from blogtrawl.storage.rows import ArchiveRow
from blogtrawl.storage.writing.database import AMONG, Database, listed, overwrite

# An API's latest word stands. A feed only adds to what is known.
_NOTE = f"""
    INSERT INTO listed_posts (id, site_id, way, state, length, lang, listed_at)
    SELECT entries.id, site_id, iif(heuristic_rule = 'api', 'api', 'feed'),
        iif(complete AND heuristic_rule IN ('api', 'feed', 'feed-page'), 'offered', 'named'), entries.length,
        coalesce(entries.lang, pages.lang), ?
    FROM pages CROSS JOIN entries USING (seq) WHERE pages.id {AMONG} AND position > 0
    ON CONFLICT DO UPDATE SET way = excluded.way, length = excluded.length, listed_at = excluded.listed_at,
        lang = excluded.lang,
        state = iif(state = 'delivered' AND excluded.state = 'offered' AND way = excluded.way, state, excluded.state),
        counts_as = iif(counts_as NOT NULL AND excluded.state = 'offered' AND way = excluded.way,
            'usable:' || coalesce(excluded.lang, ''), NULL)
    WHERE excluded.way = 'api' OR (way != 'api' AND state = 'named' AND excluded.state = 'offered')
"""
_READ_BOTH_WAYS = f"""
    SELECT post.id FROM pages AS given
    LEFT JOIN entries ON given.is_feed AND entries.seq = given.seq
    CROSS JOIN listed_posts ON listed_posts.id = coalesce(entries.id, given.folded_id)
    CROSS JOIN pages AS post ON post.folded_id = listed_posts.id
    WHERE given.id {AMONG} AND state IN ('offered', 'delivered')
"""
# A page that waits to be fetched again may be older than an edit.
_WITNESSES = f"""
    SELECT way, listed_posts.length, pages.length, is_whole, label = 'blog'
    FROM pages CROSS JOIN listed_posts ON listed_posts.id = folded_id CROSS JOIN urls ON urls.id = pages.id
    WHERE pages.id {AMONG} AND in_corpus AND part_of IS NULL AND state IN ('offered', 'delivered')
        AND fate NOT IN ('waiting', 'retrying')
"""
_DELIVER = """
    UPDATE listed_posts SET state = 'delivered', counts_as = iif(
        ? AND NOT EXISTS (SELECT 1 FROM pages WHERE folded_id = listed_posts.id),
        'usable:' || coalesce(lang, ''), NULL)
    WHERE site_id = ? AND state = 'offered' AND way IN (SELECT value FROM json_each(?))
"""


class Comparison(NamedTuple):
    """A post that was both listed in full and fetched."""

    way: str
    listed_length: int
    page_length: int
    is_whole: bool
    is_blog: bool


async def load(db: Database, site_ids: Iterable[int]) -> list[ArchiveRow]:
    return await db.select(ArchiveRow, f"SELECT * FROM archives WHERE site_id {AMONG}", listed(site_ids))


async def save(db: Database, rows: Sequence[ArchiveRow]) -> None:
    await db.put("archives", rows, overwrite(*ArchiveRow.__struct_fields__[1:]))


async def posts_of(db: Database, site_id: int) -> int:
    return int(await db.value("SELECT posts FROM sites WHERE id = ?", site_id) or 0)


async def note_listed(db: Database, page_ids: Sequence[int], at: float) -> None:
    if page_ids:
        await db.run(_NOTE, at, listed(page_ids))


async def feeds_of(db: Database, site_id: int) -> list[int]:
    return await db.column("SELECT id FROM pages WHERE site_id = ? AND is_feed", site_id)


async def note_roll(db: Database, post_ids: Iterable[int], at: float) -> None:
    await db.run(f"UPDATE listed_posts SET listed_at = ? WHERE id {AMONG}", at, listed(post_ids))


async def posts_read_both_ways(db: Database, page_ids: Iterable[int]) -> list[int]:
    """The stored pages of the posts that these pages are, or that these feeds list."""
    return await db.column(_READ_BOTH_WAYS, listed(page_ids))


async def witnesses(db: Database, page_ids: Iterable[int]) -> list[Comparison]:
    return [Comparison(*row) for row in await db.rows(_WITNESSES, listed(page_ids))]


async def deliver(db: Database, site_id: int, ways: Collection[str]) -> None:
    """What these ways have offered counts from now on, unless the blog has opted out."""
    if ways:
        is_usable = await db.value("SELECT withheld_posts < posts FROM sites WHERE id = ?", site_id)
        await db.run(_DELIVER, bool(is_usable), site_id, listed(ways))


async def count_listed(db: Database, site_id: int, way: str | None = None) -> int:
    query = "SELECT count(*) FROM listed_posts WHERE site_id = ? AND way = coalesce(?, way) AND state != 'deleted'"
    return int(await db.value(query, site_id, way))


async def withdraw(db: Database, post_ids: Sequence[int], state: Literal["locked", "deleted"]) -> None:
    if post_ids:
        await db.run(f"UPDATE listed_posts SET state = ?, counts_as = NULL WHERE id {AMONG}", state, listed(post_ids))


async def is_deleted(db: Database, post_id: int) -> bool:
    return bool(await db.value("SELECT state = 'deleted' FROM listed_posts WHERE id = ?", post_id))


async def unlisted_since(db: Database, site_id: int, since: float) -> list[int]:
    """Those that the API has listed, but not since then."""
    query = "SELECT id FROM listed_posts WHERE site_id = ? AND way = 'api' AND listed_at < ? AND state != 'deleted'"
    return await db.column(query, site_id, since)


async def skipped_urls(db: Database, host: str, reason: str, most: int) -> list[int]:
    query = (
        "SELECT id FROM urls WHERE id BETWEEN ? AND ? AND +host_id = ? AND +fate = 'not-needed' AND detail = ? LIMIT ?"
    )
    return await db.column(query, *host_id_range(host), name_id(host), reason, most)


async def pages_older_than(db: Database, edits: Sequence[tuple[int, float]]) -> list[int]:
    """The stored pages of these posts that were last seen before the time given with each."""
    return await db.column(
        """SELECT pages.id FROM json_each(?) AS edit CROSS JOIN pages ON folded_id = json_extract(edit.value, '$[0]')
        WHERE NOT is_feed AND coalesce(checked_at, fetched_at) < json_extract(edit.value, '$[1]')""",
        listed(edits),
    )


async def take_back(db: Database, site_id: int) -> None:
    """Every post needs its own page after all."""
    query = "UPDATE listed_posts SET state = 'named', counts_as = NULL WHERE site_id = ? AND state IN (?, ?)"
    await db.run(query, site_id, "offered", "delivered")
