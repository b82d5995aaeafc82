"""Where a URL was found, when the page that showed it may lie in another shard."""

from contextlib import closing

from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id


def parent_id_of(folder: Folder, url: str) -> int | None:
    with closing(folder.read()) as stored:
        row = stored.execute("SELECT parent_id FROM urls WHERE id = ?", (url_id(url),)).fetchone()
    return row[0] if row else None


def url_with_id(folder: Folder, row_id: int) -> str | None:
    with closing(folder.read()) as stored:
        row = stored.execute("SELECT url FROM urls WHERE id = ?", (row_id,)).fetchone()
    return row[0] if row else None
