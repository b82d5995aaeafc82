"""What recurs around a blog's posts, word for word or as a frame with slots: "Posted on 4 July in Travel".

Authors repeat themselves too. So a text must stand in most of the posts of its theme, and if it is built like the
author's own, at an end of them. Only a short line in markup of its own, such as one of tags, may be rarer.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from blogtrawl.models.text.dates import written_dates
from blogtrawl.storage.records import Block

FEWEST_POSTS = 3
HEAD, TAIL = 6, 14  # blocks at each end of a body

_NEARLY_ALL = 0.85
_MOST = 0.7  # enough for a long text, which is no greeting
_SOME = 0.4
_LONG = 80  # characters
_LONGEST_LABEL = 30
_LONGEST_FRAME = 600
_FRAME_SHARE = 0.6  # of a block's pairs of words
_LONGEST_LIST = 40  # blocks of related posts
_SHARED = ("code", "table", "formula")  # by posts on one subject; template only under its heading, as a citation is
_SLOT = "@"
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]+|@")
_NUMBER = re.compile(r"\d+")


class PostBody(NamedTuple):
    blocks: list[Block]
    title: str | None
    in_feed: frozenset[str] = frozenset()  # the texts that the post's item in a feed has too


class Tally:
    """In how many of a blog's posts each thing stands."""

    def __init__(self, bodies: Sequence[PostBody]) -> None:
        self.paths = Counter(path for body in bodies for path in {block.path for block in body.blocks})
        self.texts = Counter(key for body in bodies for key in {(block.path, block.text) for block in body.blocks})
        self.repeated = {text for (_, text), count in self.texts.items() if count >= FEWEST_POSTS}
        self.habits = {text for body in bodies for text in body.in_feed if len(text) < _LONG}
        self.mixed_paths = {block.path for body in bodies for block in body.blocks if not block.leads_inward}
        prose = Counter(_prose_path(body.blocks, self.texts) for body in bodies)
        self.prose_paths = {path for path, count in prose.items() if 5 * count >= self.paths[path]}
        ends = [[(block, _edges(block)) for block in _ends(body.blocks)] for body in bodies]
        edges = Counter(edge for blocks in ends for edge in {edge for _, both in blocks for edge in both})
        self._common_edges = {edge for edge, count in edges.items() if count >= max(FEWEST_POSTS, len(bodies) / 5)}
        self._pairs: Counter[tuple[int, str, str]] = Counter()
        for body, blocks in zip(bodies, ends, strict=True):
            framed = (block for block, both in blocks if not self._common_edges.isdisjoint(both))
            self._pairs.update({pair for block in framed for pair in _pairs(block, body.title)})

    def count(self, block: Block, title: str | None) -> int:
        """A frame begins or ends alike each time, which is far quicker to learn than its words."""
        count = self.texts.get((block.path, block.text), 0)
        if count < self.paths[block.path] and not self._common_edges.isdisjoint(_edges(block)):
            counts = sorted(self._pairs.get(pair, 0) for pair in _pairs(block, title))
            count = max(count, counts[int(len(counts) * (1 - _FRAME_SHARE))] if counts else 0)
        return count


class Boilerplate:
    def __init__(self, bodies: Sequence[PostBody]) -> None:
        self._tally = tally = Tally(bodies)
        least = max(FEWEST_POSTS, _MOST * len(bodies))
        self._everywhere = {text for (_, text), count in tally.texts.items() if count >= least} - tally.habits - {""}

    def taken_off(self, body: PostBody) -> list[Block]:
        """The blocks that are left."""
        kept = _Peeler(self._tally, body).peeled()
        if any(block.text for block in kept):
            return kept
        return [block for block in body.blocks if block.text not in self._everywhere]  # a log, written to one pattern

    def taken_off_elsewhere(self, blocks: list[Block]) -> list[Block]:
        """The same for an entry of an index or a feed, where only the words are as on the posts' own pages."""
        own = [at for at, block in enumerate(blocks) if block.kind != "paragraph" or block.text not in self._everywhere]
        return blocks[own[0] : own[-1] + 1] if own else []


