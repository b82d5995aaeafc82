"""Giving a post that lies on several pages all its text. storage/writing/parts.py has found which they are."""

import sqlite3
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from blogtrawl.storage.export.templates import content_of, replace_content, replace_post
from blogtrawl.storage.records import Content

_MEMBERS = """
    SELECT head.key, part.key, part.id, part.folded_id, part.url
    FROM pages AS part CROSS JOIN pages AS head ON head.id = part.joined_to AND head.key >> ?1 = part.key >> ?1
    WHERE part.joined_to NOT NULL AND head.kind = 'post' AND part.key IN (SELECT key FROM bodies)
    ORDER BY head.key, length(part.url), part.url
"""


class _PartPage(NamedTuple):
    key: int
    id: int
    folded_id: int
    url: str
    content: Content

    @property
    def number(self) -> int:
        return self.content.part.number if self.content.part else 1


def join_texts(database: sqlite3.Connection, folder_shift: int, as_entries: bool) -> None:
    """As pages the parts stay, each with its own text. As entries they are only other addresses of the post."""
    database.execute("CREATE INDEX heads ON pages (id) WHERE kind = 'post'")
    for head_key, rows in groupby(database.execute(_MEMBERS, (folder_shift,)).fetchall(), lambda row: row[0]):
        pieces = [_PartPage(key, *others, content_of(database, key)) for _, key, *others in rows]  # type: ignore[call-arg]
        pieces.sort(key=lambda piece: piece.number)
        head = next(piece for piece in pieces if piece.key == head_key)
        (is_whole,) = database.execute("SELECT is_whole FROM pages WHERE key = ?", (head_key,)).fetchone()
        replace_post(database, head_key, _joined(head.content, pieces, bool(is_whole)))
        for piece in pieces:
            if piece is not head:
                replace_content(database, piece.key, replace(piece.content, complete=False))
        if as_entries:
            _leave_one(database, head, pieces)


def _joined(head: Content, pieces: list[_PartPage], is_whole: bool) -> Content:
    """Of two addresses for one part, the shorter counts. A frame's own words are its theme's."""
    texts = [next(same).content for number, same in groupby(pieces, lambda piece: piece.number) if number]
    known = [head, *(piece.content for piece in pieces)]
    named = next((content for content in known if content.author), head)
    return replace(
        head,
        text="\n\n".join(filter(None, (content.text for content in texts))),
        blocks=[block for content in texts for block in content.blocks if block.is_body],
        title=next(filter(None, (content.title for content in known)), None),
        author=named.author,
        authors=named.authors,
        tags=next(filter(None, (content.tags for content in known)), []),  # some themes show them after the last part
        complete=is_whole,
        part=None,
    )


def _leave_one(database: sqlite3.Connection, head: _PartPage, pieces: list[_PartPage]) -> None:
    """It takes the first address, which for a framed post is the outer one."""
    first = pieces[0]
    database.executemany("DELETE FROM pages WHERE key = ?", [(piece.key,) for piece in pieces if piece is not head])
    query = "UPDATE pages SET id = ?, folded_id = ?, url = ? WHERE key = ?"
    database.execute(query, (first.id, first.folded_id, first.url, head.key))
    others = [(piece.folded_id, first.folded_id) for piece in pieces if piece.folded_id != first.folded_id]
    database.executemany("INSERT OR REPLACE INTO aliases VALUES (?, ?)", others)
