"""Posts that a site serves under unrelated addresses, such as /tea/ and /en/tea/.

The crawl folds most of them. A short post, or one under two themes, shows as the same only once its template is off.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from blogtrawl.storage.export.templates import content_of
from blogtrawl.storage.records import OptOut
from blogtrawl.storage.rows import TELLING_LENGTH

# Sites keep crawlers off a second address, or delete it, which says nothing of the post.
_REFUSALS = tuple(str(each) for each in OptOut if each not in (OptOut.ROBOTS_DISALLOW, OptOut.DELETED))
_ALIKE = f"""
    WITH posts AS MATERIALIZED (
        SELECT site_id, substr(published, 1, 10) AS day, length, folded_id, key, url, label_source,
               iif(length(published) > 10, datetime(published), NULL) AS time,
               folded_id IN (SELECT folded_id FROM pages WHERE withheld IN {_REFUSALS}) AS refuses  -- or a view does
        FROM pages
        WHERE kind = 'post' AND published NOT NULL AND length > 0 AND is_whole
          AND (withheld IS NULL OR withheld IN {_REFUSALS})
          AND site_id NOT IN unread AND key NOT IN spare_views AND key IN (SELECT key FROM bodies)
    )
    SELECT site_id, day, length, folded_id, key, time FROM posts
    WHERE (site_id, day, length) IN (SELECT site_id, day, length FROM posts GROUP BY 1, 2, 3 HAVING count(*) > 1)
    ORDER BY site_id, day, length, NOT refuses, label_source != 'user', length(url), url, key
"""
_FOLD = """
    INSERT INTO spare_views SELECT key FROM pages WHERE withheld IS NULL AND folded_id IN (SELECT id FROM twins);
    UPDATE aliases SET target = twins.target FROM twins WHERE aliases.target = twins.id;
    INSERT OR REPLACE INTO aliases SELECT id, target FROM twins;
"""


def fold_twins(database: sqlite3.Connection) -> None:
    """Of a site's equal posts of one day, one stands for all: the opted-out, the labelled, or the shortest address."""
    database.execute("CREATE TABLE twins (id INTEGER PRIMARY KEY, target INT)")
    for _, rows in groupby(database.execute(_ALIKE), itemgetter(0, 1, 2)):
        posts = {folded_id: (key, time) for *_, folded_id, key, time in rows}
        database.executemany("INSERT OR IGNORE INTO twins VALUES (?, ?)", list(_twins_among(database, posts)))
    database.execute("DELETE FROM twins WHERE target IN (SELECT id FROM twins)")  # of folders that differ on a post
    database.executescript(_FOLD)


def _twins_among(database: sqlite3.Connection, posts: dict[int, tuple[int, str | None]]) -> Iterator[tuple[int, int]]:
    """A day's pictures may share a caption, so times part short posts. But one theme may show only the day."""
    equals: dict[tuple[str, str], dict[int, str | None]] = defaultdict(dict)
    for folded_id, (key, time) in posts.items():
        post = content_of(database, key)
        if post.title:
            equals[post.title, post.text][folded_id] = time if len(post.text) < TELLING_LENGTH else None
    for times in equals.values():
        are_several = len(set(times.values()) - {None}) > 1
        firsts: dict[str | None, int] = {}
        for folded_id, time in times.items():
            if (first := firsts.setdefault(time if are_several else None, folded_id)) != folded_id:
                yield folded_id, first
