"""Reading each post of a snapshot in the light of its blog's template.

A template is learned anew for each export, from posts that are chosen by their addresses alone. So the result depends
neither on the order of the crawl nor on the export's filters. A *lesson* holds all that some pages of one blog need,
so any process can give it.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from blogtrawl.storage.export.batching import Spread, batches
from blogtrawl.storage.packing import pack_hastily, unpack_content
from blogtrawl.storage.records import Content, Entry

TEACHERS = 60  # posts of a blog
FEED_TEACHERS = 20  # more, which a feed has

# The low bits of an id are a hash of the address. Of a page that two folders hold, the later state comes first.
_POSTS = """
    SELECT site_id, key, url, joined_to NOT NULL FROM pages
    WHERE (kind = 'post' OR joined_to IN (SELECT id FROM pages WHERE joined_to = id AND kind = 'post'))
        AND site_id NOT IN unread AND key IN (SELECT key FROM bodies)
    ORDER BY site_id, id & 0xFFFFFFFFFFFF, fetched_at DESC
"""
# Without the plus, SQLite would look for each of the site's pages among all bodies.
_LISTING = """
    SELECT key, json_group_array(position) FROM pages CROSS JOIN listed USING (key)
    WHERE site_id = ? AND complete AND +key IN (SELECT key FROM bodies) GROUP BY key
