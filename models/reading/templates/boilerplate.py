"""Taking off what recurs around a blog's posts.

Authors repeat themselves too. So a text must stand in most of the posts of its theme, and if it is built like the
author's own, at an end of them. Only in markup of its own may it be rarer, as a line of tags is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from blogtrawl.models.reading.templates.tally import FEWEST_POSTS, HEAD, LONG, TAIL, PostBody, Tally
from blogtrawl.storage.records import Block

_NEARLY_ALL = 0.85
_MOST = 0.7  # enough for a long text, which is no greeting
_SOME = 0.4
_LONGEST_LABEL = 30  # characters
_LONGEST_LIST = 40  # blocks of related posts
_BESIDE_A_LINK = 3  # blocks of a teaser
_SHARED = ("code", "table", "formula")  # by posts on one subject; template only under its heading, as a citation is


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
        self._posts = max(map(tally.paths.__getitem__, self._paths), default=0)

    def peeled(self) -> list[Block]:
        blocks = self._body.blocks
        if self._posts < FEWEST_POSTS:
            return blocks
        blocks = blocks[: self._end(blocks)]
        off = set(self._opening(blocks))
        for at in self._may_intrude(blocks):
            if self._intrudes(blocks[at], at, len(blocks) - 1 - at):
                off.add(at)
                if at and blocks[at - 1].kind == "heading" and blocks[at - 1].path in self._tally.stock_paths:
                    off.add(at - 1)
        return [block for at, block in enumerate(blocks) if at not in off] if off else blocks

    def _opening(self, blocks: list[Block]) -> Iterator[int]:
        """A heading or a greeting is the author's, unless template follows it."""
        labels = []
        for index, block in enumerate(blocks[:HEAD]):
            recurs = bool(block.text) and block.kind not in _SHARED and self._recurs(block)
            if block.kind == "heading" or not block.text or _is_label(block):
                labels += [index] * recurs
            elif not recurs:
                return
            else:
                yield from [*labels, index]

    def _end(self, blocks: list[Block]) -> int:
        """Links into the site go with the recurring line that heads them, and so do their dates and teasers."""
        end, links, others = len(blocks), 0, 0
        below: list[Block] = []  # the other blocks since the last link
        for index in reversed(range(max(0, len(blocks) - _LONGEST_LIST), len(blocks))):
            block = blocks[index]
            if not block.text:
                continue
            recurs = (not others or links > 1) and self._recurs(block, _SOME)
            if recurs and block.kind not in _SHARED and not any(each.path in self._tally.prose_paths for each in below):
                end, links, others, below = index, 0, 0, []
            elif recurs or block.leads_inward:
                links, below = links + 1, []
            elif block.kind in _SHARED or block.nests or block.leads_outward or len(below) == _BESIDE_A_LINK:
                break
            else:
                others += 1
                below.append(block)
                if sum(each.path in self._tally.prose_paths for each in below) > 1:
                    break
        return end

    def _may_intrude(self, blocks: list[Block]) -> list[int]:
        """A text that is not repeated word for word can only be a frame, near an end."""
        repeated, prose, paths, last = self._tally.repeated, self._tally.prose_paths, self._paths, len(blocks) - 1
        return [
            at
            for at, block in enumerate(blocks)
            if block.kind == "paragraph"
            and block.text
            and (
                block.text in repeated
                or not 1 < at < last - 1
                or (block.path not in prose and paths[block.path] == 1 and not HEAD <= at <= last - TAIL)
            )
        ]

    def _intrudes(self, block: Block, before: int, after: int) -> bool:
        """Whether it is template, though the author's text stands on both sides of it."""
        tally = self._tally
        count = tally.texts.get((block.path, block.text), 0)
        if self._is_stock(block) or (len(block.text) >= LONG and self._is_often(count, block)):
            return True
        if (
            min(before, after) == 1
            and not _is_label(block)
            and (block.text[-1] == "." or any(map(str.isdigit, block.text)))
        ):
            return self._recurs(block)  # behind a lead, or before a postscript
        if (before < HEAD or after < TAIL) and self._paths[block.path] == 1:
            count = tally.count(block, self._body.title)
        return self._has_own_markup(count, block) and self._is_often(count, block)

    def _recurs(self, block: Block, share_if_apart: float = _MOST) -> bool:
        tally = self._tally
        if self._is_stock(block) or (block.path not in tally.mixed_paths and self._is_common(block.path)):
            return True  # the latter are tags, or the next post
        count = tally.count(block, self._body.title)
        if block.kind in _SHARED and not self._has_own_markup(count, block):
            return False
        return self._is_often(count, block, share_if_apart)

    def _is_stock(self, block: Block) -> bool:
        is_repeated = block.kind == "paragraph" and block.text in self._tally.repeated
        return is_repeated and block.path in self._tally.stock_paths and self._is_common(block.path)

    def _is_common(self, path: int) -> bool:
        return self._tally.paths[path] >= max(FEWEST_POSTS + (self._posts > FEWEST_POSTS), _MOST * self._posts)

    def _has_own_markup(self, count: int, block: Block) -> bool:
        tally = self._tally
        return not (block.nests or block.path in tally.prose_paths) and count >= _NEARLY_ALL * tally.paths[block.path]

    def _is_often(self, count: int, block: Block, share_if_apart: float = _MOST) -> bool:
        """`share_if_apart` is for a long text in markup of its own. Above a post, that is often a note on a series."""
        if count < FEWEST_POSTS + (count < self._posts) or block.text in self._tally.habits:
            return False
        is_long = len(block.text) >= LONG
        if block.kind == "paragraph" and self._has_own_markup(count, block):
            return count >= (share_if_apart if is_long else _SOME) * self._posts
        return count >= (_MOST if is_long else _NEARLY_ALL) * self._posts


def _is_label(block: Block) -> bool:
    return len(block.text) < _LONGEST_LABEL and block.text.endswith((":", ",", "!"))
