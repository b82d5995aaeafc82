"""Posts whose addresses only look like views of one page, such as /blog/amp/ and /blog/print/.

They share a folded id, and would be one entry. Their contents decide, whatever the order in which they came.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, Protocol

from blogtrawl.storage.ids import url_id
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import Content
from blogtrawl.storage.rows import TELLING_LENGTH
from blogtrawl.storage.writing.duplicates import MOST_COMPARED, word_runs

LEAST_SHARED = 0.5  # of the shorter text
LEAST_SHARED_IN_DOUBT = 0.9  # where the titles or the days differ: a print view may show the site's name, or today

_SHARES_ITS_ID = """
    kind = 'post' AND folded_id IN (
        SELECT folded_id FROM pages WHERE kind = 'post' GROUP BY folded_id HAVING min(url) != max(url)
    )
"""
_SHARING_AN_ID = f"""
    SELECT folded_id, key, spelled_id(url), content FROM pages CROSS JOIN bodies USING (key)
    WHERE {_SHARES_ITS_ID}
    ORDER BY folded_id, length(url), url
"""
# A page that lists namesakes gives each the id of its own address, under which a withheld one must be known too.
_OF_WITHHELD = """
    INSERT OR IGNORE INTO aliases SELECT spelled_id(url), folded_id FROM pages WHERE kind = 'post' AND withheld NOT NULL
"""
# A print or AMP view has more furniture than its post, and its noindex only sends search engines to the post.
_SPARE_VIEWS = f"""
    CREATE TABLE spare_views AS
    WITH shared AS MATERIALIZED (
        SELECT key, folded_id, length, withheld, spelled_id(url) = folded_id AS is_plain FROM pages
        WHERE {_SHARES_ITS_ID}
    )
    SELECT key FROM shared
    WHERE NOT is_plain AND coalesce(withheld, 'noindex') = 'noindex'
      AND folded_id IN (SELECT folded_id FROM shared WHERE is_plain AND length > 0)
"""


class Fold(Protocol):
    """`models.urls.normalise.fold`, which storage may not import."""

    def __call__(self, url: str, keep_views: bool = False) -> str: ...


class _Post(NamedTuple):
    title: frozenset[str]
    day: str
    length: int
    runs: set[tuple[str, ...]]


def part_namesakes(database: sqlite3.Connection, fold: Fold) -> None:
    """Give each such post the id of its own address. One at the plain address thereby keeps the id that it had.

    The true views of a post whose own page is held go into `spare_views`.
    """
    database.create_function("spelled_id", 1, lambda url: url_id(fold(url, keep_views=True)))
    changes = []
    for _, rows in groupby(database.execute(_SHARING_AN_ID), lambda row: row[0]):
        ids = dict(_own_ids(row[1:] for row in rows))
        if len(set(ids.values())) > 1:
            changes += [(own_id, key) for key, own_id in ids.items()]
    database.executemany("UPDATE pages SET folded_id = ? WHERE key = ?", changes)
    database.execute(_OF_WITHHELD)
    database.execute(_SPARE_VIEWS)


def _own_ids(pages: Iterable[tuple[int, int, bytes]]) -> Iterator[tuple[int, int]]:
    """Each page's key, with the id of the first address that shows its post."""
    first_posts: dict[int, _Post] = {}
    known: dict[object, int] = {}  # by address, and by title and day
    for key, spelled_id, packed in pages:
        post = _post(unpack_content(packed))
        names = [spelled_id, (post.title, post.day)] if post.title and post.day else [spelled_id]
        alike = (first_id for first_id, first in first_posts.items() if _are_one(post, first))
        own_id = next((known[name] for name in names if name in known), None) or next(alike, spelled_id)
        known |= dict.fromkeys(names, own_id)
        if len(first_posts) < MOST_COMPARED:
            first_posts.setdefault(own_id, post)
        yield key, own_id


def _post(content: Content) -> _Post:
    title = frozenset("".join(letter if letter.isalnum() else " " for letter in content.title or "").casefold().split())
    return _Post(title, (content.published or "")[:10], len(content.text), word_runs(content.text))


def _are_one(one: _Post, other: _Post) -> bool:
    titles_fit = one.title <= other.title or other.title <= one.title
    days_fit = one.day == other.day or not (one.day and other.day)
    shared, fewest = len(one.runs & other.runs), min(len(one.runs), len(other.runs))
    if titles_fit and days_fit:
        return shared >= LEAST_SHARED * fewest
    is_telling = min(one.length, other.length) >= TELLING_LENGTH
    return (titles_fit or days_fit) and is_telling and shared >= LEAST_SHARED_IN_DOUBT * fewest
