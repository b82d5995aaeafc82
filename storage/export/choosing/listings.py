"""Where a blog's lists and a label disagree about an entry."""

import json
import sqlite3
from collections.abc import Callable

from blogtrawl.storage.export.choosing import conditions
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.templates import content_of

IsRefused = Callable[[str], bool]  # whether a user's label says that this address is no blog's

# A page to which several entries lead is where the blog sends its dead posts.
_PROMOTE = """
    UPDATE pages SET label = 'blog', kind = 'post', author_type = blog.author_type
    FROM (SELECT site_id, min(author_type) AS author_type FROM pages WHERE label = 'blog' GROUP BY site_id) AS blog
    WHERE pages.site_id = blog.site_id AND label != 'blog' AND label_source != 'user' AND folded_id IN (
        SELECT id FROM listed
        UNION SELECT target FROM aliases WHERE id IN (SELECT id FROM listed) GROUP BY target HAVING count(*) = 1
    ) AND url GLOB '*://*/?*'
"""
_LISTED = "SELECT key, json_group_array(position) FROM listed WHERE withheld IS NULL GROUP BY key"
_HAS_BODY = "SELECT 1 FROM bodies WHERE key = ?"


def promote_listed(database: sqlite3.Connection, filters: Filters) -> None:
    """Take for posts the pages that a blog lists and that a detector judged non-blog."""
    database.execute(_PROMOTE)
    database.execute(f"UPDATE pages SET filtered = {conditions.against_page(filters)}", conditions.parameters(filters))


def refuse_listed(database: sqlite3.Connection, is_refused: IsRefused) -> None:
    """A user's label holds for an entry whose own page was never fetched, too."""
    for key, positions in database.execute(_LISTED).fetchall():
        if database.execute(_HAS_BODY, (key,)).fetchone():
            listed = content_of(database, key).listed
            refused = [(key, at) for at in json.loads(positions) if (url := listed[at - 1].url) and is_refused(url)]
            database.executemany("UPDATE listed SET withheld = 'not_blog' WHERE key = ? AND position = ?", refused)
