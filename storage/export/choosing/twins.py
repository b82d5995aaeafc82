"""Posts that a site serves under unrelated addresses, such as /tea/ and /en/tea/.

The crawl folds most of them. A short post, or one under two themes, shows as the same only once its template is off.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from blogtrawl.storage.export.templates import content_of
from blogtrawl.storage.records import REFUSALS
from blogtrawl.storage.rows import TELLING_LENGTH
from blogtrawl.storage.writing.duplicates import MOST_COMPARED, word_runs

_ALIKE = f"""
    WITH posts AS MATERIALIZED (
        SELECT site_id, substr(published, 1, 10) AS day, {{shared}} AS shared, folded_id, key, url, label_source,
               iif(length(published) > 10, datetime(published), NULL) AS time,
               folded_id IN (SELECT folded_id FROM pages WHERE withheld IN {REFUSALS}) AS refuses  -- or a view does
        FROM pages
        WHERE kind = 'post' AND published NOT NULL AND length > 0 AND is_whole
          AND (withheld IS NULL OR withheld IN {REFUSALS})
          AND site_id NOT IN unread AND key NOT IN spare_views AND key IN (SELECT key FROM bodies)
    )
    SELECT site_id, day, shared, folded_id, key, time,
           NOT refuses AS allows, label_source != 'user' AS is_unlabelled, length(url) AS size, url
    FROM posts
    WHERE (site_id, day, shared) IN (SELECT site_id, day, shared FROM posts GROUP BY 1, 2, 3 HAVING count(*) > 1)
    ORDER BY site_id, day, shared, allows, is_unlabelled, size, url, key
"""
_FOLD = """
    INSERT INTO spare_views SELECT key FROM pages WHERE withheld IS NULL AND folded_id IN (SELECT id FROM twins);
    UPDATE aliases SET target = twins.target FROM twins WHERE aliases.target = twins.id;
    INSERT OR REPLACE INTO aliases SELECT id, target FROM twins;
"""
_WITHHOLD = f"""
    UPDATE pages SET withheld = first.withheld FROM twins JOIN pages AS first ON first.folded_id = twins.target
    WHERE pages.folded_id = twins.id AND pages.withheld IS NULL AND first.withheld IN {REFUSALS}
"""
_ENDING = re.compile(r"(?:/index)?\.\w+$|/$")
_LEAST_SHARED = 0.9  # of the longer text

_Posts = dict[int, tuple[int, str | None]]  # each one's key and time, by its id
_Rank = list[int | str]


def fold_twins(database: sqlite3.Connection) -> None:
    """Of a site's twins, one stands for all: the opted-out, the labelled, or the shortest address."""
    _find_twins(database)
    database.executescript(_FOLD)


def withhold_twins(database: sqlite3.Connection) -> None:
    """Among pages, twins stay apart and only share an opt-out."""
    if database.execute(f"SELECT 1 FROM pages WHERE kind = 'post' AND withheld IN {REFUSALS}").fetchone():
        _find_twins(database)
        database.execute(_WITHHOLD)


def _find_twins(database: sqlite3.Connection) -> None:
    """Only posts of one day that share their length or their slug are read."""
    database.create_function("slug_of", 1, _slug_of)
    twin_sets = _TwinSets()
    for shared, twins_among in (("length", _equals_among), ("slug_of(url)", _revisions_among)):
        for _, rows in groupby(database.execute(_ALIKE.format(shared=shared)), itemgetter(0, 1, 2)):
            posts: _Posts = {}
            ranks: dict[int, _Rank] = {}
            for _, _, _, folded_id, key, time, *rank in rows:
                posts[folded_id] = key, time
                ranks.setdefault(folded_id, rank)
            for pair in twins_among(database, posts):
                twin_sets.unite({each: ranks[each] for each in pair})
    database.execute("CREATE TABLE twins (id INTEGER PRIMARY KEY, target INT)")
    database.executemany("INSERT INTO twins VALUES (?, ?)", twin_sets.with_heads())


class _TwinSets:
    """A twin's twin is the same post too, and the first in rank is the head of them all."""

    def __init__(self) -> None:
        self._ranks: dict[int, _Rank] = {}
        self._betters: dict[int, int] = {}

    def unite(self, twins: dict[int, _Rank]) -> None:
        self._ranks |= twins
        head, *others = sorted(set(map(self._head_of, twins)), key=self._ranks.__getitem__)
        self._betters |= dict.fromkeys(others, head)

    def with_heads(self) -> Iterator[tuple[int, int]]:
        return ((twin, self._head_of(twin)) for twin in self._betters)

    def _head_of(self, twin: int) -> int:
        while twin in self._betters:
            twin = self._betters[twin]
        return twin


def _slug_of(url: str) -> str | None:
    """None where a query may be what names the post."""
    return None if "?" in url else _ENDING.sub("", url).rpartition("/")[2]


def _revisions_among(database: sqlite3.Connection, posts: _Posts) -> Iterator[tuple[int, int]]:
    """A blog that has moved its posts may still serve their old state."""
    firsts: list[tuple[int, str, int, set[tuple[str, ...]]]] = []
    for folded_id, (key, _) in posts.items():
        post = content_of(database, key)
        if not post.title or len(post.text) < TELLING_LENGTH:
            continue
        length, runs = len(post.text), word_runs(post.text)  # which are only of a long text's two ends
        for first, title, its_length, its_runs in firsts:
            may_be = title == post.title and min(length, its_length) >= _LEAST_SHARED * max(length, its_length)
            if may_be and len(runs & its_runs) >= _LEAST_SHARED * max(len(runs), len(its_runs)):
                yield folded_id, first
                break
        else:
            if len(firsts) < MOST_COMPARED:
                firsts.append((folded_id, post.title, length, runs))


def _equals_among(database: sqlite3.Connection, posts: _Posts) -> Iterator[tuple[int, int]]:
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
