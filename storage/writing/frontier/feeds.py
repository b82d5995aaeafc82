"""Feeds that are served from another domain than their blog's, and were met before the blog pointed to them."""

from collections.abc import Sequence

from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.writing.database import AMONG, Database, listed

_GIVEN = """(SELECT json_extract(value, '$[0]') AS id, json_extract(value, '$[1]') AS site FROM json_each(?)) AS given
    CROSS JOIN urls ON urls.id = given.id AND urls.feed_of IS NOT given.site"""
_IS_TAKEN = "EXISTS (SELECT 1 FROM pages JOIN sites ON sites.id = site_id WHERE pages.id = urls.id AND name = feed_of)"
_LINKS_TO = """EXISTS (
    SELECT 1 FROM pages JOIN site_links ON source_id = site_id JOIN sites ON sites.id = target_id
    WHERE pages.id = urls.id AND name = {site}
)"""


async def note_pointers(db: Database, known: Sequence[UrlRow]) -> list[int]:
    """Returns the URLs whose `feed_of` has changed. No site can take a feed from the blog that it belongs to."""
    sites = {row.id: row.feed_of for row in known if row.feed_of}
    if not sites:
        return []
    changed: list[int] = await db.column(
        f"""SELECT urls.id FROM {_GIVEN}
        WHERE feed_of IS NULL OR NOT {_IS_TAKEN} AND (fate = 'waiting' OR {_LINKS_TO.format(site="given.site")})""",
        listed(sites.items()),
    )
    pointers = [(url_id, sites[url_id]) for url_id in changed]
    await db.insert("UPDATE urls SET feed_of = column2 FROM ({rows}) WHERE id = column1", pointers)
    return changed


async def pointed_to_meanwhile(db: Database, fetched: Sequence[UrlRow]) -> list[int]:
    return await db.column(f"SELECT urls.id FROM {_GIVEN}", listed((row.id, row.feed_of) for row in fetched))


async def worth_asking_again(db: Database, url_ids: Sequence[int]) -> list[int]:
    """Those whose answer may mean something else, now that a site has pointed to them."""
    return await db.column(
        f"""SELECT id FROM urls WHERE id {AMONG} AND (
            fate IN ('redirected', 'out-of-scope')
            OR fate = 'listing' AND NOT {_IS_TAKEN} AND {_LINKS_TO.format(site="feed_of")}
        )""",
        listed(url_ids),
    )
