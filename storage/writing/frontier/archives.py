"""How far each blog's archive has been read in bulk, and which of its posts need no request of their own."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from blogtrawl.storage.rows import ArchiveRow
from blogtrawl.storage.writing.database import AMONG, Database, listed, overwrite

# An API's latest word stands. A feed only adds to what is known.
_NOTE = """
    INSERT INTO listed_posts (id, site_id, way, state, length, lang, listed_at)
    SELECT entries.id, site_id, iif(heuristic_rule = 'api', 'api', 'feed'),
        iif(complete AND heuristic_rule IN ('api', 'feed', 'feed-page'), 'offered', 'named'), entries.length, lang, ?
    FROM pages CROSS JOIN entries USING (seq) WHERE {which} AND position > 0
    ON CONFLICT DO UPDATE SET way = excluded.way, length = excluded.length, listed_at = excluded.listed_at,
        state = iif(state = 'delivered' AND excluded.state = 'offered' AND way = excluded.way, state, excluded.state),
        counts_as = iif(excluded.state = 'offered' AND way = excluded.way, counts_as, NULL)
    WHERE excluded.way = 'api' OR (way != 'api' AND state = 'named' AND excluded.state = 'offered')
"""
_SAMPLES = """
    SELECT way, listed_posts.length, pages.length, is_whole, label = 'blog'
    FROM pages CROSS JOIN listed_posts ON listed_posts.id = folded_id
    WHERE {which} AND in_corpus AND part_of IS NULL AND state IN ('offered', 'delivered') LIMIT 200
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


async def note_listed(db: Database, page_ids: Iterable[int], at: float) -> None:
    await db.run(_NOTE.format(which=f"pages.id {AMONG}"), at, listed(page_ids))


async def note_feeds(db: Database, site_id: int, at: float) -> None:
    await db.run(_NOTE.format(which="site_id = ? AND is_feed"), at, site_id)


async def note_roll(db: Database, post_ids: Iterable[int], at: float) -> None:
    await db.run(f"UPDATE listed_posts SET listed_at = ? WHERE id {AMONG}", at, listed(post_ids))


async def samples(db: Database, site_id: int, page_ids: Iterable[int] | None = None) -> list[Comparison]:
    if page_ids is None:
        return [Comparison(*row) for row in await db.rows(_SAMPLES.format(which="pages.site_id = ?"), site_id)]
    return [Comparison(*row) for row in await db.rows(_SAMPLES.format(which=f"pages.id {AMONG}"), listed(page_ids))]


async def deliver(db: Database, site_id: int, ways: Iterable[str]) -> None:
    """What these ways have offered counts from now on, unless the blog has opted out."""
    is_usable = await db.value("SELECT withheld_posts < posts FROM sites WHERE id = ?", site_id)
    await db.run(_DELIVER, bool(is_usable), site_id, listed(ways))


async def count_from_api(db: Database, site_id: int) -> int:
    query = "SELECT count(*) FROM listed_posts WHERE site_id = ? AND way = 'api' AND state != 'deleted'"
    return int(await db.value(query, site_id))


async def mark_locked(db: Database, post_ids: Iterable[int]) -> None:
    await db.run(f"UPDATE listed_posts SET state = 'locked', counts_as = NULL WHERE id {AMONG}", listed(post_ids))


async def mark_deleted(db: Database, site_id: int, listed_before: float) -> list[int]:
    """Those that the API has listed, but not since then."""
    return await db.column(
        """UPDATE listed_posts SET state = 'deleted', counts_as = NULL
        WHERE site_id = ? AND way = 'api' AND listed_at < ? AND state != 'deleted' RETURNING id""",
        site_id,
        listed_before,
    )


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
