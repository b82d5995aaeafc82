"""Following redirects and copies from a listed address to the post that it stands for."""

import sqlite3
from collections.abc import Callable

from blogtrawl.storage.ids import url_id

MAX_STEPS = 5  # each doubles the length of the chains that are followed

ENTRY_ID = "coalesce((SELECT target FROM aliases WHERE aliases.id = listed.id), listed.id)"  # of a row of `listed`

# A blog that sends its dead posts to the front page has not made them one entry.
_KEEP_POSTS = """
    DELETE FROM aliases WHERE target NOT IN (
        SELECT folded_id FROM pages WHERE folded_id IN (SELECT target FROM aliases) AND kind = 'post'
    )
"""


def resolve_aliases(database: sqlite3.Connection, fold: Callable[[str], str]) -> None:
    """Add the redirects to the table `aliases`, and make each row name the page that it finally leads to."""
    database.create_function("folded_id", 1, lambda url: url_id(fold(url)))
    database.execute("INSERT OR IGNORE INTO aliases SELECT folded_id(url), folded_id(target) FROM redirects")
    database.execute("DELETE FROM aliases WHERE id = target")
    for _ in range(MAX_STEPS):
        database.execute("UPDATE aliases SET target = next.target FROM aliases AS next WHERE next.id = aliases.target")


def keep_aliases_of_posts(database: sqlite3.Connection) -> None:
    database.execute(_KEEP_POSTS)
