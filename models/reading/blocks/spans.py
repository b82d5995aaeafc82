"""A text and its inlines as Markdown.

The text is cut into pieces, each of which knows its link and its styles. Delimiters are put around runs of pieces, and
those that CommonMark's rules would not pair are taken out again.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import count, groupby, pairwise
from typing import NamedTuple
from unicodedata import category

from blogtrawl.models.reading.blocks import escaping
from blogtrawl.models.reading.blocks.escaping import CLOSES_LINK, MARKUP, NOTE, OPENS_LINK, STAND_INS
from blogtrawl.models.reading.blocks.verbatim import Verbatim, verbatim_parts
from blogtrawl.storage.records import Inline

_DELIMITERS = {"strong": "**", "emphasis": "*", "struck": "~~"}
_STAND_IN = re.compile(f"[{STAND_INS}]")
_BREAK = re.compile(r"(?<!\s)[^\S\n]*+\n\s*")
_BARE_ADDRESS = re.compile(r"https?://(?!.*xn--)[\w./?=#:-]+", re.ASCII)


class _Piece(NamedTuple):
    text: str  # or the stand-in for its markup
    markup: str = ""
    styles: frozenset[str] = frozenset()
    link: Inline | None = None
    pair: int = 0  # of a delimiter: positive where it opens, and the negative of that where it closes


def write_spans(text: str, inlines: Sequence[Inline], notes: Container[str], starts_block: bool) -> str:
    """`notes` are the footnotes that can be referred to. Unless the text starts a block, it is put on one line."""
    if not starts_block:
        text = text.replace("\n", " ")
    markup: list[str] = []
    if inlines or "$" in text or "\\" in text:
        pieces = _paired(list(_wrapped(_cut(text, inlines, notes), frozenset(), count(1))))
        text, markup = "".join([piece.text for piece in pieces]), [piece.markup for piece in pieces if piece.markup]
    text = (_BREAK.sub("\n", text) if "\n" in text else text).strip()
    text = escaping.escape(text, "".join(markup), starts_block).replace("\n", "  \n")
    rest = iter(markup)
    return _STAND_IN.sub(lambda _: next(rest), text) if markup else text


def _cut(text: str, inlines: Sequence[Inline], notes: Container[str]) -> list[_Piece]:
    parts = {part.start: part for part in verbatim_parts(text, inlines, notes)}
    shape = list(text)
    for part in parts.values():
        shape[part.start : part.end] = MARKUP * (part.end - part.start)
    cuts = {0, len(text), *parts, *[part.end for part in parts.values()]}
    links: list[Inline | None] = [None] * len(text)
    styles = {style: bytearray(len(text) + 1) for style in _DELIMITERS}
    for inline in inlines:
        start, end = inline.start, inline.end
        if inline.kind in styles:
            start, end = _flanked(shape, start, end)
            styles[inline.kind][start:end] = b"\1" * (end - start)
        elif inline.kind == "link" and escaping.destination(inline.target):
            links[start:end] = [inline] * (end - start)
        cuts.update((start, end))

    def styles_of(first: int, last: int) -> frozenset[str]:
        return frozenset([style for style, on in styles.items() if on[first] and on[last]])

    images, pieces, done = _images(text, inlines), [], 0
    for start, end in pairwise([*sorted(cuts), len(text)]):
        if start in images:
            pieces += [image._replace(styles=styles_of(start - 1, start)) for image in images[start]]
        if done <= start < end:
            part = parts.get(start) or Verbatim(start, end, "", text[start:end])
            done = part.end
            link = None if part.stand_in.endswith(NOTE) else next(filter(None, links[start:done]), None)
            pieces.append(_Piece(part.stand_in, part.markup, styles_of(start, done - 1), link))
    return pieces


def _flanked(shape: list[str], start: int, end: int) -> tuple[int, int]:
    """A delimiter works next to no space, nor between punctuation and a letter. So those stay outside the style."""
    while start < end and _is_barred(shape[start], shape[start - 1] if start else " "):
        start += 1
    while start < end and _is_barred(shape[end - 1], shape[end] if end < len(shape) else " "):
        end -= 1
    return start, end


def _is_barred(inside: str, outside: str) -> bool:
    return inside.isspace() or (_is_sign(inside) and not (outside.isspace() or _is_sign(outside)))


def _is_sign(character: str) -> bool:
    return character in STAND_INS or category(character)[0] in "PS"


def _images(text: str, inlines: Sequence[Inline]) -> dict[int, list[_Piece]]:
    """By their places. A link without text holds the image that follows it.

    The spaces on the two sides of an image are one in the text, so the second is given back.
    """
    images, link = defaultdict(list), None
    for inline in inlines:
        if inline.kind == "link":
            link = inline if escaping.destination(inline.target) else None
        elif inline.kind == "image" and (source := escaping.destination(inline.target)):
            at, is_empty = inline.start, link and link.start == link.end == inline.start
            around = link if link and link.start <= at < link.end else None
            markup = f"![{escaping.label(inline.label)}]({source})"
            images[at].append(_Piece(MARKUP, markup, link=link if is_empty else around))
            if text[at - 1 : at] == " " and text[at : at + 1].isalnum():
                images[at].append(_Piece(" ", link=around))
            link = around
    return images


def _wrapped(pieces: list[_Piece], opened: frozenset[str], pairs: Iterator[int]) -> Iterator[_Piece]:
    """What lasts longest goes outermost, and a link is never cut in two."""
    start = 0
    while start < len(pieces):
        piece = pieces[start]
        kinds = [kind for kind in _DELIMITERS if kind in piece.styles] + ["link"] * bool(piece.link)
        ends = {kind: _end_of(kind, pieces, start, "link" in opened) for kind in kinds if kind not in opened}
        kind = max(ends, key=ends.__getitem__, default="")
        end = ends.get(kind, start)
        if end == start:
            yield piece
            start += 1
            continue
        inner = list(_wrapped(pieces[start:end], opened | {kind}, pairs))
        if link := kind == "link" and piece.link:
            yield from _linked(inner, link.target)
        else:
            pair, delimiter = next(pairs), _DELIMITERS[kind]
            yield from (_Piece(MARKUP, delimiter, pair=pair), *inner, _Piece(MARKUP, delimiter, pair=-pair))
        start = end


def _end_of(kind: str, pieces: list[_Piece], start: int, is_in_link: bool) -> int:
    end, link = start, pieces[start].link
    while end < len(pieces) and (link and pieces[end].link is link if kind == "link" else kind in pieces[end].styles):
        end += 1
    if kind != "link" and not is_in_link and end < len(pieces) and (next_link := pieces[end].link):
        while end > start and pieces[end - 1].link is next_link:
            end -= 1
    return end


def _linked(inner: list[_Piece], target: str) -> list[_Piece]:
    if len(inner) == 1 and inner[0].text == target and _BARE_ADDRESS.fullmatch(target):
        return [_Piece(MARKUP, f"<{target}>")]
    if any("]:" in piece.markup and piece.markup[0] != "!" for piece in inner):  # it could define a link
        return inner
    return [_Piece(OPENS_LINK, "["), *inner, _Piece(CLOSES_LINK, f"]({escaping.destination(target)})")]


def _paired(pieces: list[_Piece]) -> list[_Piece]:
    while stray := set(_stray_pairs(pieces)):
        pieces = [piece for piece in pieces if abs(piece.pair) not in stray]
    return pieces


def _stray_pairs(pieces: list[_Piece]) -> Iterator[int]:
    """By the rules for runs of delimiters (CommonMark, 6.2)."""
    runs = [list(run) for _, run in groupby(pieces, lambda piece: piece.pair and piece.markup[0])]
    opened_at_once: set[int] = set()  # a run that opens two pairs is not guarded by the rule of three
    for place, run in enumerate(runs):
        if not run[0].pair:
            continue
        before = runs[place - 1][-1].text[-1] if place else " "
        after = runs[place + 1][0].text[0] if place + 1 < len(runs) else " "
        can_open, can_close = not _is_barred(after, before), not _is_barred(before, after)
        closers = [-piece.pair for piece in run if piece.pair < 0]
        openers = [piece.pair for piece in run if piece.pair > 0]
        opened_at_once.difference_update(closers)
        if not can_close:
            yield from closers
        if not can_open or closers or (can_close and opened_at_once):
            yield from openers
        if len(openers) > 1:
            opened_at_once.update(openers)
