"""Filling the table `comments` of a snapshot, with one row for each comment of each entry in `chosen`."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import msgspec
from msgspec.structs import replace

from blogtrawl.storage.export.choosing import conditions
from blogtrawl.storage.export.comments.furniture import learn_furniture, take_off_furniture
from blogtrawl.storage.export.comments.merging import merge, opening
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import Comment

TEACHERS = 40  # pages of a blog, from which its comments' furniture is learned
LEAST_POSTS = 3  # under which one comment must stand, to be a widget's
_TELLING = 30  # letters. A blogger may well write the same few words under three posts in a day.
_TRUST = {"api": 0, "page": 1, "feed": 2}

_TABLES = """
    CREATE TABLE views (site_id INT, entry_id INT, trust, fetched_at, url, withheld, comments);
    CREATE TABLE comments (
        entry_id INT, place INT, site_id INT, print INT, published, lang, length, dropped, comment,
        PRIMARY KEY (entry_id, place)
    );
    CREATE INDEX chosen_by_id ON chosen (id);
"""
# A part or a copy speaks of the post that stands for it. Namesakes have had their ids changed in `pages`.
_COMMENTED = """
    SELECT commented.url, commented.site_id, commented.fetched_at, commented.withheld, content,
           coalesce(pages.folded_id, commented.folded_id)
    FROM commented LEFT JOIN pages USING (key)
"""
# A site speaks only of its own posts.
_ADD_VIEW = """
    INSERT INTO views SELECT site_id, id, :trust, :fetched_at, :url, :withheld, :comments FROM chosen
    WHERE id IN (:post, (SELECT target FROM aliases WHERE id = :post)) AND site_id = :site_id
    ORDER BY id = :post DESC LIMIT 1
"""
_TEACHERS = f"""
    SELECT comments FROM views WHERE site_id = ? AND trust = {_TRUST["page"]} ORDER BY entry_id, url LIMIT {TEACHERS}
"""
_VIEWS = """
    SELECT site_id, entry_id, withheld, comments FROM views
    ORDER BY site_id, entry_id, withheld NOT NULL, trust, length(url), url, fetched_at DESC
"""
_DROP_WIDGETS = f"""
    DELETE FROM comments WHERE print IN (
        SELECT print FROM comments GROUP BY print HAVING count(DISTINCT entry_id) >= {LEAST_POSTS}
    )
"""
_WITH_THEIR_POSTS = """
    UPDATE comments SET dropped = chosen.dropped FROM chosen WHERE chosen.id = entry_id AND chosen.dropped NOT NULL
"""
_LANGUAGE_OF_POST = """
    UPDATE comments SET lang = coalesce(listed.lang, pages.lang)
    FROM chosen CROSS JOIN pages USING (key) LEFT JOIN listed USING (key, position)
    WHERE chosen.id = entry_id AND comments.lang IS NULL
"""
_SAMPLE = """
    UPDATE comments SET dropped = :reason WHERE rowid IN (
        SELECT rowid FROM (
            SELECT rowid, row_number() OVER (PARTITION BY {group} ORDER BY entry_id & 0xFFFFFFFFFFFF, place) AS nth
            FROM comments WHERE dropped IS NULL
        ) WHERE nth > :most
    )
"""
_HELD = """
    SELECT content, json_group_object(position, (SELECT count(*) FROM comments WHERE entry_id = chosen.id))
    FROM chosen CROSS JOIN bodies USING (key) WHERE dropped IS NULL GROUP BY chosen.key
