"""Where a blog's bodies lie. Each post votes on the paths of its blocks, and the clear ones carry the hard ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from blogtrawl.models.reading.templates.tally import FEWEST_POSTS
from blogtrawl.storage.records import Block

CLEAR_LENGTH = 400  # characters of body

_HARD_VOTE = 0.25
_FEED_VOTE = 5.0
_LEAST_VOTES = 2.0
_MAJORITY = 2  # times the other side's votes
_LEAST_LEEWAY = 60  # characters


class Ballot(NamedTuple):
    blocks: list[Block]
    in_feed: list[bool] | None  # for each block, where a feed gives the post in full


class Places:
    def __init__(self, ballots: Sequence[Ballot]) -> None:
        self._ballots = ballots
        votes: dict[bool | None, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._longest_outside: dict[int, int] = defaultdict(int)
        self._texts_outside: Counter[tuple[int, str]] = Counter()
        for blocks, in_feed in ballots:
            verdicts = in_feed or [block.is_body for block in blocks]
            is_clear = sum([len(block.text) for block in blocks if block.is_body]) >= CLEAR_LENGTH
            weight = _FEED_VOTE if in_feed else 1.0 if is_clear else _HARD_VOTE
            for path, verdict in self._verdicts_by_path(blocks, verdicts).items():
                votes[verdict][path] += weight
            judged = zip(blocks, verdicts, strict=True)
            self._texts_outside.update(
                {(block.path, block.text) for block, is_in in judged if block.text and not is_in}
            )
        inside, outside, both = votes[True], votes[False], votes[None]
        self._inside = {path for path in inside if _wins(inside[path], outside[path] + both[path])}
        self._outside = {path for path in outside if _wins(outside[path], inside[path] + both[path])}
        recurring = {path for (path, _), count in self._texts_outside.items() if count >= FEWEST_POSTS}
        self._doubted = self._outside | (recurring - self._inside)

    def _verdicts_by_path(self, blocks: list[Block], verdicts: list[bool]) -> dict[int, bool | None]:
        """None for a path that the body shares with something else."""
        by_path: dict[int, bool | None] = {}
        for block, is_body in zip(blocks, verdicts, strict=True):
            if block.text:
                if by_path.setdefault(block.path, is_body) != is_body:
                    by_path[block.path] = None
                if not is_body and len(block.text) > self._longest_outside[block.path]:
                    self._longest_outside[block.path] = len(block.text)
        return by_path

    def body_of(self, blocks: list[Block]) -> list[int]:
        """The page's own choice, less what lies outside the body on other pages, and with what lies inside."""
        own = [index for index, block in enumerate(blocks) if block.is_body]
        body = self._narrowed(blocks, own) or self._found_anew(blocks) or own
        if not body:
            return body
        before = self._run(blocks, range(body[0] - 1, -1, -1))
        return [*reversed(before), *body, *self._run(blocks, range(body[-1] + 1, len(blocks)))]

    def _narrowed(self, blocks: list[Block], body: list[int]) -> list[int]:
        """Only its ends are cut."""
        doubted = self._doubted
        outside = [index for index in body if blocks[index].path in doubted and self._lies_outside(blocks[index])]
        if not outside:
            return body
        texts = sorted({index for index in body if blocks[index].text}.difference(outside))
        if not texts:
            return []
        start = max((index for index in outside if index < texts[0]), default=-1)
        is_interrupted = any(texts[0] < index < texts[-1] for index in outside)
        last = self._last_own(blocks, texts) if is_interrupted else texts[-1]
        end = min((index for index in outside if index > last), default=len(blocks))
        return [index for index in body if start < index < end]

    def _last_own(self, blocks: list[Block], texts: list[int]) -> int:
        """What other posts have word for word, such as a side bar, is no sign that this one goes on."""
        counts = {index: self._texts[blocks[index].path, blocks[index].text] for index in texts}
        copies = max(1, min(counts.values()))  # of this very post, under other addresses
        return max(index for index, count in counts.items() if count < copies + FEWEST_POSTS - 1)

    @cached_property
    def _texts(self) -> Counter[tuple[int, str]]:
        shown = ({(block.path, block.text) for block in ballot.blocks} for ballot in self._ballots)
        return Counter(chain.from_iterable(shown))

    def _lies_outside(self, block: Block) -> bool:
        """Never a text far longer than any that stood in its place elsewhere."""
        if block.path not in self._outside:  # a split vote: short posts take in a footer that long ones leave out
            return self._texts_outside[block.path, block.text] >= FEWEST_POSTS
        longest = self._longest_outside[block.path]
        return longest > _LEAST_LEEWAY or len(block.text) <= 2 * _LEAST_LEEWAY

    def _found_anew(self, blocks: list[Block]) -> list[int]:
        return [index for index, block in enumerate(blocks) if block.path in self._inside][:1]

    def _run(self, blocks: list[Block], onwards: range) -> list[int]:
        """The blocks from here up to the last that lies inside the body elsewhere, if none lies outside on the way."""
        length = 0
        for count, index in enumerate(onwards, 1):
            path = blocks[index].path
            if path in self._outside:
                break
            if path in self._inside and not (blocks[index].kind == "heading" and onwards.step > 0):
                length = count
        return list(onwards[:length])


def _wins(votes: float, against: float) -> bool:
    return votes >= _LEAST_VOTES and votes >= _MAJORITY * against
