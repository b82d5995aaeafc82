"""A shard's or a head's crawl file as a whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

from blogtrawl.storage.folder import Folder


def has_urls(folder: Folder) -> bool:
    with closing(folder.read()) as stored:
        return stored.execute("SELECT 1 FROM urls LIMIT 1").fetchone() is not None


def note_last_request(folder: Folder, at: float) -> None:
    """The first session then keeps every host's delay from that moment on."""
    with closing(sqlite3.connect(folder.crawl_file)) as crawl, crawl:
        crawl.execute("REPLACE INTO meta VALUES ('clock', ?)", (at,))


def copy_crawl_file(folder: Folder, copy: Path) -> None:
    """As of one commit."""
    try:
        with closing(folder.read()) as stored:
            stored.execute("VACUUM INTO ?", (str(copy),))
    except sqlite3.Error:
        copy.unlink(missing_ok=True)
        raise
