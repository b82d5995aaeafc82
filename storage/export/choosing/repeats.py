"""Recognising a post that an index page or a feed lists under an address that does not lead to it."""

import sqlite3
from functools import lru_cache, partial

from blogtrawl.storage.export.templates import content_of
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import REFUSALS

MOST_COMPARED = 5
OPENING_WORDS = 100
LEAST_SHARED = 0.7

# Posts that show no date, or appeared within a day of a listed entry: a feed and a page may name different time zones.
# An opted-out post counts whatever its date.
_NEARBY_POSTS = f"""
    CREATE TABLE listed_days AS SELECT DISTINCT site_id, substr(published, 1, 10) AS day
    FROM chosen WHERE position > 0 AND dropped IS NULL;

    CREATE TABLE nearby AS
    SELECT key, site_id, title_of(content) AS title, substr(published, 1, 10) AS day, withheld IN {REFUSALS} AS refuses
    FROM pages CROSS JOIN bodies USING (key)
    WHERE site_id IN (SELECT site_id FROM listed_days) AND kind = 'post'
      AND (refuses OR published IS NULL OR (site_id, substr(published, 1, 10)) IN (
          SELECT site_id, date(day, value || ' days') FROM listed_days CROSS JOIN json_each('[-1, 0, 1]')
      ));
    CREATE INDEX nearby_by_title ON nearby (site_id, title, day);
    CREATE INDEX refusing_by_title ON nearby (site_id, title, refuses);
    CREATE TABLE repeats (key INT, position INT, day, undated_post INT);
"""
_LISTED_ONLY = """
    SELECT key, position, site_id, substr(published, 1, 10) FROM chosen
    WHERE position > 0 AND dropped IS NULL AND site_id IN (SELECT site_id FROM nearby) ORDER BY key, position
"""
_SAME_TITLE = f"""
    SELECT key, NULL FROM nearby WHERE site_id = :site AND title = :title
       AND day BETWEEN coalesce(date(:day, '-1 day'), '0') AND coalesce(date(:day, '+1 day'), '9')
    UNION ALL
    SELECT key, NULL FROM nearby WHERE site_id = :site AND title = :title AND refuses = 1
    UNION ALL
    SELECT key, key FROM nearby WHERE site_id = :site AND title = :title AND day IS NULL
    LIMIT {MOST_COMPARED}
"""
# An undated post that is like the entries of days apart is one of a series, and nothing says which.
_DROP_REPEATS = """
    DELETE FROM chosen WHERE (key, position) IN (
        SELECT key, position FROM repeats WHERE undated_post IS NULL OR undated_post IN (
            SELECT undated_post FROM repeats GROUP BY undated_post
            HAVING coalesce(julianday(max(day)) - julianday(min(day)), 0) <= 1
        )
    )
"""


def drop_repeats(database: sqlite3.Connection) -> None:
    """Take from `chosen` the listed entries that have the date, title and opening of a post of their site.

    A blog that has moved, or has a wrong base address, links its feed's entries to pages that do not exist.
    """
    read = lru_cache(maxsize=8)(partial(content_of, database))
    database.create_function("title_of", 1, lambda packed: plain_title(unpack_content(packed).title))
    database.executescript(_NEARBY_POSTS)
    for key, position, site_id, day in database.execute(_LISTED_ONLY):
        entry = read(key).listed[position - 1]
        wanted = {"site": site_id, "title": plain_title(entry.title), "day": day}
        for post, undated_post in database.execute(_SAME_TITLE, wanted).fetchall():
            if _opens_alike(entry.text, read(post).text):
                database.execute("INSERT INTO repeats VALUES (?, ?, ?, ?)", (key, position, day, undated_post))
                break
    database.execute(_DROP_REPEATS)


def plain_title(title: str | None) -> str:
    return "".join(filter(str.isalnum, (title or "").casefold()))


def _opens_alike(listed: str, post: str) -> bool:
    words = set(listed.split(maxsplit=OPENING_WORDS)[:OPENING_WORDS])
    return len(words.intersection(post.split(maxsplit=2 * OPENING_WORDS))) >= LEAST_SHARED * len(words)
