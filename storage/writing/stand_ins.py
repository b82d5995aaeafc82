"""Notices that were served in the place of a host's pages, and were stored before that was known."""

from blogtrawl.storage.writing.database import AMONG, Database, listed
from blogtrawl.storage.writing.pages import drop_pages

_DOUBTFUL = "SELECT id FROM urls WHERE host_id = ?1 AND asked_at > ?2 AND echo NOT NULL"


async def drop_stand_ins(db: Database, host_id: int, since: float, echo: int) -> None:
    """`echo` is that of the notice, or of the redirects to it."""
    if not echo:
        return
    alike = f"{_DOUBTFUL} AND echo = ?3"
    led_to = await db.column(f"{_DOUBTFUL} AND hops > 0 AND parent_id IN ({alike})", host_id, since, echo)
    await drop_pages(db, [*led_to, *await db.column(alike, host_id, since, echo)])
    await db.run(
        f"""UPDATE urls SET fate = 'unavailable', detail = 'its host led every request here', echo = NULL
        WHERE id {AMONG}""",
        listed(led_to),
    )
