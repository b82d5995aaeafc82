"""Moving pages, and all else that names a site, to another site."""

from collections.abc import Callable, Iterable

from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import LOWEST_ID, name_id
from blogtrawl.storage.packing import Dictionary, Source
from blogtrawl.storage.rows import EntryRow, PageRow, SiteRow
from blogtrawl.storage.writing.database import AMONG, Database, listed
from blogtrawl.storage.writing.pages import add_entries

SiteOf = Callable[[str], str]


async def outdated_sites(db: Database, site_of: SiteOf) -> set[int]:
    """The sites that hold a page which is now another's."""
    rows = db.scan("SELECT seq, url, site_id FROM pages WHERE seq > ? ORDER BY seq", 0)
    return {site_id async for _, url, site_id in rows if name_id(site_of(url)) != site_id}


async def drop_shared_parts(db: Database, site_ids: Iterable[int]) -> None:
    """What was derived from all of a site's pages together. `move_page` derives it again."""
    given = listed(site_ids)
    await db.run(f"DELETE FROM dictionaries WHERE site_id {AMONG}", given)
    await db.run(f"DELETE FROM site_links WHERE source_id {AMONG}", given)
    await db.run(f"UPDATE sites SET title = NULL, feed = NULL, platform = NULL WHERE id {AMONG}", given)


async def move_page(
    db: Database, seq: int, row: PageRow, site: SiteRow, entries: list[EntryRow], source: Source
) -> None:
    """The page is packed against its new site's dictionary, so that removing one site leaves nothing in another."""
    await db.put(
        "sites",
        [site],
        """UPDATE SET title = coalesce(title, excluded.title), feed = coalesce(feed, excluded.feed),
            platform = coalesce(platform, excluded.platform),
            last_fetched_at = max(coalesce(last_fetched_at, 0), excluded.last_fetched_at)""",
    )
    await db.run("UPDATE pages SET site_id = ?, fingerprint = ? WHERE seq = ?", site.id, row.fingerprint, seq)
    await db.run("DELETE FROM entries WHERE seq = ?", seq)
    await add_entries(db, [(seq, entry) for entry in entries])
    dictionary_id, dictionary = await _dictionary_of(db, site, source)
    await db.run(
        "UPDATE bodies SET dictionary_id = ?, source = ? WHERE seq = ?", dictionary_id, dictionary.pack(source), seq
    )


async def release_strays(db: Database, site_ids: Iterable[int]) -> None:
    """Delete the sites that have no page left, and unfold the duplicates of what is now another site's page."""
    await db.run(
        f"DELETE FROM sites WHERE id {AMONG} AND NOT EXISTS (SELECT 1 FROM pages WHERE site_id = sites.id)",
        listed(site_ids),
    )
    strays = """SELECT copy.id FROM pages AS copy JOIN pages AS kept ON kept.id = copy.duplicate_of
        WHERE copy.duplicate_of NOT NULL AND copy.site_id != kept.site_id"""
    await db.run(f"UPDATE urls SET fate = 'stored', detail = NULL WHERE id IN ({strays}) AND fate = 'duplicate'")
    await db.run(f"UPDATE pages SET duplicate_of = NULL WHERE id IN ({strays})")


async def add_site_links(db: Database, links: Iterable[tuple[str, str]]) -> None:
    await db.insert("INSERT OR IGNORE INTO site_links {rows}", [(name_id(one), name_id(to)) for one, to in links])


async def move_seeds_and_revisits(db: Database, site_of: SiteOf, scope_of: SiteOf) -> None:
    async for url, *keys in db.scan("SELECT url, site_id, scope FROM seeds WHERE url > ? ORDER BY url", ""):
        if (new := [name_id(site_of(url)), scope_of(url)]) != keys:
            await db.run("UPDATE seeds SET site_id = ?, scope = ? WHERE url = ?", *new, url)
    revisits = "SELECT id, url, site_id FROM revisits JOIN urls USING (id) WHERE id > ? ORDER BY id"
    async for row_id, url, site_id in db.scan(revisits, LOWEST_ID):
        if name_id(site_of(url)) != site_id:
            await db.run("UPDATE revisits SET site_id = ? WHERE id = ?", name_id(site_of(url)), row_id)


async def move_machine_labels(folder: Folder, db: Database) -> None:
    with folder.control() as control:
        labelled = listed(page_id for (page_id,) in control.execute("SELECT id FROM machine_labels"))
        query = f"SELECT name, pages.id FROM pages JOIN sites ON sites.id = site_id WHERE pages.id {AMONG}"
        control.executemany("UPDATE machine_labels SET site = ? WHERE id = ?", await db.rows(query, labelled))


async def add_blocks(db: Database, names: Iterable[str]) -> None:
    await db.insert("INSERT OR IGNORE INTO blocked_sites {rows}", [(name,) for name in names])


async def _dictionary_of(db: Database, site: SiteRow, source: Source) -> tuple[int, Dictionary]:
    if rows := await db.rows("SELECT id, body FROM dictionaries WHERE site_id = ? LIMIT 1", site.id):
        return rows[0][0], Dictionary(rows[0][1])
    dictionary = Dictionary.of_page(source.body)
    dictionary_id = name_id(f"{site.name} {dictionary.packed.hex()}")
    await db.run("INSERT INTO dictionaries VALUES (?, ?, ?)", dictionary_id, site.id, dictionary.packed)
    return dictionary_id, dictionary
