"""Whether the folder can be read and a running crawl is alive."""

import sqlite3
import time
from contextlib import closing

from msgspec import Struct

from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.records import UserError

SILENT_SECONDS = 120  # a live crawl commits twice a second, even when it is paused


class Health(Struct):
    ok: bool
    state: str  # the crawl's, or else "stuck" or "unreadable"


def check_health(folder: Folder) -> Health:
    try:
        status = read_status(folder)
        return Health(False, "stuck") if is_stuck(folder, status) else Health(True, status.state)
    except (UserError, sqlite3.DatabaseError, OSError):
        return Health(False, "unreadable")


def is_stuck(folder: Folder, status: Status) -> bool:
    return status.pid is not None and time.time() - last_commit(folder) > SILENT_SECONDS


def last_commit(folder: Folder) -> float:
    with closing(folder.read()) as stored:
        return float(read_meta(stored).get("alive_at", 0))
