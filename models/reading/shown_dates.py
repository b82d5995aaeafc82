"""The dates that a post shows, the likeliest to be its own first.

A post's date stands by its title or at the end of its text, in a short line or in an element marked as a date.
"""

from collections.abc import Iterator
from typing import NamedTuple

from blogtrawl.models.reading.records import Box, Reading, Stamp
from blogtrawl.models.reading.roles import BYLINE, CAPTION, CODE
from blogtrawl.models.text.date_words import cue_before
from blogtrawl.models.text.dates import Order, WrittenDate, order_shown, written_dates
from blogtrawl.models.text.stamps import parse_stamp

# How many lines are searched.
ABOVE_TITLE = 6
BELOW_TITLE = 12
AROUND_END = 8
FOR_ORDER = 2000

LONGEST_BYLINE = 250
LONGEST_PLAIN_BYLINE = 80  # besides the date, where neither markup nor a word such as "posted" marks the line

# A date's cost is its distance in lines from the title or the text, plus these. The cheapest wins.
AT_END = 12
IN_SIDEBAR = 10
IN_TITLE = 14
UNMARKED = 3
AMID_WORDS = 6
SAYS_PUBLISHED = -6
MOST_COST = 30


class _Shown(NamedTuple):
    cost: int
    line: int
    date: str | None  # None if it could be either of two days


def shown_dates(reading: Reading, lang: str | None) -> Iterator[str]:
    distances = _distances(reading)
    found = [*_marked(reading, distances, lang), *_written(reading, distances, lang)]
    for shown in sorted(found, key=lambda shown: (shown.cost, shown.line, shown.date or "")):
        # After a date that cannot be read, the next best is some other thing's.
        if shown.cost > MOST_COST or shown.date is None:
            return
        yield shown.date


def page_order(reading: Reading, lang: str | None) -> Order | None:
    """The order of day and month, if other dates on the page give it away."""
    lines = (line.text for line in reading.lines[:FOR_ORDER] if len(line.text) <= LONGEST_BYLINE)
    return order_shown(date for text in lines for date in written_dates(text, lang))


def _distances(reading: Reading) -> dict[int, int]:
    """The lines worth searching, each with the cost of its place."""
    main, title = reading.main_lines, reading.title_line
    if title is None:
        title = main[0] - 1 if main else 0
    first, last = (main[0], main[-1]) if main else (title, title)
    costs = {line: AT_END + abs(line - last) for line in range(last - AROUND_END // 2, last + AROUND_END + 1)}
    costs |= {line: 4 + abs(first - line) for line in range(first - ABOVE_TITLE, first + 2)}
    for line in range(title - ABOVE_TITLE, title + BELOW_TITLE + 1):
        cost = line - title if line >= title else title - line + 1
        costs[line] = min(cost, costs.get(line, cost))
    places = reading.places
    return {
        line: cost + (0 if places[line] == "main" else IN_SIDEBAR)
        for line, cost in costs.items()
        if 0 <= line < len(places) and places[line] != "comments"
    }


def _marked(reading: Reading, distances: dict[int, int], lang: str | None) -> Iterator[_Shown]:
    for stamp in reading.dates:
        line = min(stamp.line, len(reading.lines) - 1)
        if line < 0 or reading.places[line] == "comments":
            continue
        cue = _cue_of(stamp, reading.lines[line].text)
        date = parse_stamp(stamp.value, lang) or parse_stamp(stamp.text, lang)
        if date and cue != "edited":
            cost = distances.get(line, MOST_COST if reading.places[line] == "main" else 2 * MOST_COST)
            yield _Shown(cost + (SAYS_PUBLISHED if cue else 0), line, date)


def _cue_of(stamp: Stamp, line: str) -> str | None:
    names = stamp.names.lower()
    if "publish" in names:
        return "published"
    before, found, _ = line.partition(stamp.text) if stamp.text else ("", "", "")
    return (
        cue_before(before if found else "") or cue_before(stamp.text[:20]) or cue_before(names.replace("updated", ""))
    )


def _written(reading: Reading, distances: dict[int, int], lang: str | None) -> Iterator[_Shown]:
    for index, cost in distances.items():
        line = reading.lines[index]
        if len(line.text) > LONGEST_BYLINE or line.box.roles & (CODE | CAPTION):
            continue
        start = 0
        for date in written_dates(line.text, lang):
            cue = cue_before(line.text[start : date.start])
            start = date.end
            other_words = len(line.text) - (date.end - date.start)
            if cue == "edited":
                continue
            if cue:
                extra = SAYS_PUBLISHED
            elif _in_byline(line.box):
                extra = 0
            elif other_words > LONGEST_PLAIN_BYLINE:
                continue
            else:
                extra = AMID_WORDS if other_words > 40 else 0
            if index == reading.title_line:
                extra += IN_TITLE
            yield _Shown(cost + UNMARKED + extra, index, _resolve(date, reading, lang))


def _in_byline(box: Box) -> bool:
    return bool((box.roles | (box.parent.roles if box.parent else 0)) & BYLINE)


def _resolve(date: WrittenDate, reading: Reading, lang: str | None) -> str | None:
    return date.resolve(lang, page_order(reading, lang) if len(date.readings) > 1 else None)
