"""The folder's health during a long crawl: room on the disk, and the size of the WAL."""

import shutil

from blogtrawl.crawler.base.quantities import spell_size
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.writing.database import Database

MAX_WAL_BYTES = 256_000_000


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
