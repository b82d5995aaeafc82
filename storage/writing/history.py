"""The totals over time, for charts."""

import time
from collections.abc import Mapping

from blogtrawl.storage.queries.totals import pages_in, posts_in
from blogtrawl.storage.writing.database import Database

HISTORY_ROWS = 2000


async def note_history(db: Database, counts: Mapping[str, int], disk_bytes: int) -> None:
    totals = (counts.get("requests", 0), pages_in(counts), posts_in(counts), counts.get("fate:waiting", 0))
    await db.insert("INSERT OR REPLACE INTO history {rows}", [(time.time(), *totals, disk_bytes)])
    if await db.value("SELECT count(*) FROM history") > HISTORY_ROWS:
        # The older three quarters keep one row for each equal stretch of time.
        await db.run(
            """WITH old AS (SELECT at FROM history ORDER BY at LIMIT ?1),
                stretch AS (SELECT (max(at) - min(at)) / (?1 / 2) AS length FROM old)
            DELETE FROM history WHERE at IN old
                AND at NOT IN (SELECT min(at) FROM old, stretch GROUP BY CAST(at / length AS INTEGER))""",
            HISTORY_ROWS * 3 // 4,
        )
