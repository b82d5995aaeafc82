"""Choosing the records of a snapshot. The table `chosen` gets one row for each, with the reason if it is left out."""

import sqlite3

from blogtrawl.storage.export.choosing import conditions
from blogtrawl.storage.export.choosing.copies import drop_copies, keep_splits_apart
from blogtrawl.storage.export.choosing.repeats import drop_repeats
from blogtrawl.storage.export.choosing.sampling import drop_by_tags, sample
from blogtrawl.storage.export.choosing.withholding import drop_withheld_repeats, take_off_pages
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.records import Unit

_CHOSEN = """
    CREATE TABLE chosen (
        key INT, position INT, id INT, site_id INT, label, published, dropped, PRIMARY KEY (key, position)
    ) WITHOUT ROWID
"""

# `max` picks the row that the other columns come from. Only folders that overlap hold a page twice.
_PAGES = """
    INSERT INTO chosen
    SELECT key, 0, id, site_id, label, published, dropped FROM (
        SELECT key, id, site_id, label, published, coalesce(withheld, filtered, {own_text}) AS dropped, max(fetched_at)
        FROM pages GROUP BY id
    ) ORDER BY key
"""

# An entry is taken from its fullest form, whose standing is the lowest. Among listings, a complete text comes first,
# and then the latest that an API gave.
_STANDINGS = {
    "own_page_withheld": 1,
    "own_page": 2,
    "own_page_not_blog": 3,
    "listed": 4,  # so does an own page with no text stand, which a complete text from elsewhere beats
    "listed_withheld": 5,
}

# A teaser's own page beats a feed's full text: its author has put that behind a gate.
# A page that is no post is no entry itself, but it keeps out those that are listed under its address.
_SIGHTINGS = """
    SELECT folded_id AS id, key, 0 AS position, site_id, label, published,
           coalesce(withheld, iif(label = 'blog', NULL, 'not_blog'), iif({own_counts}, NULL, 'teaser'),
                    filtered, {own_text}) AS dropped,
           {own_page_counts} AS is_entry,
           CASE WHEN withheld NOT NULL THEN :own_page_withheld
                WHEN label != 'blog' THEN :own_page_not_blog
                WHEN length = 0 AND is_whole THEN :listed
                ELSE :own_page END AS standing,
           TRUE AS complete, 0 AS from_api_at, length, fetched_at, id AS page_id
    FROM pages
    WHERE NOT is_feed AND key NOT IN spare_views AND ({own_page_counts} OR label != 'blog' OR withheld NOT NULL)
    UNION ALL
    SELECT coalesce(target, listed.id), key, position, site_id, label, listed.published,
           coalesce(pages.withheld, listed.withheld, iif({listed_counts}, NULL, 'teaser'), filtered, {listed_text}),
           TRUE,
           iif(coalesce(pages.withheld, listed.withheld) IS NULL, :listed, :listed_withheld),
           complete, iif(way = 'api', fetched_at, 0), listed.length, fetched_at, pages.id
    FROM listed CROSS JOIN pages USING (key) LEFT JOIN aliases ON aliases.id = listed.id
"""

_LOCKED = "UPDATE listed SET withheld = 'locked' WHERE withheld IS NULL AND id IN (SELECT folded_id(url) FROM locked)"

_WITHDRAWN = "UPDATE listed SET withheld = reason FROM withdrawn WHERE withheld IS NULL AND withdrawn.id = listed.id"

# Each entry's first sighting in this order stays. A key alone would make that depend on the order of an import.
_FULLEST = """
    CREATE TABLE fullest (id INTEGER PRIMARY KEY, key, position, site_id, label, published, dropped, is_entry)
"""
_KEEP_FULLEST = """
    INSERT INTO fullest
    SELECT id, key, position, site_id, label, published, dropped, is_entry FROM ({sightings})
    ORDER BY id, standing, complete DESC, from_api_at DESC, length DESC, fetched_at, page_id, key, position
    ON CONFLICT (id) DO UPDATE SET is_entry = TRUE WHERE excluded.is_entry AND NOT is_entry
"""
_ENTRIES = """
    INSERT INTO chosen
    SELECT key, position, id, site_id, label, published, dropped FROM fullest WHERE is_entry ORDER BY key, position
"""

