"""The folder's health during a long crawl: room on the disk, the size of the WAL, and the history for charts."""

import shutil
import time
from collections.abc import Mapping

from blogtrawl.crawler.base.quantities import spell_size
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.totals import pages_in
from blogtrawl.storage.writing.database import Database

MAX_WAL_BYTES = 256_000_000
HISTORY_ROWS = 2000


def lacks_room(folder: Folder, settings: Settings) -> str | None:
    free = shutil.disk_usage(folder.path).free
    if free >= settings.min_free_disk:
        return None
    needed = spell_size(settings.min_free_disk)
    return f"the disk has {spell_size(free)} free; the crawl goes on when it has {needed} (--min-free-disk)"


async def wal_is_held(folder: Folder, db: Database) -> str | None:
    """A reader's snapshot keeps the log from being emptied. Only not writing can bound it then."""
    if folder.wal_bytes() < MAX_WAL_BYTES or await db.empty_wal():
        return None
    return "another program has been reading crawl.db for long; the crawl goes on when it has finished"


async def note_history(db: Database, counts: Mapping[str, int], disk_bytes: int) -> None:
    totals = (counts.get("requests", 0), pages_in(counts), counts.get("kind:post", 0), counts.get("fate:waiting", 0))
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
