"""The dates that a post shows, the likeliest to be its own first.

A post's date stands by its title or at the end of its text, in a short line or in an element marked as a date.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from blogtrawl.models.reading.records import Box, Reading, Stamp
from blogtrawl.models.reading.roles import BYLINE, CAPTION
from blogtrawl.models.text.date_words import Cue, cue_before
from blogtrawl.models.text.dates import Order, WrittenDate, order_shown, written_dates
from blogtrawl.models.text.months import region_puts_day_first
from blogtrawl.models.text.stamps import parse_stamp, url_month

# How many lines are searched.
ABOVE_TITLE = 6
BELOW_TITLE = 12
AROUND_END = 8
HEAD_LINES = 3  # above the text of a post that shows no title
FOR_ORDER = 2000

MOST_STAMPS = 200
MOST_DISTANT = 10
LONGEST_LABEL = 22
SHORTEST_TITLE = 8
SHORTEST_DATE = len("4/7/19")
LONGEST_BYLINE = 250
LONGEST_PLAIN_BYLINE = 80  # besides the date, where neither markup nor a word such as "posted" marks the line

# A date's cost is its distance in lines from the title or the text, plus these. The cheapest wins.
ABOVE_TEXT = 4
AT_END = 12
IN_TITLE = 14
UNMARKED = 3
AMID_WORDS = 6
SAYS_PUBLISHED = -6
ANYWHERE = 30  # also the highest cost that is accepted
BYLINE_COST = 8  # up to this, a date is plainly the post's

_QUOTING = ("pre", "blockquote")
_DIGIT = re.compile(r"\d")


class Shown(NamedTuple):
    cost: int
    date: str | None  # None if it could be either of two days
    cue: Cue | None
    line: int
    name: str = ""  # of the element that marks it


def shown_dates(reading: Reading, lang: str | None) -> list[Shown]:
    """The dates that may be the post's first, by rising cost."""
    if not reading.lines:
        return []
    costs = _line_costs(reading)
    found = list(_marked(reading, costs))
    if not any(shown.cost <= UNMARKED and shown.cue != "edited" for shown in found):
        found += _written(reading, costs, lang)
    found.sort(key=lambda shown: shown.cost)
    # A byline that gives an edit leaves dates further off to other things, unless they say otherwise.
    tells_of_edit = any(shown.cue == "edited" and shown.cost <= BYLINE_COST for shown in found)
    limits = {"published": ANYWHERE, None: BYLINE_COST if tells_of_edit else ANYWHERE}
    return [shown for shown in found if shown.cue != "edited" and shown.cost <= limits[shown.cue]]


def distant_dates(reading: Reading, lang: str | None) -> Iterator[Shown]:
    """The dates that are marked up anywhere but among the comments, or beside a link to another post."""
    for stamp in reading.dates[:MOST_DISTANT] if reading.lines else ():
        line = min(stamp.line, len(reading.lines) - 1)
        cue = _cue_of(stamp, reading.lines[line].text) or _label_above(reading, line)
        is_own = reading.places[line] != "comments" and (cue == "published" or not _is_beside_link(reading, line))
        if is_own and cue != "edited" and (date := parse_stamp(stamp.value) or parse_stamp(stamp.text, lang)):
            yield Shown(ANYWHERE, date, cue, line, _name_of(stamp))


def _name_of(stamp: Stamp) -> str:
    return ".".join(stamp.names.split()[:2])


def page_order(reading: Reading, lang: str | None) -> Order | None:
    """The order of day and month, if other dates on the page give it away, or a region such as that of en-GB."""
    lines = (line.text for line in reading.lines[:FOR_ORDER] if len(line.text) <= LONGEST_BYLINE)
    order = order_shown(date for text in lines for date in written_dates(text, lang))
    return order or ("day-first" if region_puts_day_first(reading.html_lang) else None)