# What else keeps out the records of a site that was not asked for is no news.
_OF_OTHER_SITES = f"""
    UPDATE chosen SET dropped = filtered FROM pages WHERE pages.key = chosen.key AND {conditions.OF_OTHER_SITE}
"""

_COUNTS = "SELECT dropped, count(*) FROM chosen GROUP BY dropped ORDER BY 2 DESC, 1"
# A blog stays if anything of it stays. Otherwise it is counted under the reason that took most of it.
_BLOG_COUNTS = """
    SELECT dropped, count(*) FROM (
        SELECT dropped,
               row_number() OVER (PARTITION BY site_id ORDER BY dropped NOT NULL, count(*) DESC, dropped) AS place
        FROM chosen WHERE label = 'blog' GROUP BY site_id, dropped
    ) WHERE place = 1 GROUP BY dropped ORDER BY 2 DESC, 1
"""


def withhold_withdrawn(database: sqlite3.Connection) -> None:
    """The listed entries that have since been locked or deleted."""
    database.execute(_LOCKED)
    database.execute(_WITHDRAWN)


def choose(
    database: sqlite3.Connection, unit: Unit, filters: Filters, with_sources: bool, in_splits: bool
) -> tuple[int, dict[str, int]]:
    """Fill `chosen`. Returns the number kept, and the number that each reason took out."""
    if unit == "blogs":
        _sight_entries(database, filters)
    database.execute(_CHOSEN)
    if unit in ("pages", "links"):
        take_off_pages(database, with_sources)
        own_text = conditions.against_text(filters, "pages")
        database.execute(_PAGES.format(own_text=own_text), conditions.parameters(filters))
    else:
        _choose_entries(database, unit, filters)
    database.execute(_OF_OTHER_SITES)
    _narrow(database, unit, filters)
    if in_splits:
        keep_splits_apart(database, of_pages=unit == "pages")
    sample(database, filters)
    if unit == "entries":
        database.execute("CREATE VIEW sighted AS SELECT * FROM chosen")
    counts = dict(database.execute(_BLOG_COUNTS if unit == "blogs" else _COUNTS))
    return counts.pop(None, 0), counts


def _sight_entries(database: sqlite3.Connection, filters: Filters) -> None:
    """Fill `sighted` with what an export of entries would choose, and leave nothing else behind."""
    tables = "SELECT name FROM sqlite_schema WHERE type = 'table'"
    before = set(database.execute(tables))
    database.execute(_CHOSEN)
    _choose_entries(database, "entries", filters)
    _narrow(database, "entries", filters)
    database.execute("ALTER TABLE chosen RENAME TO sighted")
    for (table,) in set(database.execute(tables)) - before - {("sighted",)}:
        database.execute(f"DROP TABLE {table}")


def _choose_entries(database: sqlite3.Connection, unit: Unit, filters: Filters) -> None:
    needs_text = unit == "entries" and filters.min_length is None
    sightings = _SIGHTINGS.format(
        own_text=conditions.against_text(filters, "pages", needs_text),
        listed_text=conditions.against_text(filters, "listed", needs_text),
        own_page_counts="label = 'blog'" if unit == "blogs" else "kind IS 'post'",
        own_counts="1" if unit == "blogs" or filters.include_teasers else "is_whole",
        listed_counts="1" if unit == "blogs" or filters.include_teasers else "complete",
    )
    database.execute(_FULLEST)
    database.execute(_KEEP_FULLEST.format(sightings=sightings), conditions.parameters(filters) | _STANDINGS)
    database.execute(_ENTRIES)
    drop_repeats(database)
    drop_withheld_repeats(database)


def _narrow(database: sqlite3.Connection, unit: Unit, filters: Filters) -> None:
    """Copies go last, so that one stays if any filter has left its original out."""
    drop_by_tags(database, filters)
    if filters.dedupe:
        drop_copies(database, of_pages=unit in ("pages", "links"))