class _Peeler:
    def __init__(self, tally: Tally, body: PostBody) -> None:
        self._tally, self._body = tally, body
        self._paths = Counter([block.path for block in body.blocks])
        # A site may have several themes. The posts of this one's are those that share its commonest path.
        self._posts = max((tally.paths[path] for path in self._paths), default=0)

    def peeled(self) -> list[Block]:
        blocks = self._body.blocks
        if self._posts < FEWEST_POSTS:
            return blocks
        blocks = blocks[: self._end(blocks)]
        blocks = blocks[self._start(blocks) :]
        last = len(blocks) - TAIL
        suspects = [at for at, block in enumerate(blocks) if self._may_intrude(block)]
        off = {at for at in suspects if self._intrudes(blocks[at], not HEAD <= at < last)}
        off |= {at - 1 for at in off if at and blocks[at - 1].kind == "heading" and self._heads_a_box(blocks[at - 1])}
        return [block for at, block in enumerate(blocks) if at not in off]

    def _may_intrude(self, block: Block) -> bool:
        if block.path in self._tally.prose_paths:
            return block.text in self._tally.repeated
        return block.kind == "paragraph" and self._tally.paths[block.path] >= FEWEST_POSTS

    def _heads_a_box(self, heading: Block) -> bool:
        count = self._tally.texts[heading.path, heading.text]
        return count >= FEWEST_POSTS and self._has_own_markup(count, heading)

    def _start(self, blocks: list[Block]) -> int:
        start = 0
        for index, block in enumerate(blocks[:HEAD]):
            is_label = block.kind == "heading" or (block.text.endswith(":") and len(block.text) < _LONGEST_LABEL)
            if is_label or not block.text:  # "Introduction" is the author's, unless template follows
                continue
            if block.kind in _SHARED or not self._recurs(block):
                break
            start = index + 1
        return start

    def _end(self, blocks: list[Block]) -> int:
        """Links into the site go with the recurring line that heads them, and so do their dates and teasers."""
        end, links, others = len(blocks), 0, 0
        for index in reversed(range(max(0, len(blocks) - _LONGEST_LIST), len(blocks))):
            block = blocks[index]
            if not block.text:
                continue
            recurs = others <= 3 * links and self._recurs(block)
            if recurs and block.kind not in _SHARED:
                end, links, others = index, 0, 0
            elif recurs or block.leads_inward:
                links += 1
            elif block.path in self._tally.prose_paths or (
                block.nests and any(inline.kind == "link" for inline in block.inlines)
            ):
                break  # as references lead to other sites
            else:
                others += 1
        return end

    def _intrudes(self, block: Block, is_near_an_end: bool) -> bool:
        """Whether it is template, though the author's text stands on both sides of it."""
        if block.kind != "paragraph" or not block.text:
            return False
        count = self._tally.texts.get((block.path, block.text), 0)
        if len(block.text) >= _LONG and count >= FEWEST_POSTS and self._is_often(count, block):
            return True
        if is_near_an_end and self._paths[block.path] == 1:
            count = self._tally.count(block, self._body.title)
        return self._has_own_markup(count, block) and self._is_often(count, block)

    def _recurs(self, block: Block) -> bool:
        tally = self._tally
        if block.path not in tally.mixed_paths and tally.paths[block.path] >= max(FEWEST_POSTS, _MOST * self._posts):
            return True  # tags, or the next post
        count = tally.count(block, self._body.title)
        if block.kind in _SHARED and not self._has_own_markup(count, block):
            return False
        return self._is_often(count, block)

    def _has_own_markup(self, count: int, block: Block) -> bool:
        tally = self._tally
        return not (block.nests or block.path in tally.prose_paths) and count >= _NEARLY_ALL * tally.paths[block.path]

    def _is_often(self, count: int, block: Block) -> bool:
        if count < FEWEST_POSTS or block.text in self._tally.habits:
            return False
        if len(block.text) >= _LONG:
            return count >= _MOST * self._posts
        is_apart = block.kind == "paragraph" and self._has_own_markup(count, block)
        return count >= (_SOME if is_apart else _NEARLY_ALL) * self._posts


def _prose_path(blocks: list[Block], counts: Counter[tuple[int, str]]) -> int:
    """That of the longest paragraph that no other post has."""
    own = [block for block in blocks if block.kind == "paragraph" and counts[block.path, block.text] == 1]
    return max(own, key=lambda block: len(block.text)).path if own else 0


def _ends(blocks: list[Block]) -> list[Block]:
    return blocks if len(blocks) <= HEAD + TAIL else blocks[:HEAD] + blocks[-TAIL:]


def _edges(block: Block) -> tuple[tuple[int, str], ...]:
    text = block.text
    if not 0 < len(text) <= _LONGEST_FRAME:
        return ()
    return (block.path, _NUMBER.sub("0", text[:12])[:5]), (~block.path, _NUMBER.sub("0", text[-12:])[-5:])


def _pairs(block: Block, title: str | None) -> Iterator[tuple[int, str, str]]:
    """Of words in a row. Links, dates, numbers and the post's title are slots, and slots alone make no frame."""
    text = block.text
    links = [inline for inline in block.inlines if inline.kind == "link" and inline.end - inline.start < len(text)]
    for link in reversed(links):
        text = f"{text[: link.start]} {_SLOT} {text[link.end :]}"
    for date in reversed(written_dates(text)):
        text = f"{text[: date.start]} date {text[date.end :]}"
    tokens = _TOKEN.findall(_NUMBER.sub(_SLOT, text.replace(title, _SLOT) if title else text).lower())
    if any(token != _SLOT for token in tokens):
        yield from ((block.path, one, other) for one, other in pairwise(["", *tokens, ""]) if one != other)
