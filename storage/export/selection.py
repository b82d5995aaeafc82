"""Choosing the records of a snapshot. The table `chosen` gets one row for each, with the reason if it is left out."""

import sqlite3
from collections.abc import Callable

from blogtrawl.storage.export import conditions
from blogtrawl.storage.export.aliases import drop_repeats, resolve_aliases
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

# The fullest form of an entry is its own page; then a sighting that may be used, a complete one, a long one.
# A page that is no post is a `bar`: it is no entry itself, but it keeps out those that are listed under its address.
_ENTRIES = """
    INSERT INTO chosen
    SELECT key, position, id, site_id, label, published, dropped FROM (
        SELECT *, max(fullness), sum(NOT bar) AS sightings FROM (
            SELECT key, 0 AS position, folded_id AS id, site_id, label, published,
                   coalesce(withheld, iif(label = 'blog', NULL, 'not_blog'), filtered, {own_text}) AS dropped,
                   CASE WHEN withheld NOT NULL THEN 1 << 53
                        WHEN label != 'blog' THEN 1 << 51
                        WHEN length = 0 THEN (1 << 41) + (1 << 40)  -- a complete text from elsewhere beats none
                        ELSE (1 << 52) + length END AS fullness,
                   NOT ({own_page_counts}) AS bar
            FROM pages
            WHERE NOT is_feed AND ({own_page_counts} OR label != 'blog' OR withheld NOT NULL)
            UNION ALL
            SELECT key, position, coalesce(target, listed.id), site_id, label, listed.published,
                   coalesce(withheld, iif({listed_counts}, NULL, 'teaser'), filtered, {listed_text}),
                   ((withheld IS NULL) << 41) + (complete << 40) + listed.length,
                   0
            FROM listed CROSS JOIN pages USING (key) LEFT JOIN aliases ON aliases.id = listed.id
        ) GROUP BY id
    ) WHERE sightings ORDER BY key, position
"""

# The low bits of an id are a hash of the address, so their order is a fair sample that a growing crawl hardly changes.
_SAMPLE = """
    UPDATE chosen SET dropped = :reason WHERE (key, position) IN (
        SELECT key, position FROM (
            SELECT key, position, row_number() OVER (PARTITION BY {group} ORDER BY id & 0xFFFFFFFFFFFF) AS place
            FROM chosen WHERE dropped IS NULL
        ) WHERE place > :most
    )
"""

_COUNTS = "SELECT dropped, count(*) FROM chosen GROUP BY dropped ORDER BY 2 DESC, 1"
# A blog stays if anything of it stays. Otherwise it is counted under the reason that took most of it.
_BLOG_COUNTS = """
    SELECT dropped, count(*) FROM (
        SELECT dropped, max(weight) FROM (
            SELECT site_id, dropped, iif(dropped IS NULL, 1 << 50, count(*)) AS weight
            FROM chosen WHERE label = 'blog' GROUP BY site_id, dropped
        ) GROUP BY site_id
    ) GROUP BY dropped ORDER BY 2 DESC, 1
"""


def choose(
    database: sqlite3.Connection, unit: Unit, filters: Filters, fold: Callable[[str], str]
) -> tuple[int, dict[str, int]]:
    """Fill `chosen`. Returns the number kept, and the number that each reason took out."""
    resolve_aliases(database, fold)
    database.execute(_CHOSEN)
    database.execute(_choosing(unit, filters), conditions.parameters(filters))
    if unit in ("entries", "blogs"):
        drop_repeats(database)
    if filters.max_per_site is not None:
        database.execute(_SAMPLE.format(group="site_id"), {"reason": "max_per_site", "most": filters.max_per_site})
    if filters.balanced:
        sizes = database.execute(
            "SELECT total(label = 'blog'), total(label != 'blog') FROM chosen WHERE dropped IS NULL"
        )
        database.execute(_SAMPLE.format(group="label"), {"reason": "balanced", "most": min(sizes.fetchone())})
    counts = dict(database.execute(_BLOG_COUNTS if unit == "blogs" else _COUNTS))
    return counts.pop(None, 0), counts


def _choosing(unit: Unit, filters: Filters) -> str:
    if unit in ("pages", "links"):
        return _PAGES.format(own_text=conditions.against_text(filters, "pages"))
    needs_text = unit == "entries" and filters.min_length is None
    return _ENTRIES.format(
        own_text=conditions.against_text(filters, "pages", needs_text),
        listed_text=conditions.against_text(filters, "listed", needs_text),
        own_page_counts="label = 'blog'" if unit == "blogs" else "kind IS 'post'",
        listed_counts="1" if unit == "blogs" or filters.include_teasers else "complete",
    )
