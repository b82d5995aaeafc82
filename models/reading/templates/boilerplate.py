"""What recurs around a blog's posts, word for word or as a frame with slots: "Posted on 4 July in Travel".

Authors repeat themselves too. So text that is built like their own must stand at an end of nearly every post, while
text in markup of its own, or too long to be a habit, need only be in half of them.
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
_HALF = 0.5
_SECTION = 0.25  # of a site's posts may have a theme of their own,
_FEWEST_IN_SECTION = 5  # if they are so many
_LONG = 80  # characters
_LONGEST_FRAME = 600
_FRAME_SHARE = 0.6  # of a block's pairs of words
_LONGEST_LIST = 40  # blocks of related posts
_SLOT = "@"
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]+|@")
_NUMBER = re.compile(r"\d+")

_Pair = tuple[int, str, str]  # a path, and two words in a row


class Body(NamedTuple):
    blocks: list[Block]
    title: str | None
    in_feed: frozenset[str] = frozenset()  # the texts that the post's item in a feed has too


class Boilerplate:
    def __init__(self, bodies: Sequence[Body]) -> None:
        self._posts = len(bodies)
        self._with_path = Counter(path for body in bodies for path in {block.path for block in body.blocks})
        self._texts = Counter(key for body in bodies for key in {(block.path, block.text) for block in body.blocks})
        self._habits = {text for body in bodies for text in body.in_feed if len(text) < _LONG}
        ends = [_ends(body.blocks) for body in bodies]
        self._edges = Counter(edge for blocks in ends for edge in {edge for block in blocks for edge in _edges(block)})
        self._pairs: Counter[_Pair] = Counter()
        for body, blocks in zip(bodies, ends, strict=True):
            framed = filter(self._may_be_frame, blocks)
            self._pairs.update({pair for block in framed for pair in _pairs(block, body.title)})
        self._menus = self._menu_paths(bodies)
        self._anywhere = {text for (path, text), count in self._texts.items() if self._is_often(count, path, text)}

    def _menu_paths(self, bodies: Sequence[Body]) -> set[int]:
        """Those that hold only links into the site, such as tags or the next post."""
        mixed = {block.path for body in bodies for block in body.blocks if block.text and not block.leads_inward}
        return {
            path for path, count in self._with_path.items() if path not in mixed and self._is_often(count, path, "")
        }

    def taken_off(self, body: Body) -> list[Block]:
        """The blocks that are left."""
        if self._posts < FEWEST_POSTS:
            return body.blocks
        blocks = body.blocks[: self._end(body)]
        blocks = blocks[self._start(body._replace(blocks=blocks)) :]
        last = len(blocks) - TAIL
        kept = [block for at, block in enumerate(blocks) if not self._intrudes(block, body, not HEAD <= at < last)]
        if any(block.text for block in kept):
            return kept
        return [block for block in body.blocks if block.text not in self._anywhere]  # a log, written to one pattern

    def taken_off_elsewhere(self, blocks: list[Block]) -> list[Block]:
        """The same for an entry of an index or a feed, where only the words are as on the posts' own pages."""
        own = [at for at, block in enumerate(blocks) if block.kind != "paragraph" or block.text not in self._anywhere]
        return blocks[own[0] : own[-1] + 1] if own else []

    def _start(self, body: Body) -> int:
        start = 0
        for index, block in enumerate(body.blocks[:HEAD]):
            if block.kind == "heading" or not block.text:  # "Introduction" is the author's, unless template follows
                continue
            if not self._recurs(block, body):
                break
            start = index + 1
        return start

    def _end(self, body: Body) -> int:
        """Links into the site go with the recurring line that heads them, and so do their dates and teasers."""
        blocks = body.blocks
        prose = max(blocks, key=lambda block: len(block.text) * (block.kind == "paragraph")).path if blocks else 0
        end, links, others = len(blocks), 0, 0
        for index in reversed(range(max(0, len(blocks) - _LONGEST_LIST), len(blocks))):
            block = blocks[index]
            if not block.text:
                continue
            if others <= 3 * links and self._recurs(block, body):
                if block.kind != "heading" or links or end == index + 1 or end < len(blocks):
                    end, links, others = index, 0, 0
            elif block.leads_inward:
                links += 1
            elif block.path == prose:
                break
            else:
                others += 1
        return end

    def _intrudes(self, block: Block, body: Body, is_near_an_end: bool) -> bool:
        """Whether it is template, though the author's text stands on both sides of it."""
        if block.kind != "paragraph" or not block.text:
            return False
        if block.text in self._anywhere and len(block.text) >= _LONG:
            return True
        if not (is_near_an_end or block.text in self._anywhere) or block.nests:
            return False
        count = self._count(block, body)
        return self._is_often(count, block.path, block.text) and self._has_own_markup(count, block, body)

    def _has_own_markup(self, count: int, block: Block, body: Body) -> bool:
        alike = (other for other in body.blocks if other.path == block.path and other.text != block.text)
        return count >= _NEARLY_ALL * self._with_path[block.path] and next(alike, None) is None

    def _recurs(self, block: Block, body: Body) -> bool:
        if block.leads_inward and block.path in self._menus:
            return True
        count = self._count(block, body)
        if block.kind in ("code", "table", "formula") and not self._has_own_markup(count, block, body):
            return False
        return self._is_often(count, block.path, block.text)

    def _count(self, block: Block, body: Body) -> int:
        """How many of the posts have it."""
        count = self._texts.get((block.path, block.text), 0)
        if count < self._posts and self._may_be_frame(block):
            counts = sorted(self._pairs.get(pair, 0) for pair in _pairs(block, body.title))
            count = max(count, counts[int(len(counts) * (1 - _FRAME_SHARE))] if counts else 0)
        return count

    def _is_often(self, count: int, path: int, text: str) -> bool:
        if count < FEWEST_POSTS or text in self._habits:
            return False
        if count >= (_HALF if len(text) >= _LONG else _NEARLY_ALL) * self._posts:
            return True
        least = min(_HALF * self._posts, max(_SECTION * self._posts, _FEWEST_IN_SECTION))
        return count >= least and count >= _NEARLY_ALL * self._with_path[path]

    def _may_be_frame(self, block: Block) -> bool:
        """Whether it begins or ends as others do, which is far quicker to learn than its words."""
        least = max(FEWEST_POSTS, _SECTION * self._posts)
        return any(self._edges[edge] >= least for edge in _edges(block))


def _ends(blocks: list[Block]) -> list[Block]:
    return blocks if len(blocks) <= HEAD + TAIL else blocks[:HEAD] + blocks[-TAIL:]


def _edges(block: Block) -> Iterator[tuple[int, str]]:
    if 0 < len(block.text) <= _LONGEST_FRAME:
        yield block.path, _NUMBER.sub("0", block.text[:12])[:5]
        yield ~block.path, _NUMBER.sub("0", block.text[-12:])[-5:]


def _pairs(block: Block, title: str | None) -> list[_Pair]:
    """Links, dates, numbers and the post's title are slots. A block that is nothing else has no frame."""
    text = block.text
    for inline in reversed(block.inlines):
        if inline.kind == "link":
            text = f"{text[: inline.start]} {_SLOT} {text[inline.end :]}"
    dates = written_dates(text)
    for date in reversed(dates):
        text = f"{text[: date.start]} date {text[date.end :]}"
    text = _NUMBER.sub(_SLOT, text.replace(title, _SLOT) if title else text)
    tokens = ["", *_TOKEN.findall(text.lower()), ""]
    pairs = [(block.path, one, other) for one, other in pairwise(tokens) if one != other]
    return pairs if set(tokens) - {"", _SLOT} else []
