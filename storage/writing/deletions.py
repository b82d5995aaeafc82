"""Pages that their authors have deleted since they were stored. They stay, marked, since a deletion can be undone."""

from collections.abc import Sequence

from blogtrawl.storage.ids import host_id_range, name_id
from blogtrawl.storage.writing.database import AMONG, Database, listed
from blogtrawl.storage.writing.duplicates import fold_duplicates
from blogtrawl.storage.writing.pages import release_copies


async def mark_gone(db: Database, page_ids: Sequence[int]) -> list[int]:
    """Returns the pages that had been folded into them. One of those may be the post at its new address."""
    await db.run(f"UPDATE pages SET gone = 1 WHERE id {AMONG}", listed(page_ids))
    copies = await release_copies(db, page_ids)
    await fold_duplicates(db, copies)
    return copies


async def mark_present(db: Database, page_ids: Sequence[int]) -> None:
    await db.run(f"UPDATE pages SET gone = 0 WHERE id {AMONG} AND gone", listed(page_ids))


async def lose_host(db: Database, host: str, detail: str, now: float) -> list[int]:
    """Give all its pages the fate `not-found`, open to doubt so that they are asked for if it comes back."""
    page_ids = await db.column(
        "SELECT id FROM pages JOIN urls USING (id) WHERE id BETWEEN ? AND ? AND host_id = ? AND NOT gone",
        *host_id_range(host),
        name_id(host),
    )
    await db.run(
        f"""UPDATE urls SET fate = 'not-found', detail = ?, echo = 0, asked_at = ?, doubts = 0
        WHERE id {AMONG} AND fate NOT IN ('waiting', 'retrying')""",
        detail,
        now,
        listed(page_ids),
    )
    return page_ids
