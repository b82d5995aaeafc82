"""Giving stored pages a new reading in place. The response, its links and all that happened to it since stay."""

from collections.abc import Sequence
from typing import NamedTuple

from blogtrawl.storage.packing import pack_content
from blogtrawl.storage.records import Content, Fate
from blogtrawl.storage.rows import PackedPage, PageRow
from blogtrawl.storage.writing.database import AMONG, Database, listed
from blogtrawl.storage.writing.duplicates import fold_duplicates
from blogtrawl.storage.writing.pages import add_entries, release_copies
from blogtrawl.storage.writing.parts import join_parts, posts_with_parts

_PLACE = "reread_after"
_KEPT = ("id", "url", "site_id", "fetched_at")
_RENEWED = [name for name in PageRow.__struct_fields__ if name not in _KEPT]
_RENEW = f"""
    UPDATE pages SET {", ".join(f"{name} = column{place}" for place, name in enumerate(_RENEWED, 2))}
    FROM ({{rows}}) WHERE seq = column1
"""
# Like an earlier state that lists nothing, it is no part of the corpus. A later reader may take it back.
# One that is withheld stays, with no text, to keep out what feeds show under its address.
_SET_ASIDE = f"""
    UPDATE pages
    SET is_feed = is_feed OR withheld IS NULL, heuristic_rule = 'refused', length = 0, traits = NULL, part_of = NULL
    WHERE seq {AMONG}
"""
# A URL that waits, or that failed when it was last asked for, has news that is later than the stored page.
_SETTLE = """
    UPDATE urls SET fate = column2, detail = column3 FROM ({rows}), pages
    WHERE urls.id = column1 AND pages.id = column1 AND NOT gone
        AND (fate IN ('stored', 'listing', 'duplicate')
            OR heuristic_rule = 'refused' AND fate NOT IN ('waiting', 'retrying'))
"""


class NewReading(NamedTuple):
    seq: int
    id: int
    fate: Fate
    detail: str | None
    page: PackedPage | None  # None for one that is refused


async def renew(db: Database, readings: Sequence[NewReading]) -> list[int]:
    """Returns the pages whose standing may have changed."""
    page_ids = [each.id for each in readings]
    earlier_posts = await posts_with_parts(db, page_ids)
    released = await release_copies(db, page_ids)
    await db.run(f"UPDATE pages SET duplicate_of = NULL, joined_to = NULL WHERE id {AMONG}", listed(page_ids))
    await db.insert(_SETTLE, [(each.id, each.fate, each.detail) for each in readings])

    taken = [(each.seq, each.page) for each in readings if each.page]
    for each in readings:
        if each.page and each.page.row.id != each.id:  # an index page's earlier state
            each.page.row.is_feed = True
    await db.insert(_RENEW, [(seq, *[getattr(page.row, name) for name in _RENEWED]) for seq, page in taken])
    await db.run(_SET_ASIDE, listed(each.seq for each in readings if not each.page))
    await db.insert(
        "UPDATE bodies SET content = column2, vector = column3 FROM ({rows}) WHERE seq = column1",
        [(seq, page.content, page.vector) for seq, page in taken]
        + [(each.seq, pack_content(Content()), None) for each in readings if not each.page],
    )
    await db.run(f"DELETE FROM entries WHERE seq {AMONG}", listed(each.seq for each in readings))
    await add_entries(db, [(seq, entry) for seq, page in taken for entry in page.entries])
    await fold_duplicates(db, [*page_ids, *released])
    await join_parts(db, [*page_ids, *released], earlier_posts)
    return [*page_ids, *released]


async def place_reached(db: Database) -> tuple[int, int, int]:
    """The seq after which an unfinished run goes on, the pages up to it, and all pages."""
    after_seq = await db.meta(_PLACE) or 0
    [(done, total)] = await db.rows("SELECT count(*) FILTER (WHERE seq <= ?), count(*) FROM pages", after_seq)
    return after_seq, done, total


async def note_place(db: Database, seq: int) -> None:
    await db.set_meta(**{_PLACE: seq})


async def finish(db: Database) -> None:
    await db.run("DELETE FROM meta WHERE key = ?", _PLACE)
