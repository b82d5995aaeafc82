"""Leaving out the copies that `copies/marking.py` has found."""

import sqlite3

from blogtrawl.storage.export.choosing.aliases import ENTRY_ID
from blogtrawl.storage.export.splits import split_of

# Of each family, the likeliest original among those that are still chosen stays.
_DROP = """
    WITH kept AS MATERIALIZED (
        SELECT key, position, family, place, copies.site FROM chosen CROSS JOIN pages USING (key)
        CROSS JOIN copies ON copies.id = iif(:of_pages, folded_id, chosen.id) WHERE dropped IS NULL
    ),
    best AS MATERIALIZED (SELECT family, site, min(place) FROM kept GROUP BY family)
    UPDATE chosen SET dropped = :reason WHERE (key, position) IN (
        SELECT key, position FROM kept JOIN best USING (family) WHERE {0}(kept.site) != {0}(best.site)
    )
"""
# An index page holds the texts that it lists in full. An aggregator's have their originals' ids, and so no family.
_DROP_LISTS = f"""
    WITH kept AS MATERIALIZED (
        SELECT key, folded_id, site FROM chosen CROSS JOIN pages USING (key) WHERE dropped IS NULL
    ),
    held AS (
        SELECT key, folded_id AS id, site, FALSE AS is_listed FROM kept
        UNION ALL SELECT key, {ENTRY_ID}, site, TRUE FROM kept CROSS JOIN listed USING (key)
        WHERE complete AND length > 0 AND withheld IS NULL
    )
    UPDATE chosen SET dropped = 'other_split' WHERE key IN (
        SELECT key FROM (
            SELECT key, is_listed, held.site, first_value(held.site) OVER (
                PARTITION BY coalesce(family, id) ORDER BY is_listed, place, held.site
            ) AS best
            FROM held LEFT JOIN copies USING (id)
        ) WHERE is_listed AND split_of(site) != split_of(best)
    )
"""


def drop_copies(database: sqlite3.Connection, of_pages: bool) -> None:
    database.execute(_DROP.format(""), {"of_pages": of_pages, "reason": "dedupe"})


def keep_splits_apart(database: sqlite3.Connection, of_pages: bool) -> None:
    """A site never changes its split, so a copy that would stand in another than its original goes."""
    database.create_function("split_of", 1, split_of)
    database.execute(_DROP.format("split_of"), {"of_pages": of_pages, "reason": "other_split"})
    if of_pages:
        database.execute(_DROP_LISTS)
