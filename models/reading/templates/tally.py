"""In how many of a blog's posts each text stands, word for word or as a frame: "Posted on 4 July in Travel"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from blogtrawl.models.text.dates import written_dates
from blogtrawl.storage.records import Block

FEWEST_POSTS = 3
HEAD, TAIL = 6, 14  # blocks at each end of a body
LONG = 80  # characters

_LONGEST_FRAME = 600
_FRAME_SHARE = 0.6  # of a block's pairs of words
_DATED_OPENING = 5  # so many of them are enough if they open a line with a date
_SHORT_FRAME = 10  # pairs
_STOCK_SHARE = 0.9
_SLOT, _DATE = "@", "date"
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]+|@")
_NUMBER = re.compile(r"\d+")
_VARYING = re.compile(r"https?://\S+|\d+")


class PostBody(NamedTuple):
    blocks: list[Block]
    title: str | None
    in_feed: frozenset[str] = frozenset()  # the texts that the post's item in a feed has too


class Tally:
    def __init__(self, bodies: Sequence[PostBody]) -> None:
        self.paths = Counter(path for body in bodies for path in {block.path for block in body.blocks})
        self.texts = Counter(key for body in bodies for key in {(block.path, block.text) for block in body.blocks})
        self.repeated = {text for (_, text), count in self.texts.items() if count >= FEWEST_POSTS}
        self.habits = {text for body in bodies for text in body.in_feed if len(text) < LONG}
        self.mixed_paths = {block.path for body in bodies for block in body.blocks if not block.leads_inward}
        prose = Counter(_prose_path(body.blocks, self.texts) for body in bodies)
        self.prose_paths = {path for path, count in prose.items() if 5 * count >= self.paths[path]}
        self._targets = Counter(
            url for body in bodies for url in {each.target for block in _ends(body.blocks) for each in block.inlines}
        )
        self.stock_paths = self._stock_paths()
        ends = [[(block, _edges(block)) for block in _ends(body.blocks)] for body in bodies]
        edges = Counter(edge for blocks in ends for edge in {edge for _, both in blocks for edge in both})
        self._common_edges = {edge for edge, count in edges.items() if count >= max(FEWEST_POSTS, len(bodies) / 5)}
        self._pairs: Counter[tuple[int, str, str]] = Counter()
        for body, blocks in zip(bodies, ends, strict=True):
            framed = (block for block, both in blocks if not self._common_edges.isdisjoint(both))
            self._pairs.update({pair for block in framed for pair in _pairs(block, body.title)})

    def _stock_paths(self) -> set[int]:
        """Those whose texts are drawn from a few, as the biographies of a blog's authors are."""
        every: Counter[int] = Counter()
        repeated: Counter[int] = Counter()
        for (path, text), count in self.texts.items():
            every[path] += count * len(text)
            repeated[path] += count * len(text) * (count >= FEWEST_POSTS and text not in self.habits)
        return {path for path, chars in every.items() if repeated[path] > _STOCK_SHARE * chars} - self.prose_paths

    def _cites(self, block: Block, title: str | None) -> bool:
        """Whether it links to something of its own on another site."""
        links = (inline for inline in block.inlines if inline.kind == "link" and block.leads_outward)
        return any(
            self._targets[link.target] < FEWEST_POSTS and block.text[link.start : link.end] != title for link in links
        )

    def count(self, block: Block, title: str | None) -> int:
        """A frame begins or ends alike each time, which is far quicker to learn than its words."""
        count = self.texts.get((block.path, block.text), 0)
        if count >= self.paths[block.path] or self._common_edges.isdisjoint(_edges(block)):
            return count
        pairs = list(_pairs(block, title))
        if not pairs or (len(pairs) < _SHORT_FRAME and self._cites(block, title)):
            return count  # a few words around a link, such as "Photo by", are there for the link
        counts = [self._pairs.get(pair, 0) for pair in pairs]
        opening = (
            min(counts[:_DATED_OPENING]) if len(block.text) < 2 * LONG and _DATE in (pair[2] for pair in pairs) else 0
        )
        return max(count, opening, sorted(counts)[int(len(counts) * (1 - _FRAME_SHARE))])


def _prose_path(blocks: list[Block], counts: Counter[tuple[int, str]]) -> int:
    """That of the longest paragraph that no other post has."""
    own = [block for block in blocks if block.kind == "paragraph" and counts[block.path, block.text] == 1]
    return max(own, key=lambda block: len(block.text)).path if own else 0


def _ends(blocks: list[Block]) -> list[Block]:
    return blocks if len(blocks) <= HEAD + TAIL else blocks[:HEAD] + blocks[-TAIL:]


def _edges(block: Block) -> tuple[tuple[int, str], ...]:
    """How it begins and ends, and what leads up to its first link: a date may open a line and tags close it."""
    text = block.text
    if not 0 < len(text) <= _LONGEST_FRAME:
        return ()
    lead = next((text[: inline.start] for inline in block.inlines if inline.kind == "link"), "") or text
    ends = [(~block.path, _NUMBER.sub("0", part[-12:])[-5:]) for part in (text, lead)]
    return (block.path, _NUMBER.sub("0", text[:12])[:5]), *ends


def _pairs(block: Block, title: str | None) -> Iterator[tuple[int, str, str]]:
    """Of words in a row. Links, dates, numbers and the post's title are slots, and slots alone make no frame."""
    text = block.text
    links = [inline for inline in block.inlines if inline.kind == "link" and inline.end - inline.start < len(text)]
    for link in reversed(links):
        text = f"{text[: link.start]} {_SLOT} {text[link.end :]}"
    for date in reversed(written_dates(text)):
        text = f"{text[: date.start]} {_DATE} {text[date.end :]}"
    tokens = _TOKEN.findall(_VARYING.sub(_SLOT, text.replace(title, _SLOT) if title else text).lower())
    if any(token != _SLOT for token in tokens):
        yield from ((block.path, one, other) for one, other in pairwise(["", *tokens, ""]) if one != other)
