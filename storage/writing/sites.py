"""Sites as wholes: what they have used of their budgets, and removing one with all that it gave."""

from collections.abc import Callable

from blogtrawl.storage.ids import name_id
from blogtrawl.storage.writing.database import Database, listed

_CHUNK = 5000


async def count_dropped(db: Database, sites: list[str]) -> None:
    """One more page of each was fetched and not kept."""
    await db.insert(
        "INSERT INTO sites (id, name, dropped) {rows} ON CONFLICT DO UPDATE SET dropped = dropped + 1",
        [(name_id(site), site, 1) for site in sites],
    )


async def remove_site(db: Database, site: str, owns: Callable[[str], bool]) -> None:
    """Delete the site's data and block it. `owns` tells its URLs."""
    site_id = name_id(site)
    await db.run("PRAGMA secure_delete = ON")  # what was removed must not linger in free pages
    await db.run("INSERT OR IGNORE INTO blocked_sites VALUES (?)", site)
    for table in ("pages", "dictionaries", "revisits", "seeds"):
        await db.run(f"DELETE FROM {table} WHERE site_id = ?", site_id)
    await db.run("DELETE FROM site_links WHERE source_id = ?1 OR target_id = ?1", site_id)
    await db.run("DELETE FROM sites WHERE id = ?", site_id)

    # Every URL of the site spells out the first word of its name, which spares `owns` nearly all the others.
    word = site.rpartition("/")[2].partition(".")[0].lstrip("@")
    rows = await db.rows("SELECT id, url FROM urls WHERE instr(lower(url), lower(?))", word)
    url_ids = [url_id for url_id, url in rows if owns(url)]
    for start in range(0, len(url_ids), _CHUNK):
        chunk = listed(url_ids[start : start + _CHUNK])
        await db.run("DELETE FROM urls WHERE id IN (SELECT value FROM json_each(?))", chunk)
    origins = await db.column("SELECT origin FROM robots WHERE instr(origin, ?)", word)
    owned = listed(origin for origin in origins if owns(f"{origin}/"))
    await db.run("DELETE FROM robots WHERE origin IN (SELECT value FROM json_each(?))", owned)
    addresses = await db.column("SELECT url FROM site_files WHERE instr(url, ?)", word)
    owned = listed(url for url in addresses if owns(url))
    await db.run("DELETE FROM site_files WHERE url IN (SELECT value FROM json_each(?))", owned)
    hosts = await db.column("SELECT name FROM hosts WHERE instr(name, ?)", word)
    owned = listed(name_id(host) for host in hosts if owns(f"http://{host}/"))
    await db.run("DELETE FROM hosts WHERE id IN (SELECT value FROM json_each(?))", owned)
    await db.run("DELETE FROM meta WHERE key = 'witnesses'")
    await db.run("PRAGMA secure_delete = FAST")
