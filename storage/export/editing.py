"""Replacing parts of a text, or of a block's text in such a way that its inlines keep their places."""

from bisect import bisect_left
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import accumulate

from msgspec.structs import replace

from blogtrawl.storage.records import Block

Edit = tuple[int, int, str]  # what stands between two places gives way to a text
Finder = Callable[[str], list[Edit]]  # its edits are in order, and do not overlap


def edit_text(text: str, finders: Iterable[Finder]) -> str:
    for find in finders:
        text = _applied(text, find(text))
    return text


def edit_block(block: Block, finders: Iterable[Finder], spared: Container[str] = ()) -> Block:
    """The finders see the text across its inlines, but not what lies in those of the `spared` kinds."""
    for find in finders:
        if edits := find(_without(block, spared)):
            moved = _mover(edits)
            inlines = [replace(inline, start=moved(inline.start), end=moved(inline.end)) for inline in block.inlines]
            block = replace(block, text=_applied(block.text, edits), inlines=inlines)
    return block


def _applied(text: str, edits: Sequence[Edit]) -> str:
    parts, at = [], 0
    for start, end, new in edits:
        parts += [text[at:start], new]
        at = end
    return "".join([*parts, text[at:]])


def _without(block: Block, kinds: Container[str]) -> str:
    blanks: list[Edit] = []
    for start, end in sorted([(inline.start, inline.end) for inline in block.inlines if inline.kind in kinds]):
        if not blanks or start >= blanks[-1][1]:
            blanks.append((start, end, "\0" * (end - start)))
    return _applied(block.text, blanks)


def _mover(edits: Sequence[Edit]) -> Callable[[int], int]:
    """Where each place goes. One within an edit goes to that edit's end."""
    starts = [start for start, _, _ in edits]
    growth = list(accumulate(len(new) - (end - start) for start, end, new in edits))

    def moved(place: int) -> int:
        last = bisect_left(starts, place) - 1
        return place if last < 0 else max(place, edits[last][1]) + growth[last]

    return moved
