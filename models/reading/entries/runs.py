"""Runs of like elements that may each open an entry, and the lines that each one spans.

An index repeats one template, so its entries open with headings, links or boxes of the same markup.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import digits
from typing import NamedTuple

from msgspec import Struct

from blogtrawl.models.reading.comments.words import in_text
from blogtrawl.models.reading.phrases import is_invitation
from blogtrawl.models.reading.records import Anchor, Box, Reading
from blogtrawl.models.reading.roles import AUTHOR, DATE, HEADING, MORE, POST, TITLE

_MAX_TITLE_LINES = 3
_MAX_LIST_LINE = 160  # characters beside the link; more make it a sentence
_LONE_LEVELS = 5
_LINKS_TRIED = 5  # of one line
_LONGEST_SIGN_OFF = 24
_SIGN_OFF = re.compile(
    r"(?P<time>\d\d?:\d\d[\d: ]*(?:[ap]m)?)|(?P<permalink>#|link|perma[ a-z]*link)|(?P<trackback>trackbacks?)"
    r"|(?P<count>\(\d+\) \w+|\w+ \(\d+\)|(?:\d+|no) [ck]omm?ent\w+)",
    re.IGNORECASE,
)
_TO_ONE_COMMENT = re.compile(r"#(?:comment-?|c)\d+$")
_NOT_ENTRIES = ("tag", "category", "author", "next", "prev")


class Head(Struct, gc=False):
    """Where an entry may open, and the lines that it would span."""

    box: Box
    line: int
    after: int  # the first line past its title
    anchor: Anchor | None
    start: int = 0
    end: int = 0


Run = list[Head]


class Found(NamedTuple):
    head: Head
    url: str | None
    date: str | None


def is_titled(head: Head) -> bool:
    return bool(head.box.roles & (HEADING | TITLE))


def heading_runs(reading: Reading, anchors: dict[int, list[Anchor]]) -> Iterator[Run]:
    """Headings, and elements named as titles, by their markup."""
    runs: dict[tuple[object, ...], Run] = {}
    last = -1
    for box in reading.boxes:
        if not box.roles & (HEADING | TITLE) or box.end - box.start > _MAX_TITLE_LINES or box.start <= last:
            continue
        if reading.places[box.start] == "main":
            last = box.start
            anchor = _longest([anchor for line in range(box.start, box.end) for anchor in anchors.get(line, ())])
            # In a whole post on an index, the headings of its sections may link to their places on its page.
            key = (_shape(box), anchor and "#" in anchor.href)
            runs.setdefault(key, []).append(Head(box, box.start, box.end, anchor))
    return iter(runs.values())


def link_runs(reading: Reading, anchors: dict[int, list[Anchor]]) -> Iterator[Run]:
    """Links that stand nearly alone on their lines, by their markup and their position in the line."""
    runs: dict[tuple[object, ...], Run] = {}
    for index, on_line in anchors.items():
        line = reading.lines[index]
        if line.box.roles & HEADING or len(line.text) - line.link_chars > _MAX_LIST_LINE:
            continue
        position = 0
        for anchor in on_line[:_LINKS_TRIED]:
            if anchor.line != index or not _may_be_title(anchor):
                continue
            box = anchor.box
            style = box.names.partition(" ")[0].rstrip(digits) if box.tag == "div" else ""
            sign_off = sign_off_of(anchor)
            run = runs.setdefault((_shape(box), style, sign_off or position, anchor.roles & TITLE), [])
            if not run or run[-1].after <= index:
                run.append(Head(box, index, anchor.end, anchor))
            position += not sign_off
    return iter(runs.values())


def box_runs(reading: Reading) -> Iterator[Run]:
    """Boxes named as posts, which on a microblog have no titles."""
    runs: dict[tuple[object, ...], Run] = {}
    for box in reading.boxes:
        if box.roles & POST and reading.places[box.start] == "main":
            run = runs.setdefault(_shape(box), [])
            if not run or run[-1].end <= box.start:
                run.append(Head(box, box.start, box.start, None, box.start, box.end))
    return (run for run in runs.values() if len(run) > 1)


def anchors_by_line(reading: Reading) -> dict[int, list[Anchor]]:
    """The main column's links that show text, under every line that they cover."""
    found: dict[int, list[Anchor]] = {}
    places = reading.places
    for anchor in reading.anchors:
        if anchor.end > anchor.line and places[anchor.line] == "main" and not anchor.href.startswith("#"):
            for line in range(anchor.line, anchor.end):
                found.setdefault(line, []).append(anchor)
    return found


