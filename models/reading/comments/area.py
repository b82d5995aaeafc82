"""The lines in which a page's comments may lie, and how many comments it says that it has."""

from bisect import bisect_left
from functools import lru_cache
from operator import attrgetter

from blogtrawl.models.reading.comments.words import in_names, in_text, is_named
from blogtrawl.models.reading.records import Anchor, Box, Reading
from blogtrawl.models.reading.roles import BODY, COMMENTS, HEADING
from blogtrawl.models.text.dates import written_dates
from blogtrawl.models.urls.normalise import fold

_LONGEST_HEADING = 200  # it may quote the post's title
_MOST_HEADINGS = 6  # and widgets
_LONGEST_FORM = 30  # lines
_NEAR = 8  # lines
_line_of = attrgetter("line")
_TO_COMMENTS = ("comments", "#respond", "#disqus_thread", "#comment-form", "#comment", "#discussion")
_COUNT = r"(?P<count>\d{1,3}(?:[,.]\d{3})|\d{1,5})"
_OPENING = r"\W*(?:(?!<not_claims>)[^\W\d]+ ){0,3}?"  # "There are"
_CLAIMS = (
    rf"(?:{_OPENING}{_COUNT}|\W*(?:<none>|(?P<one><one>))) ?(?:<counters> ?)?<comments>(?![^\W\d])",
    rf"{_OPENING}<comments> ?[:：(（\[]? ?{_COUNT}(?:[)）\]]|$| \W)",
)
_HELD_BACK = r"\D{0,20}(\d{1,5}) <not_claims> <comments>"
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
        for box in [*headings, *filter(self._is_no_comment, self.boxes)]:
            inside[box.start : box.end] = bytes(box.end - box.start)
        self.inside = inside
        self.lines = [index for index in range(first, last + 1) if inside[index]] if first >= 0 else []
        self._anchors = sorted([each for each in reading.anchors if first <= each.line <= last], key=_line_of)
        dates = sorted(reading.dates, key=lambda stamp: not stamp.value)  # a <time> before the link in it
        self.stamps = {stamp.line: stamp for stamp in reversed(dates)}
        self.writers = {stamp.line: stamp for stamp in reversed(reading.authors)}

    def anchors_in(self, index: int) -> list[Anchor]:
        start, end = (bisect_left(self._anchors, line, key=_line_of) for line in (index, index + 1))
        return self._anchors[start:end]

    def _is_no_comment(self, box: Box) -> bool:
        """A form or a pager. Some themes give such a name to a box with comments in it, which their dates show."""
        if not (box.tag in ("form", "nav") or is_named(box, "form")) or box.end - box.start > _LONGEST_FORM:
            return False
        texts = [line.text[:_LONGEST_HEADING] for line in self.reading.lines[box.start : box.end]]
        return "related" in box.names or not any(map(written_dates, texts))

    def _section_under(self, heading: Box) -> tuple[int, int]:
        """Up to the next heading beside it."""
        parent = next((box for box in heading.outwards(4) if box.end > heading.end + 1), heading)
        beside = (box.start for box in self.reading.headings if box.parent is parent and box.start >= heading.end)
        stops = (start for start in beside if not _may_sign(self.reading.lines[start].text))
        return heading.end, next(stops, parent.end)


def number_of(box: Box) -> str:
    name = box.attributes.get("id")
    match = in_names("numbered", r"{}(\d+)(?:_\d+)?").fullmatch(name) if name else None
    return match[1] if match else ""


def signs_of_comments(reading: Reading) -> tuple[list[Box], list[Box]]:
    """The boxes and the headings that speak of comments. Every page pays for this, so it looks at little."""
    lines, body = reading.lines, reading.main_lines or [0]
    top = body[0] if reading.title_line is None else min(body[0], reading.title_line)
    is_named_body = reading.main is not None and reading.main.roles & BODY
    after = body[-1] if is_named_body else top + 1
    headings = [box for box in reading.headings if box.start > after and _announces(lines[box.start].text)]
    if not headings and "comments" not in reading.places:
        return [], []
    boxes = [box for box in reading.boxes if box.roles & COMMENTS and box.start > top]
    for widget in [box for box in boxes if is_named(box, "widget")][-_MOST_HEADINGS:]:
        within = {box for box in boxes if widget.start <= box.start and box.end <= widget.end}
        if reading.places[widget.start] != "comments" or not any(map(number_of, within)):
            boxes = [box for box in boxes if box not in within]
    labels = [box for box in boxes if box.end == box.start + 1 and "head" in box.names and not box.roles & HEADING]
    return boxes, [*headings, *[box for box in labels if _announces(lines[box.start].text)]]


def claimed_count(reading: Reading, boxes: list[Box], taken: set[int]) -> int | None:
    """By one of these boxes, a link to the comments, or the metadata. `taken` are the comments' own lines."""
    lines = [reading.lines[index] for index in sorted({box.start for box in boxes} - taken)]
    lines.sort(key=lambda line: not line.box.roles & HEADING)
    shown = [line.text for line in lines if 2 * line.link_chars < len(line.text)]
    linked = [each.text for each in _near_the_posts_ends(reading) if _leads_to_own_comments(reading, each.href)]
    for text in shown + linked:
        if (count := _count_in(text[:_LONGEST_HEADING])) is not None:
            return count
    stated = (str(each.get("commentCount")) for each in reading.json_ld)
    return next((int(count) for count in stated if count.isdecimal() and len(count) < 7), None)


def count_held_back(reading: Reading, last: int) -> int:
    """By a link such as "6 more comments" after the last line of those that are shown."""
    start, end = (bisect_left(reading.anchors, line, key=_line_of) for line in (last, last + _NEAR))
    texts = (anchor.text[:_LONGEST_HEADING] for anchor in reading.anchors[start:end])
    return max((int(match[1]) for match in map(in_text(_HELD_BACK).match, texts) if match), default=0)


@lru_cache(maxsize=2048)
def _count_in(text: str) -> int | None:
    for claim in _CLAIMS:
        if match := in_text(claim).match(text):
            return int(match["count"].replace(",", "").replace(".", "")) if match["count"] else int(bool(match["one"]))
    return None


@lru_cache(maxsize=2048)
def _announces(text: str) -> bool:
    if len(text) > _LONGEST_HEADING or not any(map(_is_comments_word, text.split(maxsplit=5)[:5])):
        return False
    return bool(in_text(_HEADING).fullmatch(text)) or _count_in(text) is not None


@lru_cache(maxsize=8192)
def _is_comments_word(word: str) -> bool:
    return in_text(r"(?:[\W\d]|<unspaced>)*?(?:<comments>|<discussion>)").match(word) is not None


def _may_sign(text: str) -> bool:
    return bool(in_text(r"\b<says>\b|\d:\d\d").search(text, 0, _LONGEST_HEADING))


def _near_the_posts_ends(reading: Reading) -> list[Anchor]:
    body, anchors = reading.main_lines or [0], reading.anchors
    top = body[0] if reading.title_line is None else reading.title_line
    near = []
    for first, last in ((top - _NEAR, top + _NEAR), (body[-1], body[-1] + 2 * _NEAR)):
        near += anchors[bisect_left(anchors, first, key=_line_of) : bisect_left(anchors, last, key=_line_of)]
    return [anchor for anchor in near if anchor.href.endswith(_TO_COMMENTS)]


def _leads_to_own_comments(reading: Reading, href: str) -> bool:
    url = reading.resolve(href)
    return url is not None and (url in (reading.url, reading.canonical) or fold(url) == fold(reading.url))
