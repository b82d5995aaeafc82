"""Leaving out the copies that `copies/marking.py` has found."""

import sqlite3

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


def drop_copies(database: sqlite3.Connection, of_pages: bool) -> None:
    database.execute(_DROP.format(""), {"of_pages": of_pages, "reason": "dedupe"})


def keep_splits_apart(database: sqlite3.Connection, of_pages: bool) -> None:
    """A site never changes its split, so a copy that would stand in another than its original goes."""
    database.create_function("split_of", 1, split_of)
    database.execute(_DROP.format("split_of"), {"of_pages": of_pages, "reason": "other_split"})
