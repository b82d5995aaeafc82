"""The pages that together hold one post: its numbered parts, or a page and the one that it frames.

Each is stored as itself. One of them, the head, stands for the post, and the export gives it the others' text. All
this depends on the stored pages alone, and neither on their labels nor on the order in which they came.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import Content
from blogtrawl.storage.writing.database import AMONG, Database, listed

LONGEST_LABEL = 60  # characters

# A post is known by the folded id of its first page. A framed page does not know that it is one.
_POSTS = f"""
    SELECT part_of FROM pages WHERE id {AMONG} AND part_of NOT NULL
    UNION SELECT folded_id FROM pages AS given
    WHERE id {AMONG} AND EXISTS (SELECT 1 FROM pages WHERE part_of = given.folded_id)
"""
_MEMBERS = """
    SELECT post.value, pages.id, duplicate_of, content FROM json_each(?) AS post
    CROSS JOIN pages ON part_of = post.value OR folded_id = post.value AND part_of IS NULL
    CROSS JOIN bodies USING (seq)
    WHERE NOT is_feed ORDER BY post.value, gone, duplicate_of NOT NULL, length(url), url
"""
_SAVE = """
    UPDATE pages SET joined_to = column2, is_whole = column3, length = column4 FROM ({rows})
    WHERE id = column1 AND (joined_to, is_whole, length) IS NOT (column2, column3, column4)
"""


class _Member(NamedTuple):
    id: int
    duplicate_of: int | None
    content: Content

    @property
    def number(self) -> int | None:
        return self.content.part.number if self.content.part else None

    @property
    def is_gated(self) -> bool:
        return self.content.part.is_gated if self.content.part else not self.content.complete


async def posts_with_parts(db: Database, page_ids: Sequence[int]) -> list[int]:
    """Those that the pages belong to. Ask before the pages change, and hand the answer to `join_parts` afterwards."""
    return await db.column(_POSTS, listed(page_ids), listed(page_ids))


async def join_parts(db: Database, page_ids: Sequence[int], earlier_posts: Sequence[int] = ()) -> None:
    if not (posts := {*earlier_posts, *await posts_with_parts(db, page_ids)}):
        return
    for _, rows in groupby(await db.rows(_MEMBERS, listed(posts)), lambda row: row[0]):
        members = [_Member(page_id, copied, unpack_content(content)) for _, page_id, copied, content in rows]
        standing: dict[int, tuple[int | None, bool, int]] = {
            each.id: (None, each.content.complete, len(each.content.text)) for each in members
        }
        series = _series(members)
        standing |= {each.id: (each.id, not each.is_gated, len(each.content.text)) for each in series}
        joined, is_whole = (None if series else _numbered(members) or _framed(members)) or ([], False)
        for each in joined:
            standing[each.id] = (joined[0].id, False, len(each.content.text))
        if joined:
            length = max(len(each.content.text) for each in joined)
            standing[joined[0].id] = (joined[0].id, is_whole and not any(each.is_gated for each in joined), length)
        await db.insert(_SAVE, [(page_id, *values) for page_id, values in standing.items()])


def _numbered(members: list[_Member]) -> tuple[list[_Member], bool] | None:
    """The parts, with the head first, and whether none is missing."""
    head = next((each for each in members if each.number == 1 and each.duplicate_of is None), None)
    if head is None:
        return None
    later = [each for each in members if (each.number or 0) > 1]
    own = [each for each in later if each.duplicate_of is None]
    if any(each.duplicate_of == head.id for each in later) and not own:  # only the comments have pages
        return [head], True
    last = max(each.content.part.last for each in [head, *own] if each.content.part)
    return [head, *own], {each.number for each in later} >= set(range(2, last + 1))


def _series(members: list[_Member]) -> list[_Member]:
    """Numbered pages that each have a title and a day of their own are posts, whatever their pager says."""
    own = [each for each in members if each.number and each.duplicate_of is None]
    titles, days = {each.content.title for each in own}, {(each.content.published or "")[:10] for each in own}
    return own if len(titles - {None}) == len(days - {""}) == len(own) > 1 else []


def _framed(members: list[_Member]) -> tuple[list[_Member], bool] | None:
    """The one that has a date is the likelier to be labelled a post."""
    outers = [each for each in members if each.number == 0 and each.duplicate_of is None]
    inner = next((each for each in members if each.number is None and each.duplicate_of is None), None)
    if not (outers and inner) or len(inner.content.text) <= 2 * len(outers[0].content.text):
        return None
    if len({each.content.title for each in outers}) > 1:  # a theme's, which many pages show
        return None
    if len(outers[0].content.text) > LONGEST_LABEL and not inner.content.published:  # a short post's illustration
        return None
    return sorted([inner, outers[0]], key=lambda each: not each.content.published), True
