"""The lines in which a page's comments may lie, and how many comments it says that it has."""

from bisect import bisect_left
from functools import lru_cache

from blogtrawl.models.reading.comments.words import in_text, is_named
from blogtrawl.models.reading.records import Anchor, Box, Reading
from blogtrawl.models.reading.roles import COMMENTS, HEADING
from blogtrawl.models.urls.normalise import fold

_LONGEST_HEADING = 200  # it may quote the post's title
_MOST_HEADINGS = 6  # and widgets
_TO_COMMENTS = ("comments", "#respond", "#disqus_thread", "#comment-form", "#comment", "#discussion")
_COUNT = r"(?P<count>\d{1,3}(?:[,.]\d{3})|\d{1,5})"
_OPENING = r"\W*(?:(?!<not_claims>)[^\W\d]+ ){0,3}?"  # "There are"
_CLAIMS = (
    rf"(?:{_OPENING}{_COUNT}|\W*(?:<none>|(?P<one><one>))) ?(?:<counters> ?)?<comments>(?![^\W\d])",
    rf"{_OPENING}<comments> ?[:：(（\[]? ?{_COUNT}(?:[)）\]]|$| \W)",
)
_HEADING = r"\W*(?:<counters> )?(?:<comments>|<discussion>)(?: (?:on|to|for|zu|about) .*| ?[(\[]\d+[)\]])?\W*"


class Area:
    """The boxes that are named for comments, and what follows a heading that announces them."""

    def __init__(self, reading: Reading, boxes: list[Box], headings: list[Box]) -> None:
        self.reading = reading
        inside = bytearray(len(reading.lines))
        sections = map(self._section_under, headings[-_MOST_HEADINGS:])
        for start, end in [*[(box.start, box.end) for box in boxes], *sections]:
            inside[start:end] = b"\1" * (end - start)
        first, last = inside.find(1), inside.rfind(1)
        self.boxes = [box for box in reading.boxes if first <= box.start and box.end <= last + 1 and inside[box.start]]
        for box in [*headings, *filter(_is_no_comment, self.boxes)]:
            inside[box.start : box.end] = bytes(box.end - box.start)
        self.inside = inside
        self.lines = [index for index in range(first, last + 1) if inside[index]] if first >= 0 else []
        self._anchors = sorted([each for each in reading.anchors if first <= each.line <= last], key=_line_of)
        self.stamps = {stamp.line: stamp for stamp in reversed(reading.dates)}
        self.writers = {stamp.line: stamp for stamp in reversed(reading.authors)}

    def anchors_in(self, index: int) -> list[Anchor]:
        start, end = (bisect_left(self._anchors, line, key=_line_of) for line in (index, index + 1))
        return self._anchors[start:end]

    def _section_under(self, heading: Box) -> tuple[int, int]:
        """Up to the next heading beside it."""
        parent = next((box for box in heading.outwards(4) if box.end > heading.end + 1), heading)
        beside = (box.start for box in self.reading.headings if box.parent is parent and box.start >= heading.end)
        stops = (start for start in beside if not _may_sign(self.reading.lines[start].text))
        return heading.end, next(stops, parent.end)


def signs_of_comments(reading: Reading) -> tuple[list[Box], list[Box]]:
    """The boxes and the headings that speak of comments. This is all that a page without any costs."""
    top = reading.main_lines[0] if reading.main_lines else 0
    top = min(top, reading.title_line) if reading.title_line is not None else top
    boxes = [box for box in reading.boxes if box.roles & COMMENTS and box.start > top]
    for widget in [box for box in boxes if is_named(box, "widget")][-_MOST_HEADINGS:]:
        boxes = [box for box in boxes if box.start < widget.start or box.end > widget.end]
    lines = reading.lines
    headings = [box for box in reading.headings if box.start > top + 1 and _announces(lines[box.start].text)]
    labels = [box for box in boxes if box.end == box.start + 1 and "head" in box.names]
    return boxes, [*headings, *[box for box in labels if not box.roles & HEADING and _announces(lines[box.start].text)]]


def claimed_count(reading: Reading, boxes: list[Box], headings: list[Box], taken: set[int]) -> int | None:
    """By the heading over them, a link to them, or the metadata. `taken` are the comments' own lines."""
    starts = sorted({box.start for box in [*headings, *boxes]} - taken)
    elsewhere = set()
    linked = []
    for anchor in [each for each in reading.anchors if each.href.endswith(_TO_COMMENTS)]:
        if anchor.href[0] == "#" or _is_this_page(reading, anchor.href):
            linked.append(anchor.text)
        else:
            elsewhere.add(anchor.line)
    lines = [(index, reading.lines[index]) for index in starts if index not in elsewhere]
    shown = [
        line.text for _, line in sorted(lines, key=lambda each: not each[1].box.roles & HEADING) if not line.link_chars
    ]
    for text in shown + linked:
        if (count := _count_in(text[:_LONGEST_HEADING])) is not None:
            return count
    stated = (str(each.get("commentCount")) for each in reading.json_ld)
    return next((int(count) for count in stated if count.isdecimal() and len(count) < 7), None)


@lru_cache(maxsize=2048)
def _count_in(text: str) -> int | None:
    for claim in _CLAIMS:
        if match := in_text(claim).match(text):
            return int(match["count"].replace(",", "").replace(".", "")) if match["count"] else int(bool(match["one"]))
    return None


@lru_cache(maxsize=2048)
def _announces(text: str) -> bool:
    if len(text) > _LONGEST_HEADING or not in_text("<comments>|<discussion>").search(text, 0, 45):
        return False
    return bool(in_text(_HEADING).fullmatch(text)) or _count_in(text) is not None


def _may_sign(text: str) -> bool:
    return bool(in_text(r"\b<says>\b|\d:\d\d").search(text, 0, _LONGEST_HEADING))


def _is_this_page(reading: Reading, href: str) -> bool:
    url = reading.resolve(href)
    return url is not None and fold(url) in (fold(reading.url), reading.canonical and fold(reading.canonical))


def _is_no_comment(box: Box) -> bool:
    """A form or a pager. Some themes put the whole thread into a box with such a name."""
    return box.end - box.start < 30 and (box.tag in ("form", "nav") or is_named(box, "form") or is_named(box, "widget"))


def _line_of(anchor: Anchor) -> int:
    return anchor.line
