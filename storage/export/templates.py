"""Reading each post of a snapshot in the light of its blog's template.

A template is learned anew for each export, from posts that are chosen by their addresses alone. So the result depends
neither on the order of the crawl nor on the export's filters.
"""

import json
import sqlite3
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from blogtrawl.storage.packing import pack_content, unpack_content
from blogtrawl.storage.records import Content, Entry

TEACHERS = 60  # posts of a blog
FEED_TEACHERS = 20  # more, which a feed has

# The low bits of an id are a hash of the address. Of a page that two folders hold, the later state comes first.
_POSTS = """
    SELECT site_id, key, url FROM pages
    WHERE (kind = 'post' OR joined_to IN (SELECT id FROM pages WHERE joined_to = id AND kind = 'post'))
        AND key IN (SELECT key FROM bodies)
    ORDER BY site_id, id & 0xFFFFFFFFFFFF, fetched_at DESC
"""
# Without the plus, SQLite would look for each of the site's pages among all bodies.
_LISTING = """
    SELECT key, json_group_array(position) FROM pages CROSS JOIN listed USING (key)
    WHERE site_id = ? AND complete AND +key IN (SELECT key FROM bodies) GROUP BY key
"""
_INDEXES = ("CREATE INDEX feeds_by_site ON feeds (site_id)", "CREATE INDEX pages_by_site ON pages (site_id)")


class _Pupil(NamedTuple):
    key: int
    url: str
    item: Entry | None  # in the blog's feed


class SiteTemplate(Protocol):
    """`models.reading.templates.template.Template`, which storage may not import."""

    def read_post(self, content: Content, item: Entry | None) -> Content: ...
    def read_listed(self, entry: Entry) -> Entry: ...


TemplateMaker = Callable[[Sequence[tuple[Content, Entry | None]]], SiteTemplate]


def apply_templates(database: sqlite3.Connection, learn: TemplateMaker) -> None:
    database.execute("BEGIN")
    for statement in _INDEXES:
        database.execute(statement)
    database.execute(f"CREATE TABLE posts AS {_POSTS}")
    for site_id, rows in groupby(database.execute("SELECT * FROM posts"), lambda row: row[0]):
        items = _feed_items(database, site_id)
        posts = [_Pupil(key, url, items.get(_address(url))) for _, key, url in rows]
        teachers = {post.key: (content_of(database, post.key), post.item) for post in _teachers(posts)}
        template = learn(list(teachers.values()))
        for key, _, item in posts:
            alone = teachers[key][0] if key in teachers else content_of(database, key)
            if (content := template.read_post(alone, item)) != alone:
                replace_post(database, key, content)
        for key, positions in database.execute(_LISTING, (site_id,)).fetchall():
            _read_listed(database, key, json.loads(positions), template)
    database.execute("COMMIT")


def content_of(database: sqlite3.Connection, key: int) -> Content:
    return unpack_content(database.execute("SELECT content FROM bodies WHERE key = ?", (key,)).fetchone()[0])


def replace_content(database: sqlite3.Connection, key: int, content: Content) -> None:
    database.execute("UPDATE bodies SET content = ? WHERE key = ?", (pack_content(content), key))


def _feed_items(database: sqlite3.Connection, site_id: int) -> dict[str, Entry]:
    feeds = database.execute("SELECT content FROM feeds WHERE site_id = ? ORDER BY url", (site_id,))
    items = [item for (feed,) in feeds for item in unpack_content(feed).listed if item.url]
    return {_address(item.url or ""): item for item in sorted(items, key=lambda item: item.complete)}


def _teachers(posts: list[_Pupil]) -> list[_Pupil]:
    by_url: dict[str, _Pupil] = {}
    for post in posts:
        if len(by_url) < TEACHERS + FEED_TEACHERS * bool(post.item):
            by_url.setdefault(post.url, post)
    return list(by_url.values())


def _address(url: str) -> str:
    return url.partition("//")[2].removeprefix("www.").removesuffix("index.html").removesuffix(".html").rstrip("/")


def replace_post(database: sqlite3.Connection, key: int, content: Content) -> None:
    replace_content(database, key, content)
    query = "UPDATE pages SET length = ?, published = ? WHERE key = ?"
    database.execute(query, (len(content.text), content.published, key))


def _read_listed(database: sqlite3.Connection, key: int, positions: list[int], template: SiteTemplate) -> None:
    content = content_of(database, key)
    for position in positions:
        entry = content.listed[position - 1] = template.read_listed(content.listed[position - 1])
        query = "UPDATE listed SET length = ?, lang = coalesce(?, lang) WHERE key = ? AND position = ?"
        database.execute(query, (len(entry.text), entry.lang, key, position))
    replace_content(database, key, content)
