"""Pages that stand in for the one asked for, though they are served with status 200.

A refused page is lost to the corpus, so the benefit of the doubt is the page's: it must have no date of its own and
little text, and be a wall by its whole title or its whole text. A post about 404 errors or cookies is neither.
"""

import re
from dataclasses import dataclass
from functools import cache

from blogtrawl.models.reading.published import stated_dates
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.screening.phrases import Phrases, read_table, split_phrases
from blogtrawl.models.text.stamps import url_date
from blogtrawl.models.text.words import words
from blogtrawl.storage.records import Fate, Refused

# Characters of main text.
LONGEST_WALL = 5000  # with a wall's title and its sayings, and few links
LONGEST_NOTICE = 1000  # with a wall's title and its sayings, in a site's own template
LONGEST_REMARK = 300  # with only one of the two

FEW_LINKS = 20
LONGEST_TITLE = 120
HEADINGS_READ = 4
MARKED_BYTES = 50_000
CONSENT_SHARE = 0.7

_SEPARATOR = re.compile(r"\s[-–—·•/~]\s|[|:»«–—｜：]|[.!?…]\s")
_STATUS = re.compile(r"(?<!\d)404(?!\d)")


@dataclass(frozen=True)
class _Wall:
    fate: Fate
    titles: frozenset[str]
    sayings: Phrases
    marks: list[str]
    vocabulary: Phrases


@dataclass(frozen=True)
class _Page:
    """What the tests below need of a page, worked out once."""

    reading: Reading
    titles: list[str]
    opening: list[str]  # the words of its text
    length: int
    bare: bool  # no site's navigation around it


def refuse_walls(reading: Reading) -> None:
    """Raise `Refused` for a "not found" page, a bot challenge, a parked domain or a consent wall."""
    content = reading.content
    bare = len(reading.anchors) <= FEW_LINKS
    if len(content.text) > (LONGEST_WALL if bare else LONGEST_NOTICE):
        return
    # A wall may stand at a post's address, so a date there does not count.
    if content.published and (not url_date(reading.url) or stated_dates(reading, content.lang)):
        return
    text = reading.visible if bare else content.text
    page = _Page(reading, _titles(reading), words(text[:LONGEST_NOTICE]), len(content.text), bare)
    for wall in _walls():
        if evidence := _TESTS[wall.fate](page, wall):
            raise Refused(wall.fate, f'the page says "{evidence}" and little else')


def _not_found(page: _Page, wall: _Wall) -> str | None:
    if page.length > LONGEST_NOTICE:
        return None
    title = _title_of(page, wall)
    saying = wall.sayings.find(page.opening)
    # A title that is all fillers, "Error 404", may also be a tag's or a photograph's.
    numbered = "" in page.titles and _STATUS.search(page.reading.head_title + page.reading.visible[:LONGEST_NOTICE])
    if page.reading.content.listed:  # some themes suggest posts below the notice
        return saying if title or numbered else None
    if saying and (numbered or page.length <= LONGEST_REMARK):
        return saying
    if numbered and len(page.opening) <= 5 and page.bare:
        return "404"
    return title


def _challenge_or_parking(page: _Page, wall: _Wall) -> str | None:
    if page.reading.content.listed:
        return None
    title = _title_of(page, wall)
    saying = wall.sayings.find(page.opening)
    if title and saying:
        return saying
    if not page.bare or page.length > LONGEST_NOTICE:
        return None
    # "Just a moment" and "It works" may head a short poem too, so alone they must head next to nothing.
    if title and len(page.opening) <= 12 and not page.reading.anchors and "img" not in page.reading.tags:
        return title
    if saying and page.length <= LONGEST_REMARK:
        return saying
    return _mark_of(page, wall)


def _consent(page: _Page, wall: _Wall) -> str | None:
    """A banner lies over a page, which is kept. A wall has no page behind it."""
    reading = page.reading
    saying = wall.sayings.find(page.opening) if page.bare and not reading.content.listed else None
    if not saying:
        return None
    if _title_of(page, wall):
        return saying
    prose = [line.text for line in reading.lines[:100] if line.link_chars < len(line.text) / 2]
    asking = [text for text in prose if wall.vocabulary.find(words(text[:LONGEST_NOTICE]))]
    main = [reading.lines[index].text for index in reading.main_lines]
    has_own_text = bool(main) and set(asking).isdisjoint(main)
    if has_own_text or "polic" in reading.head_title.lower():
        return None
    return saying if sum(map(len, asking)) >= CONSENT_SHARE * sum(map(len, prose)) else None


_TESTS = {
    Fate.SOFT_NOT_FOUND: _not_found,
    Fate.BOT_CHALLENGE: _challenge_or_parking,
    Fate.PARKED: _challenge_or_parking,
    Fate.CONSENT_WALL: _consent,
}


def _title_of(page: _Page, wall: _Wall) -> str | None:
    return next((title for title in page.titles if title in wall.titles), None)


def _mark_of(page: _Page, wall: _Wall) -> str | None:
    """A vendor's mark in the markup, and not quoted in the text."""
    start = page.reading.document.body[:MARKED_BYTES]
    marks = (mark for mark in wall.marks if mark.encode() in start and mark.lower() not in page.reading.visible)
    return next(marks, None)


def _titles(reading: Reading) -> list[str]:
    """The parts of the title and of the first headings that are not links, each without its fillers."""
    lines = [reading.lines[box.start] for box in reading.headings[:HEADINGS_READ]]
    titles = {reading.head_title, *(line.text for line in lines if not line.link_chars)}
    parts = {part for title in titles for part in _SEPARATOR.split(title[:LONGEST_TITLE])}
    return sorted(_without_fillers(found) for found in map(words, parts) if found)


def _without_fillers(title: list[str]) -> str:
    fillers = _fillers()
    return " ".join([word for word in title if word not in fillers])


@cache
def _fillers() -> frozenset[str]:
    return frozenset(words(read_table("walls.toml")["fillers"]))


@cache
def _walls() -> list[_Wall]:
    table = read_table("walls.toml")
    return [
        _Wall(
            fate,
            frozenset(map(_without_fillers, split_phrases(table[fate]["titles"]))),
            Phrases(table[fate]["sayings"]),
            table[fate]["marks"],
            Phrases(table[fate].get("vocabulary", "")),
        )
        for fate in _TESTS
    ]