"""
_SAMPLES = {
    "max_per_author": "site_id, writer_of(comment)",
    "max_per_site": "site_id",
    "max_per_year": "substr(published, 1, 4)",
}

pack = msgspec.msgpack.Encoder().encode
unpack_comment = msgspec.msgpack.Decoder(Comment).decode
_unpack_view = msgspec.msgpack.Decoder(list[Comment]).decode


def gather_comments(
    database: sqlite3.Connection, fold: Callable[[str], str], is_private: Callable[[str], bool] | None
) -> None:
    database.executescript(_TABLES)
    database.execute("BEGIN")
    for url, site_id, fetched_at, withheld, content, own_id in database.execute(_COMMENTED):
        withheld = withheld or ("private" if is_private and is_private(url) else None)
        of_view = {"url": url, "site_id": site_id, "fetched_at": fetched_at, "withheld": withheld}
        for post, comments in _by_post(unpack_content(content).comments).items():
            of_post = {"post": url_id(fold(post)) if post else own_id, "trust": _TRUST[comments[0].seen_in]}
            database.execute(_ADD_VIEW, of_view | of_post | {"comments": pack(comments)})
    database.execute("CREATE INDEX views_by_site ON views (site_id, entry_id)")
    for site_id, of_site in groupby(database.execute(_VIEWS), lambda row: row[0]):
        teachers = database.execute(_TEACHERS, (site_id,))
        furniture = learn_furniture(comment for (view,) in teachers for comment in _unpack_view(view))
        for entry_id, rows in groupby(of_site, lambda row: row[1]):
            thread = _rows(site_id, entry_id, [(row[2], _unpack_view(row[3])) for row in rows], furniture)
            database.executemany("INSERT INTO comments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", thread)
    database.execute(_DROP_WIDGETS)
    database.execute(_WITH_THEIR_POSTS)
    database.execute("COMMIT")


def of_their_posts(filters: Filters) -> Filters:
    """The filters that choose the posts. The others look at each comment itself."""
    unset = dict.fromkeys(("published_from", "published_to", "max_length", *_SAMPLES))
    return replace(filters, lang=(), min_length=0 if filters.min_length == 0 else None, **unset)


def choose_comments(database: sqlite3.Connection, filters: Filters) -> tuple[int, dict[str, int]]:
    """Returns the number kept, and the number that each reason took out."""
    database.execute(_LANGUAGE_OF_POST)
    own = conditions.against_text(filters, "comments")
    database.execute(f"UPDATE comments SET dropped = {own} WHERE dropped IS NULL", conditions.parameters(filters))
    if filters.max_per_year is not None:
        database.execute("UPDATE comments SET dropped = 'undated' WHERE dropped IS NULL AND published IS NULL")
    database.create_function("writer_of", 1, lambda packed: (unpack_comment(packed).author or "").casefold())
    for reason, group in _SAMPLES.items():
        if (most := getattr(filters, reason)) is not None:
            database.execute(_SAMPLE.format(group=group), {"reason": reason, "most": most})
    counts = dict(database.execute("SELECT dropped, count(*) FROM comments GROUP BY dropped ORDER BY 2 DESC, 1"))
    return counts.pop(None, 0), counts


def count_missing(database: sqlite3.Connection) -> int:
    """The comments that the chosen entries claim beyond those that are held."""
    missing = 0
    for packed, held in database.execute(_HELD):
        content = unpack_content(packed)
        for position, count in msgspec.json.decode(held, type=dict[int, int]).items():
            entry = content.listed[position - 1] if position else content
            missing += max((entry.comments_claimed or 0) - count, 0)
    return missing


def _by_post(comments: Iterable[Comment]) -> dict[str, list[Comment]]:
    posts = defaultdict(list)
    for comment in comments:
        posts[comment.post].append(comment)
    return posts


def _rows(
    site_id: int, entry_id: int, views: list[tuple[str | None, list[Comment]]], furniture: set[str]
) -> Iterator[tuple[object, ...]]:
    """Each view comes with the reason to withhold it, which holds for the comments that no other view shows."""
    reasons = {id(comment): withheld for withheld, view in views if withheld for comment in view}
    for _, view in views if furniture else ():
        for comment in view:
            if comment.seen_in == "page":
                take_off_furniture(comment, furniture)
    for place, comment in enumerate(merge(view for _, view in views)):
        length = len("\n\n".join(filter(None, [block.text for block in comment.blocks])))
        of_text = comment.published, comment.lang, length
        yield entry_id, place, site_id, _print(site_id, comment), *of_text, reasons.get(id(comment)), pack(comment)


def _print(site_id: int, comment: Comment) -> int | None:
    """What is the same wherever a widget shows the comment."""
    start = opening(comment)
    if comment.seen_in != "page" or comment.is_pingback or (len(start) < _TELLING and len(comment.number) < 3):
        return None
    return name_id(f"{site_id} {comment.number} {comment.author} {comment.published} {start}")