def sign_off_of(anchor: Anchor) -> str | None:
    """What kind of link this is, if it is one that a blog repeats under every entry."""
    if anchor.href.endswith(("#comments", "#respond")) and in_text("<comments>").search(anchor.text):
        return "count"
    return sign_off_in(anchor.text)


@lru_cache(maxsize=2048)
def sign_off_in(text: str) -> str | None:
    match = _SIGN_OFF.fullmatch(text) if len(text) <= _LONGEST_SIGN_OFF else None
    return match.lastgroup if match else None


def _longest(anchors: list[Anchor]) -> Anchor | None:
    return max(anchors, key=lambda anchor: len(anchor.text)) if anchors else None


def _may_be_title(anchor: Anchor) -> bool:
    if anchor.roles & (DATE | AUTHOR | MORE) or anchor.rel.startswith(_NOT_ENTRIES):
        return False
    if _TO_ONE_COMMENT.search(anchor.href):  # as in a list of recent comments
        return False
    return len(anchor.text) > _LONGEST_SIGN_OFF or not is_invitation(anchor.text)


def _shape(box: Box) -> tuple[object, ...]:
    """Roles stand for class names, which often hold a post's number or its tags."""
    parent = box.parent
    return (box.tag, box.roles, parent.tag if parent else "", parent.roles if parent else 0)


def set_extents(run: Run, reading: Reading) -> bool:
    """Give each head the widest box that holds no other. True if there is none, and entries just follow each other."""
    if len(run) == 1:
        _set_lone_extent(run[0], reading)
        return False
    parents = []
    for position, head in enumerate(run):
        earliest = run[position - 1].after if position else 0
        latest = run[position + 1].line if position + 1 < len(run) else len(reading.lines)
        head.start, head.end = head.line, head.after
        box: Box | None = head.box
        while box is not None and box.start >= earliest and box.end <= latest:
            head.start, head.end = box.start, box.end
            box = box.parent
        parents.append(box)
    gaps = [
        following.start - head.end
        for head, following, parent in zip(run, run[1:], parents, strict=False)
        if parent is not None and following.line < parent.end
    ]
    is_flat = sum(gap > 0 for gap in gaps) > 0.7 * len(gaps) and not all(head.box.tag == "li" for head in run)
    if is_flat and not any(holds_text(head, reading) for head in run):
        _extend_to_next(run, parents)
        return True
    _even_out_ends(run)
    return False


def holds_text(head: Head, reading: Reading) -> bool:
    return any(len(line.text) > _MAX_LIST_LINE for line in reading.lines[head.after : head.end])


def _extend_to_next(run: Run, parents: list[Box | None]) -> None:
    for position, (head, parent) in enumerate(zip(run, parents, strict=True)):
        end = parent.end if parent else head.end
        head.end = min(end, run[position + 1].start) if position + 1 < len(run) else end


def _even_out_ends(run: Run) -> None:
    """With no neighbour on one side, the first entry may have taken in a heading of the page."""
    lead = max(head.line - head.start for head in run[1:])
    run[0].start = max(run[0].start, run[0].line - lead - 1)


def _set_lone_extent(head: Head, reading: Reading) -> None:
    """A tag's page may list one entry: the nearest box that is a post or an item, or holds a paragraph."""
    box = head.box
    for _ in range(_LONE_LEVELS):
        head.start, head.end = box.start, box.end
        is_entry = box.roles & POST or box.tag in ("li", "tr") or holds_text(head, reading)
        if is_entry or box.parent is None or box.parent.tag == "body":
            break
        box = box.parent
