"""Deleting all that a block covers, a bounded batch at a time, by way of its sites and its hosts."""

from collections.abc import Callable, Iterable

from blogtrawl.storage.blocks import covered_sites
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import LOWEST_ID, host_id_range, name_id, url_id
from blogtrawl.storage.labels import erase_labels, is_wide
from blogtrawl.storage.writing.database import AMONG, Database, listed
from blogtrawl.storage.writing.frontier import captures

PAGES_AT_ONCE = 200  # SQLite keeps in memory all that one statement changes
ROWS_AT_ONCE = 2000

Owns = Callable[[str], bool]  # whether the block covers a URL


async def remove_blocked(db: Database, block: str, owns: Owns, likely_hosts: Iterable[str], label: str) -> None:
    """Its URLs are sought on its pages' hosts, on the `likely_hosts`, and on those with the `label` in their name."""
    await db.run("INSERT OR IGNORE INTO blocked_sites VALUES (?)", block)
    await db.run("PRAGMA secure_delete = ON")  # what was removed must not linger in free pages
    query, parameter = covered_sites(block)
    for site_id in await db.column(f"SELECT id FROM ({query})", parameter):
        for host in await remove_site(db, site_id):
            await _remove_from_host(db, host, owns)
    await captures.forget(db, name_id(block))  # which may have given no page yet
    for host in likely_hosts:
        await _remove_from_host(db, host, owns)
    labelled = "SELECT id, name FROM hosts WHERE id > ? AND instr('.' || name, ?) ORDER BY id"
    async for _, host in db.scan(labelled, LOWEST_ID, f".{label}."):
        if owns(f"http://{host}/"):
            await _remove_from_host(db, host, owns)
    await db.run("PRAGMA secure_delete = FAST")


async def remove_labels(folder: Folder, db: Database, owns: Owns) -> None:
    def is_meant(address: str) -> bool:
        return owns(f"http://{address.rstrip('*')}/" if is_wide(address) else address)

    with folder.control() as control:
        labelled = [url_id(address) for address in erase_labels(control, is_meant) if not is_wide(address)]
    await db.run(f"DELETE FROM user_labels WHERE id {AMONG}", listed(labelled))
    wide = filter(is_meant, await db.column("SELECT address FROM wide_labels"))  # a shard's second file has none
    await db.run(f"DELETE FROM wide_labels WHERE address {AMONG}", listed(wide))


async def lift_block(db: Database, block: str) -> None:
    await db.run("DELETE FROM blocked_sites WHERE name = ?", block)


async def remove_site(db: Database, site_id: int) -> set[str]:
    """Returns the hosts of its pages."""
    hosts: set[str] = set()
    while pages := await db.rows("SELECT id, url FROM pages WHERE site_id = ? LIMIT ?", site_id, PAGES_AT_ONCE):
        hosts.update(url.split("/", 3)[2] for _, url in pages)
        for table in ("pages", "user_labels"):
            await db.run(f"DELETE FROM {table} WHERE id {AMONG}", listed(page_id for page_id, _ in pages))
    for table in ("dictionaries", "revisits", "link_slices", "sitemaps", "archives", "listed_posts"):
        await db.run(f"DELETE FROM {table} WHERE site_id = ?", site_id)
    await captures.forget(db, site_id)
    await db.run("DELETE FROM site_links WHERE source_id = ?", site_id)
    await db.run("DELETE FROM sites WHERE id = ?", site_id)
    return hosts


async def _remove_from_host(db: Database, host: str, owns: Owns) -> None:
    """A host that other sites share stays, with their URLs."""
    lowest, highest = host_id_range(host)
    query = "SELECT id, url FROM urls WHERE id BETWEEN ? AND ? AND +host_id = ? ORDER BY id LIMIT ?"
    while lowest <= highest and (rows := await db.rows(query, lowest, highest, name_id(host), ROWS_AT_ONCE)):
        owned = {row_id: url for row_id, url in rows if owns(url)}
        for table in ("urls", "revisits"):
            await db.run(f"DELETE FROM {table} WHERE id {AMONG}", listed(owned))
        await db.run(f"DELETE FROM seeds WHERE url {AMONG}", listed(owned.values()))
        lowest = rows[-1][0] + 1
    if owns(f"http://{host}/"):
        await db.run("DELETE FROM robots WHERE origin IN (?, ?)", f"http://{host}", f"https://{host}")
        await db.run("DELETE FROM site_files WHERE host = ?", host.removeprefix("www."))
        await db.run("DELETE FROM hosts WHERE id = ?", name_id(host))
