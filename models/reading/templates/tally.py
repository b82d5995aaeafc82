"""In how many of a blog's posts each text stands, word for word or as a frame: "Posted on 4 July in Travel"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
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
_zeroed = partial(re.compile(r"\d+").sub, "0")
_VARYING = re.compile(r"https?://\S+|\d+")


class PostBody(NamedTuple):
    blocks: list[Block]
    title: str | None
    in_feed: frozenset[str] = frozenset()  # the texts that the post's item in a feed has too


class Tally:
    def __init__(self, bodies: Sequence[PostBody]) -> None:
        self._bodies = bodies
        self.paths: Counter[int] = Counter()
        self.texts: Counter[tuple[int, str]] = Counter()
        self._ends: dict[int, list[tuple[int, Block]]] = defaultdict(list)  # by path, with the post's number
        for number, body in enumerate(bodies):
            self.paths.update({block.path for block in body.blocks})
            self.texts.update({(block.path, block.text) for block in body.blocks})
            for block in _ends(body.blocks):
                self._ends[block.path].append((number, block))
        self.repeated = {text for (_, text), count in self.texts.items() if count >= FEWEST_POSTS}
        self.habits = {text for body in bodies for text in body.in_feed if len(text) < LONG}
        self.mixed_paths = {block.path for body in bodies for block in body.blocks if not block.leads_inward}
        prose = Counter(_prose_path(body.blocks, self.texts) for body in bodies)
        self.prose_paths = {path for path, count in prose.items() if 5 * count >= self.paths[path]}
        self.stock_paths = self._stock_paths()
        self._frames: dict[int, _Frames] = {}  # by path; few are ever asked for

    @cached_property
    def _targets(self) -> Counter[str]:
        linked = ({each.target for block in _ends(body.blocks) for each in block.inlines} for body in self._bodies)
        return Counter(url for urls in linked for url in urls)

    def _stock_paths(self) -> set[int]:
        """Those whose texts are drawn from a few, as the biographies of a blog's authors are."""
        every: dict[int, int] = defaultdict(int)
        repeated: dict[int, int] = defaultdict(int)
        for (path, text), count in self.texts.items():
            if path not in self.prose_paths:
                every[path] += count * len(text)
                repeated[path] += count * len(text) * (count >= FEWEST_POSTS and text not in self.habits)
        return {path for path, chars in every.items() if repeated[path] > _STOCK_SHARE * chars}

    def _cites(self, block: Block, title: str | None) -> bool:
        """Whether it links to something of its own on another site."""
        links = (inline for inline in block.inlines if inline.kind == "link" and block.leads_outward)
        return any(
            self._targets[link.target] < FEWEST_POSTS and block.text[link.start : link.end] != title for link in links
        )

    def count(self, block: Block, title: str | None) -> int:
        """A frame begins or ends alike each time, which is far quicker to learn than its words."""
        count = self.texts.get((block.path, block.text), 0)
        if count >= self.paths[block.path]:
            return count
        if block.path not in self._frames:
            self._frames[block.path] = _Frames(self._ends[block.path], self._bodies)
        frames = self._frames[block.path]
        if not frames.edges or frames.edges.isdisjoint(_edges(block)):
            return count
        pairs = list(_pairs(block, title))
        if not pairs or (len(pairs) < _SHORT_FRAME and self._cites(block, title)):
            return count  # a few words around a link, such as "Photo by", are there for the link
        counts = [frames.pairs.get(pair, 0) for pair in pairs]
        opening = (
            min(counts[:_DATED_OPENING]) if len(block.text) < 2 * LONG and _DATE in (pair[1] for pair in pairs) else 0
        )
        return max(count, opening, sorted(counts)[int(len(counts) * (1 - _FRAME_SHARE))])


class _Frames:
    """The common edges of one path's blocks, and in how many posts each pair of words stands between such edges."""

    def __init__(self, blocks: list[tuple[int, Block]], bodies: Sequence[PostBody]) -> None:
        least = max(FEWEST_POSTS, len(bodies) / 5)
        edged = [(post, block, _edges(block)) for post, block in blocks] if len(blocks) >= least else []
        counts = Counter([edge for _, edge in {(post, edge) for post, _, edges in edged for edge in edges}])
        self.edges = {edge for edge, count in counts.items() if count >= least}
        self._edged, self._bodies = edged, bodies

    @cached_property
    def pairs(self) -> Counter[tuple[str, str]]:
        framed = ((post, block) for post, block, edges in self._edged if not self.edges.isdisjoint(edges))
        found = {(post, pair) for post, block in framed for pair in _pairs(block, self._bodies[post].title)}
        return Counter([pair for _, pair in found])


def _prose_path(blocks: list[Block], counts: Counter[tuple[int, str]]) -> int:
    """That of the longest paragraph that no other post has."""
    own = [block for block in blocks if block.kind == "paragraph" and counts[block.path, block.text] == 1]
    return max(own, key=lambda block: len(block.text)).path if own else 0


def _ends(blocks: list[Block]) -> list[Block]:
    return blocks if len(blocks) <= HEAD + TAIL else blocks[:HEAD] + blocks[-TAIL:]


def _edges(block: Block) -> tuple[str, ...]:
    """How it begins and ends, and what leads up to its first link: a date may open a line and tags close it."""
    text = block.text
    if not 0 < len(text) <= _LONGEST_FRAME:
        return ()
    edges = "<" + _zeroed(text[:12])[:5], ">" + _zeroed(text[-12:])[-5:]
    for inline in block.inlines:
        if inline.kind == "link":
            return (*edges, ">" + _zeroed(text[: inline.start][-12:])[-5:]) if inline.start else edges
    return edges


def _pairs(block: Block, title: str | None) -> Iterator[tuple[str, str]]:
    """Of words in a row. Links, dates, numbers and the post's title are slots, and slots alone make no frame."""
    text = block.text
    links = [inline for inline in block.inlines if inline.kind == "link" and inline.end - inline.start < len(text)]
    for link in reversed(links):
        text = f"{text[: link.start]} {_SLOT} {text[link.end :]}"
    for date in reversed(written_dates(text)):
        text = f"{text[: date.start]} {_DATE} {text[date.end :]}"
    tokens = _TOKEN.findall(_VARYING.sub(_SLOT, text.replace(title, _SLOT) if title else text).lower())
    if any(token != _SLOT for token in tokens):
        yield from ((one, other) for one, other in pairwise(["", *tokens, ""]) if one != other)
