"""Marking the copies in a snapshot, and withholding those that inherit an opt-out.

Texts are compared whatever the filters let through, so a mark does not depend on the filters.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator
from itertools import chain, groupby
from operator import itemgetter

from blogtrawl.storage.export.batching import Spread, batches
from blogtrawl.storage.export.choosing.aliases import ENTRY_ID
from blogtrawl.storage.export.copies.originals import Claimant, likeliest_first
from blogtrawl.storage.export.copies.sketches import sketch
from blogtrawl.storage.export.templates import ADD_SKETCH
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import OptOut

_SIGNALS = str(tuple(map(str, OptOut)))
_REFUSING_SITES = f"""
    SELECT site_id FROM pages WHERE withheld IN {_SIGNALS}
    UNION ALL SELECT site_id FROM listed CROSS JOIN pages USING (key) WHERE listed.withheld IN {_SIGNALS}
"""
_NOT_ASKED_FOR = f"""
    INSERT OR IGNORE INTO unread
    SELECT site_id FROM pages WHERE filtered = 'site' AND site_id NOT IN ({_REFUSING_SITES})
"""
_STORED = "SELECT site_id, kind IS NOT 'index', content FROM pages CROSS JOIN bodies USING (key) WHERE {}"

# One sighting of each page or entry, in the order of their ids. Among entries, a page that is no post counts only for
# its wish, as a newspaper's article does that a blog has copied.
_SIGHTED = f"""
    CREATE TABLE compared (id INTEGER PRIMARY KEY, key INT, position INT, site_id INT, length INT);
    INSERT OR IGNORE INTO compared
    SELECT id, key, position, site_id, length FROM (
        SELECT folded_id AS id, key, 0 AS position, site_id, length, url, fetched_at FROM pages
        WHERE NOT is_feed AND key NOT IN spare_views AND length > 0 AND withheld IS NOT 'private'
          AND ({{of_pages}} OR kind = 'post' OR kind IS NULL AND wish IN {_SIGNALS})
        UNION ALL
        SELECT {ENTRY_ID}, key, position, site_id, listed.length, url, fetched_at
        FROM listed CROSS JOIN pages USING (key) WHERE complete AND pages.withheld IS NOT 'private'
    ) WHERE site_id NOT IN unread AND key IN (SELECT key FROM bodies)
    ORDER BY id, position > 0, length DESC, url, fetched_at DESC;

    DELETE FROM sketches WHERE position = 0 AND key IN (SELECT key FROM pages WHERE joined_to NOT NULL);
    CREATE INDEX sketches_by_place ON sketches (key, position);
    CREATE TABLE unsketched AS
    SELECT key, json_group_array(position) AS positions FROM compared
    WHERE NOT EXISTS (SELECT 1 FROM sketches WHERE key = compared.key AND position = compared.position) GROUP BY key;
"""
_UNSKETCHED = "SELECT key, positions, content FROM unsketched CROSS JOIN bodies USING (key)"
_TEXTS = """
    CREATE TABLE texts (
        number INTEGER PRIMARY KEY, id INT, key INT, position INT, site_id INT, length INT, digest INT, sketch INT
    );
    INSERT INTO texts
    SELECT NULL, id, key, position, site_id, length, digest, sketches.rowid
    FROM compared CROSS JOIN sketches USING (key, position) WHERE digest NOT NULL ORDER BY id;
"""
_MEMBERS = """
    SELECT family, iif(:of_pages AND NOT texts.position, pages.id, texts.id), texts.id, site, texts.position > 0,
           kind IS 'index' AND NOT texts.position, is_whole, iif(texts.position, listed.published, pages.published),
           coalesce(listed.length, pages.length), spam, coalesce(wish, listed.withheld),
           coalesce(nullif(pages.withheld, 'noindex'), listed.withheld), pointers
    FROM texts JOIN families USING (digest) CROSS JOIN sketches ON sketches.rowid = sketch
    CROSS JOIN pages ON pages.key = texts.key
    LEFT JOIN listed ON listed.key = texts.key AND listed.position = texts.position
    ORDER BY family