def _line_costs(reading: Reading) -> dict[int, int]:
    """The lines worth searching, each with the cost of its place."""
    main, title, places = reading.main_lines, reading.title_line, reading.places
    first, last = (main[0], main[-1]) if main else (title or 0, title or 0)
    if title is None or title > last:
        title = first - 1
        head = [line for line in range(max(0, first - HEAD_LINES), first) if not _is_beside_link(reading, line)]
    else:
        head = list(range(title, min(first, title + BELOW_TITLE + 1)))
    # A stray line under the post's <footer> may have been taken for the end of its text.
    footer = [line for line in range(max(first, last - AROUND_END), last) if places[line] == "footer"]
    end = [*footer, *range(last - AROUND_END // 2, last + AROUND_END + 1)]
    costs = {line: AT_END + abs(line - last) for line in end}
    costs |= {line: ABOVE_TEXT + abs(first - line) for line in range(first - ABOVE_TITLE, first + 2)}
    for line in range(title - ABOVE_TITLE, title + BELOW_TITLE + 1):
        cost = line - title if line >= title else title - line + 1
        costs[line] = min(cost, costs.get(line, cost))
    # Themes put a byline in an <aside> or a <footer>, so such lines count at the head of the post and inside its box.
    post = _post_lines(reading)
    return {
        line: cost
        for line, cost in costs.items()
        if 0 <= line < len(places)
        and (places[line] == "main" or line in head or (line in post and places[line] != "comments"))
    }


def _post_lines(reading: Reading) -> range:
    """The lines of the smallest box that holds the title and the text, unless that is the whole page."""
    if not reading.main_lines:
        return range(0)
    first, last = reading.main_lines[0], reading.main_lines[-1]
    if reading.title_line is not None:
        first = min(first, reading.title_line)
    box: Box | None = reading.lines[last].box
    while box is not None and box.start > first:
        box = box.parent
    return range(box.start, box.end) if box and box.tag not in ("body", "html") else range(0)


def _marked(reading: Reading, costs: dict[int, int]) -> Iterator[Shown]:
    for stamp in reading.dates[:MOST_STAMPS]:
        line = min(stamp.line, len(reading.lines) - 1)
        if (line not in costs and not _may_stand_apart(reading, stamp, line)) or _is_quoted(reading.lines[line].box):
            continue
        # Figures that could be either of two days are left to `_written`, which asks the rest of the page.
        if date := parse_stamp(stamp.value) or parse_stamp(stamp.text):
            cue = _cue_of(stamp, reading.lines[line].text) or _label_above(reading, line)
            yield Shown(
                costs.get(line, ANYWHERE) + SAYS_PUBLISHED * (cue == "published"), date, cue, line, _name_of(stamp)
            )


def _may_stand_apart(reading: Reading, stamp: Stamp, line: int) -> bool:
    """Some themes put the date far from the title. A teaser's date differs in standing beside a link to its post."""
    place = reading.places[line]
    if place == "comments":
        return False
    if place == "main" and "publish" in stamp.names.lower():
        return True
    under_text = bool(reading.main_lines) and line - reading.main_lines[-1] <= AROUND_END
    if place == "footer" and not (under_text and stamp.value):
        return False
    return len(reading.dates) <= 2 and not _is_beside_link(reading, line)


def _is_beside_link(reading: Reading, line: int) -> bool:
    if reading.lines[line].link_chars > SHORTEST_TITLE:
        return True
    neighbours = reading.lines[max(0, line - 1) : line + 2]
    return any(near.link_chars >= len(near.text) > SHORTEST_TITLE for near in neighbours)


def _cue_of(stamp: Stamp, line: str) -> Cue | None:
    before, found, _ = line.partition(stamp.text) if stamp.text else ("", "", "")
    names = stamp.names.lower()
    if "datepublished" in names and stamp.value:
        return "published"
    if cue := cue_before(before if found else "") or cue_before(_DIGIT.split(stamp.text)[0]):
        return cue
    if "publish" in names:
        return "published"
    # hAtom demands the class "updated", so themes put it on the only date that they show.
    return "edited" if "modif" in names or "lastmod" in names else None


def _label_above(reading: Reading, line: int) -> Cue | None:
    """A label in a box of its own, as in <dt>Updated</dt><dd>4 July 2019</dd>."""
    if line == 0 or line - 1 == reading.title_line:
        return None
    label = reading.lines[line - 1].text
    return cue_before(label) if len(label) <= LONGEST_LABEL and not any(map(str.isdigit, label)) else None


def _written(reading: Reading, costs: dict[int, int], lang: str | None) -> Iterator[Shown]:
    for index, cost in costs.items():
        line = reading.lines[index]
        if not SHORTEST_DATE <= len(line.text) <= LONGEST_BYLINE:
            continue
        dates = written_dates(line.text, lang)
        if not dates or _is_quoted(line.box):
            continue
        start = 0
        for date in dates:
            cue = cue_before(line.text[start : date.start]) or _label_above(reading, index)
            start = date.end
            other_chars = len(line.text) - (date.end - date.start)
            if cue or _in_byline(line.box):
                extra = SAYS_PUBLISHED * (cue == "published")
            elif other_chars <= LONGEST_PLAIN_BYLINE:
                extra = AMID_WORDS * (other_chars > LONGEST_PLAIN_BYLINE // 2)
            else:
                continue
            extra += IN_TITLE * (index == reading.title_line)
            yield Shown(cost + UNMARKED + extra, _resolve(date, reading, lang), cue, index)


def _is_quoted(box: Box) -> bool:
    """Code, captions and embedded tweets bring dates of their own."""
    return box.tag in _QUOTING or bool(box.roles & CAPTION) or (box.parent is not None and box.parent.tag in _QUOTING)


def _in_byline(box: Box) -> bool:
    return bool((box.roles | (box.parent.roles if box.parent else 0)) & BYLINE)


def _resolve(date: WrittenDate, reading: Reading, lang: str | None) -> str | None:
    if len(date.readings) == 1:
        return date.readings[0]
    month = url_month(reading.url) or reading.meta.get("article:published_time", "")[:7]
    in_month = (day for day in date.readings if day[:7] == month)
    return next(in_month, None) or date.resolve(lang, page_order(reading, lang))
