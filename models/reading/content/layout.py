"""Which part of the page each line stands in: the main column, or the navigation, sides, footer and comments."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from blogtrawl.models.reading.comments.words import in_text
from blogtrawl.models.reading.phrases import ABOUT_THE_POST
from blogtrawl.models.reading.records import Box, Reading
from blogtrawl.models.reading.roles import BODY, CHROME, COLLAPSED, COMMENTS, FOOTER, HEADING, HIDDEN, NAVIGATION, SIDE
from blogtrawl.models.text.dates import written_dates
from blogtrawl.storage.records import Place

_SET_ASIDE = CHROME | HIDDEN | COLLAPSED
_SMALL_PAGE = 3000  # characters of prose
_LONGEST_SIGNATURE = 120
_RECENT_COMMENTS = r"(?:<recent> ?<plain_comments>|<plain_comments> <recent>)\W*"


def place_lines(reading: Reading) -> list[Place]:
    """Names can mislead: "sidebar-right" may wrap the whole page. A box around the post is never set aside."""
    _mark_loose_comments(reading)
    prose = [0, *accumulate([len(line.text) - line.link_chars for line in reading.lines])]
    marked = [box for box in reading.boxes if box.roles & _SET_ASIDE and box.tag not in ("body", "main")]
    for start, end in _landmarks(reading, prose):
        marked = [box for box in marked if box.start > start or box.end < end]
    places = _paint(marked, len(reading.lines))
    wrappers = _wrappers(marked, prose)
    if wrappers and _is_starved(reading, places, prose, wrappers):
        places = _paint([box for box in marked if box not in wrappers], len(reading.lines))
    elif len(reading.headings) > 2 and _prose_left(places, prose) < prose[-1] / 20:
        # A magazine's front page is made of widgets, and those that hold posts are its main column.
        starts = sorted(box.start for box in reading.boxes if box.tag == "article")
        kept = [box for box in marked if box.roles & COMMENTS or not _holds_any(box, starts)]
        places = _paint(kept, len(reading.lines))
    return places


def hide(reading: Reading, indexes: Iterable[int]) -> None:
    """Treat these lines as if the page did not show them."""
    for index in indexes:
        line = reading.lines[index]
        line.box = Box("div", "", HIDDEN, line.box, index, end=index + 1)
        reading.places[index] = "side"


def hide_recent_comments(reading: Reading) -> None:
    """Where no markup tells of a side bar, they are the lines with links under such a heading."""
    lines, places, heading = reading.lines, reading.places, in_text(_RECENT_COMMENTS)
    for box in reading.headings:
        line = lines[box.start]
        if places[box.start] != "main" or not heading.fullmatch(line.text):
            continue
        if box.start == reading.title_line or line.link_chars or any(outer.roles & BODY for outer in box.outwards(3)):
            continue  # a post's title, or one of its sections
        end = box.end
        while end < len(lines) and lines[end].link_chars and not lines[end].box.roles & HEADING:
            end += 1
        if end > box.end:
            hide(reading, range(box.start, end))


def _mark_loose_comments(reading: Reading) -> None:
    """Older themes give them only a heading. Unlike a section of the post, it has signatures before and after it."""
    heading = next((box for box in reading.headings if "comment" in box.names), None)
    if heading is None or heading.parent is None:
        return
    before, after = range(max(0, heading.start - 2), heading.start), range(heading.end, heading.parent.end)
    if _has_signature(reading, before) and _has_signature(reading, after):
        for box in reading.boxes:
            if box.parent is heading.parent and box.start >= heading.start:
                box.roles |= COMMENTS


def _has_signature(reading: Reading, indexes: range) -> bool:
    texts = (text for index in indexes if len(text := reading.lines[index].text) <= _LONGEST_SIGNATURE)
    return any(ABOUT_THE_POST.match(text.lower()) and written_dates(text) for text in texts)


def _wrappers(marked: list[Box], prose: list[int]) -> set[Box]:
    """The boxes with most of the page's prose: alone, or as the like-named sections of one text."""
    groups: dict[object, list[Box]] = {}
    for box in marked:
        is_part = not box.roles & (SIDE | FOOTER | COMMENTS)
        groups.setdefault((box.parent, box.roles) if is_part else box, []).append(box)
    heavy = (
        boxes for boxes in groups.values() if 2 * sum([prose[box.end] - prose[box.start] for box in boxes]) > prose[-1]
    )
    return {box for boxes in heavy for box in boxes}


def _holds_any(box: Box, starts: list[int]) -> bool:
    at = bisect_left(starts, box.start)
    return at < len(starts) and starts[at] < box.end


def _prose_left(places: list[Place], prose: list[int]) -> int:
    return sum([prose[index + 1] - prose[index] for index, place in enumerate(places) if place == "main"])


def _landmarks(reading: Reading, prose: list[int]) -> list[tuple[int, int]]:
    """Ranges of lines that are surely in the main column."""
    landmarks = []
    bodies = [box for box in reading.boxes if box.roles & BODY and not _is_comment(box)]
    if bodies:
        body = max(bodies, key=lambda box: prose[box.end] - prose[box.start])
        if prose[body.end] - prose[body.start] > prose[-1] / 4:
            landmarks.append((body.start, body.end))
    if reading.title_line is not None:
        landmarks.append((reading.title_line, reading.title_line + 3))
    return landmarks


def _is_comment(box: Box) -> bool:
    outer: Box | None = box
    while outer is not None and outer.tag != "body":
        if outer.roles & COMMENTS:
            return True
        outer = outer.parent
    return False


def _is_starved(reading: Reading, places: list[Place], prose: list[int], wrappers: set[Box]) -> bool:
    """Whether so little is left for the main column that it must be inside one of the wrappers."""
    left = _prose_left(places, prose)
    if any(box.roles & COMMENTS for box in wrappers):
        return left == 0
    has_body = any(box.roles & BODY and places[box.start] == "main" for box in reading.boxes)
    return left < prose[-1] / 5 and not (has_body and prose[-1] < _SMALL_PAGE)


def _paint(boxes: list[Box], count: int) -> list[Place]:
    """The outermost box decides, so a comment's footer is among the comments."""
    places: list[Place] = ["main"] * count
    painted = count
    for box in reversed(boxes):
        if box.start < painted:
            places[box.start : box.end] = [_place_of(box.roles)] * (box.end - box.start)
            painted = box.start
    return places


def _place_of(roles: int) -> Place:
    if roles & COMMENTS:
        return "comments"
    if roles & FOOTER:
        return "footer"
    return "navigation" if roles & NAVIGATION else "side"