"""
_HEIRS = "(SELECT id FROM copies WHERE inherits NOT NULL)"
_INHERIT = f"""
    UPDATE pages SET withheld = '{OptOut.ORIGINAL}' WHERE withheld IS NULL AND NOT is_feed AND (
        folded_id IN {_HEIRS} OR joined_to IN (SELECT joined_to FROM pages WHERE folded_id IN {_HEIRS})
    );
    UPDATE listed SET withheld = '{OptOut.ORIGINAL}' WHERE withheld IS NULL AND {ENTRY_ID} IN {_HEIRS};
"""


def may_matter(database: sqlite3.Connection, is_wanted: bool) -> bool:
    """Whether to look for copies. Where no record shows a mark, they matter only for the wishes that they inherit."""
    (are_several,) = database.execute("SELECT min(site_id) != max(site_id) FROM pages").fetchone()
    return bool(are_several and (is_wanted or database.execute(_REFUSING_SITES).fetchone()))


def pass_over_other_sites(database: sqlite3.Connection, seeks_copies: bool, spread: Spread) -> None:
    """Fill `unread` with the sites that `--site` leaves out, unless they have opt-outs or may share a text with it."""
    database.execute(_NOT_ASKED_FOR)
    if not seeks_copies:
        return
    from blogtrawl.storage.export.copies.nearby import Texts

    def texts_of(condition: str) -> Iterator[Texts]:
        (count,) = database.execute(f"SELECT count(*) FROM pages WHERE {condition}").fetchone()
        return spread(Texts, batches(database.execute(_STORED.format(condition)), lambda row: len(row[2])), count)

    bands = Texts.sorted_bands(texts_of("filtered IS NOT 'site'"))
    sharing = {site_id for texts in texts_of("site_id IN unread") for site_id in texts.sites_sharing(bands)}
    database.executemany("DELETE FROM unread WHERE site_id = ?", zip(sharing))


def mark_copies(database: sqlite3.Connection, of_pages: bool, spread: Spread) -> None:
    """Fill `copies`, and withhold those that inherit an opt-out."""
    from blogtrawl.storage.export.copies.grouping import group_copies

    database.executescript(_SIGHTED.format(of_pages=int(of_pages)))
    (count,) = database.execute("SELECT count(*) FROM unsketched").fetchone()
    database.execute("BEGIN")
    jobs = batches(database.execute(_UNSKETCHED), lambda row: len(row[2]))
    database.executemany(ADD_SKETCH, chain.from_iterable(spread(_sketches, jobs, count)))
    database.executescript(_TEXTS)
    group_copies(database)
    database.execute("BEGIN")
    for family, rows in groupby(database.execute(_MEMBERS, {"of_pages": of_pages}), itemgetter(0)):
        members = {Claimant(*row[2:]): row[1] for row in rows}
        database.executemany("INSERT INTO copies VALUES (?, ?, ?, ?, ?, ?)", _marks(family, members))
    database.executescript(_INHERIT)


def heirs_of(database: sqlite3.Connection, site: str) -> dict[int, str]:
    return dict(database.execute("SELECT id, inherits FROM copies WHERE site = ? AND inherits NOT NULL", (site,)))


def withhold_heirs(database: sqlite3.Connection, heirs: Collection[int]) -> None:
    """For a snapshot that lacks their originals."""
    database.executemany("INSERT INTO copies (id, inherits) VALUES (?, '')", zip(heirs))
    database.executescript(_INHERIT)


def _sketches(pages: list[tuple[int, str, bytes]]) -> list[tuple[object, ...]]:
    unpacked = ((key, json.loads(positions), unpack_content(packed)) for key, positions, packed in pages)
    return [sketch(key, position, content) for key, positions, content in unpacked for position in positions]


def _marks(family: int, shown_ids: dict[Claimant, int]) -> Iterator[tuple[int, int, int, str, int | None, str | None]]:
    """A copy inherits from any that is likelier than itself to be the original. The original's site never does."""
    ranked = likeliest_first(list(shown_ids))
    original = ranked[0]
    refusing: str | None = None
    for place, member in enumerate(ranked):
        inherits = None if member.site in (refusing, original.site) else refusing
        marked = shown_ids[original] if member.site != original.site else None
        yield member.id, family, place, member.site, marked, inherits
        if not refusing and member.withheld in tuple(OptOut):
            refusing = member.site