"""
_INDEXES = ("CREATE INDEX feeds_by_site ON feeds (site_id)", "CREATE INDEX pages_by_site ON pages (site_id)")
_FEEDS = "SELECT content FROM feeds WHERE site_id = ? ORDER BY url"
ADD_SKETCH = "INSERT INTO sketches VALUES (?, ?, ?, ?, ?)"
_SET_BODY = "UPDATE bodies SET content = ? WHERE key = ?"
_SET_POST = "UPDATE pages SET length = ?, published = ? WHERE key = ?"
_SET_LISTED = "UPDATE listed SET length = ?, lang = coalesce(?, lang) WHERE key = ? AND position = ?"


class SiteTemplate(Protocol):
    """`models.reading.templates.template.Template`, which storage may not import."""

    def read_post(self, content: Content, item: Entry | None) -> Content: ...
    def read_listed(self, entry: Entry) -> Entry: ...


TemplateMaker = Callable[[Sequence[tuple[Content, Entry | None]]], SiteTemplate]


class Teaching(NamedTuple):
    learn: TemplateMaker
    with_blocks: bool  # whether they are needed afterwards. They take most of the time to pack and to unpack.
    sketch: Callable[[int, int, Content], tuple[object, ...]] | None  # of a key and a position, for finding copies


class _Pupil(NamedTuple):
    key: int
    url: str | None  # of a post
    is_part: bool
    positions: Sequence[int] = ()  # of the entries that it lists
    packed: bytes = b""


class _Lesson(NamedTuple):
    feeds: list[bytes]
    posts: list[_Pupil]  # the teachers are among these
    pupils: list[_Pupil]


class _Changes(NamedTuple):
    bodies: list[tuple[bytes, int]]
    posts: list[tuple[int, str | None, int]]
    listed: list[tuple[int, str | None, int, int]]
    sketches: list[tuple[object, ...]]


def apply_templates(database: sqlite3.Connection, teaching: Teaching, spread: Spread) -> None:
    database.execute("BEGIN")
    for statement in _INDEXES:
        database.execute(statement)
    database.execute(f"CREATE TABLE posts AS {_POSTS}")
    (count,) = database.execute("SELECT count(*) FROM posts").fetchone()
    jobs = batches(_lessons(database), lambda lesson: sum(len(pupil.packed) for pupil in lesson.pupils))
    for changes in spread(partial(_teach, teaching), jobs, count):
        database.executemany(_SET_BODY, changes.bodies)
        database.executemany(_SET_POST, changes.posts)
        database.executemany(_SET_LISTED, changes.listed)
        database.executemany(ADD_SKETCH, changes.sketches)
    database.execute("COMMIT")


def content_of(database: sqlite3.Connection, key: int) -> Content:
    return unpack_content(_packed(database, key))


def replace_content(database: sqlite3.Connection, key: int, content: Content) -> None:
    database.execute(_SET_BODY, (pack_hastily(content), key))


def replace_post(database: sqlite3.Connection, key: int, content: Content) -> None:
    replace_content(database, key, content)
    database.execute(_SET_POST, (len(content.text), content.published, key))


def _packed(database: sqlite3.Connection, key: int) -> bytes:
    packed: bytes = database.execute("SELECT content FROM bodies WHERE key = ?", (key,)).fetchone()[0]
    return packed


def _lessons(database: sqlite3.Connection) -> Iterator[_Lesson]:
    """A large blog takes several, each with the same teachers."""

    def load(pupil: _Pupil) -> _Pupil:
        return _Pupil(*pupil[:-1], _packed(database, pupil.key))

    for site_id, rows in groupby(database.execute("SELECT * FROM posts"), lambda row: row[0]):
        feeds = [feed for (feed,) in database.execute(_FEEDS, (site_id,))]
        lists = {key: json.loads(positions) for key, positions in database.execute(_LISTING, (site_id,))}
        pages = [_Pupil(key, url, is_part, lists.pop(key, ())) for _, key, url, is_part in rows]
        pages += [_Pupil(key, None, False, positions) for key, positions in lists.items()]
        teachers: list[_Pupil] = []
        for pupils in batches(map(load, pages), lambda pupil: len(pupil.packed)):
            if not teachers:
                teachers = pupils if len(pupils) == len(pages) else [*map(load, _teachers(pages, _feed_items(feeds)))]
            yield _Lesson(feeds, teachers, pupils)


def _teach(teaching: Teaching, lessons: list[_Lesson]) -> _Changes:
    changes = _Changes([], [], [], [])
    for feeds, posts, pupils in lessons:
        items = _feed_items(feeds)
        teachers = {
            post.key: (unpack_content(post.packed), items.get(_address(post.url))) for post in _teachers(posts, items)
        }
        template = teaching.learn(list(teachers.values()))
        for pupil in pupils:
            content, item = teachers.get(pupil.key) or (unpack_content(pupil.packed), items.get(_address(pupil.url)))
            _read(teaching, template, pupil, content, item, changes)
    return changes


def _read(
    teaching: Teaching, template: SiteTemplate, pupil: _Pupil, alone: Content, item: Entry | None, changes: _Changes
) -> None:
    content = template.read_post(alone, item) if pupil.url else alone
    if content is not alone:
        changes.posts.append((len(content.text), content.published, pupil.key))
    for position in pupil.positions:
        entry = content.listed[position - 1] = template.read_listed(content.listed[position - 1])
        changes.listed.append((len(entry.text), entry.lang, pupil.key, position))
    if teaching.sketch:
        positions = [0, *pupil.positions] if pupil.url else pupil.positions
        changes.sketches.extend(teaching.sketch(pupil.key, position, content) for position in positions)
    if not (teaching.with_blocks or pupil.is_part):
        bare = [replace(entry, blocks=[]) for entry in content.listed]
        content = replace(content, blocks=[], clues=[], comments=[], listed=bare)  # a teacher's stay as they are
    if content is not alone or pupil.positions:
        changes.bodies.append((pack_hastily(content), pupil.key))


def _feed_items(feeds: list[bytes]) -> dict[str, Entry]:
    items = [item for feed in feeds for item in unpack_content(feed).listed if item.url]
    return {_address(item.url): item for item in sorted(items, key=lambda item: item.complete)}


def _teachers(pages: list[_Pupil], items: dict[str, Entry]) -> list[_Pupil]:
    by_url: dict[str, _Pupil] = {}
    for page in pages:
        if page.url and len(by_url) < TEACHERS + FEED_TEACHERS * (_address(page.url) in items):
            by_url.setdefault(page.url, page)
    return list(by_url.values())


def _address(url: str | None) -> str:
    address = (url or "").partition("//")[2]
    return address.removeprefix("www.").removesuffix("index.html").removesuffix(".html").rstrip("/")
