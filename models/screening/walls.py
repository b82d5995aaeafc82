"""Pages that stand in for the one asked for, though they are served with status 200.

A refused page is lost to the corpus, so the benefit of the doubt is the page's: it must have no date of its own and
little text, and be a wall by its whole title or its whole text. A post about 404 errors or cookies is neither.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from blogtrawl.models.reading.published import stated_dates
from blogtrawl.models.reading.records import Box, Line, Reading
from blogtrawl.models.reading.roles import CHROME
from blogtrawl.models.reading.shown_dates import shown_dates
from blogtrawl.models.screening.stand_ins import refuse_stand_ins
from blogtrawl.models.screening.tables import read_table
from blogtrawl.models.text.phrases import Phrases, split_phrases
from blogtrawl.models.text.stamps import url_date
from blogtrawl.models.text.words import words
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.records import Fate, Refused

# Characters of main text.
LONGEST_WALL = 5000  # with a wall's title and its sayings, and few links
LONGEST_NOTICE = 1000  # with a wall's title and its sayings, in a site's own template
LONGEST_REMARK = 300  # with only one of the two

FEW_LINKS = 20
FEW_WORDS = 12
LONGEST_TITLE = 120
HEADINGS_READ = 4
CONSENT_LINES = 100
MARKED_BYTES = 50_000

# How much of a wall's prose asks for consent.
CONSENT_SHARE = 0.7
TITLED_CONSENT_SHARE = 0.25

_SEPARATOR = re.compile(r"\s[-–—·•/~]\s|[|:»«–—｜：]|[.!?…]\s")
_STATUS = re.compile(r"(?<!\d)404(?!\d)")


@dataclass(frozen=True)
class _Wall:
    fate: Fate
    titles: frozenset[str]
    sayings: Phrases
    marks: list[str]
    vocabulary: Phrases
    exceptions: Phrases


@dataclass(frozen=True)
class _Page:
    """What the tests below need of a page, worked out once."""

    reading: Reading
    opening: list[str]  # the words of its text
    length: int
    bare: bool  # no site's navigation around it

    @cached_property
    def titles(self) -> list[str]:
        return _titles(self.reading)


def refuse_walls(reading: Reading) -> None:
    """Raise `Refused` for a page that is not the one asked for, or that holds nothing of it."""
    _refuse_notices(reading)
    refuse_stand_ins(reading)


def _refuse_notices(reading: Reading) -> None:
    """A "not found" page, a bot challenge, an outage, a parked domain or a consent wall."""
    content = reading.content
    bare = len(reading.anchors) <= FEW_LINKS
    if len(content.text) > (LONGEST_WALL if bare else LONGEST_NOTICE):
        return
    if content.published and not bare and not url_date(reading.url):
        return
    text = reading.visible if bare else content.text
    page = _Page(reading, words(text[:LONGEST_NOTICE]), len(content.text), bare)
    for wall in _walls():
        if content.listed and wall.fate != Fate.SOFT_NOT_FOUND:
            continue
        if (evidence := _TESTS[wall.fate](page, wall)) and not _is_dated(reading, wall):
            raise Refused(wall.fate, f'the page holds "{evidence}" and little else')


def has_challenge_mark(body: bytes) -> bool:
    """For a response whose status is no page's, and whose text therefore needs no reading."""
    return any(mark.encode() in body for wall in _walls() if wall.fate is Fate.BOT_CHALLENGE for mark in wall.marks)


def _is_dated(reading: Reading, wall: _Wall) -> bool:
    """Any wall may stand at a post's dated address, and a consent wall may keep the post's metadata as well."""
    dates = shown_dates if wall.fate == Fate.CONSENT_WALL else stated_dates
    return reading.content.published is not None and bool(dates(reading, reading.content.lang))


def _not_found(page: _Page, wall: _Wall) -> str | None:
    if page.length > LONGEST_NOTICE:
        return None
    saying = wall.sayings.find(page.opening)
    needs_both = page.length > LONGEST_REMARK or page.reading.content.listed  # some themes suggest posts below
    if needs_both and not saying:
        return None
    title = _title_of(page, wall)
    # A title that is all fillers, "Error 404", may also be a tag's or a photograph's.
    numbered = "" in page.titles and _STATUS.search(
        f"{page.reading.head_title} {page.reading.visible[:LONGEST_NOTICE]}"
    )
    if needs_both:
        return saying if title or numbered else None
    return title or saying or ("404" if numbered and _is_blank(page) else None)


def _challenge(page: _Page, wall: _Wall) -> str | None:
    # A contact form or a guest book asks for proof of humanity too.
    if any(field.startswith("textarea") for field in page.reading.inputs):
        return None
    return _notice(page, wall, saying_suffices=page.bare)


def _unavailable(page: _Page, wall: _Wall) -> str | None:
    """A mechanic's page may be headed "Maintenance", so a title alone must head next to nothing."""
    return _notice(page, wall, saying_suffices=page.bare)


def _parked(page: _Page, wall: _Wall) -> str | None:
    """A parking page may be full of paid links."""
    return _notice(page, wall, saying_suffices=True)


def _notice(page: _Page, wall: _Wall, saying_suffices: bool) -> str | None:
    saying = wall.sayings.find(page.opening)
    if saying and ((saying_suffices and page.length <= LONGEST_REMARK) or _title_of(page, wall)):
        return saying
    # "Just a moment" and "It works" may head a short poem too, so alone they must head next to nothing.
    if _is_blank(page) and (title := _title_of(page, wall)):
        return title
    return _mark_of(page, wall) if page.bare and page.length <= LONGEST_NOTICE else None


def _consent(page: _Page, wall: _Wall) -> str | None:
    """A banner lies over a page, which is kept. A wall has no page behind it."""
    reading = page.reading
    saying = wall.sayings.find(page.opening) if page.bare else None
    if not saying or wall.exceptions.find(words(reading.head_title[:LONGEST_TITLE])):
        return None
    prose = [line for line in reading.lines[:CONSENT_LINES] if line.link_chars < len(line.text) / 2]
    asking = [line for line in prose if wall.vocabulary.find(words(line.text[:LONGEST_NOTICE]))]
    if not asking or (all(map(_in_overlay, asking)) and not all(map(_in_overlay, prose))):
        return None
    share = TITLED_CONSENT_SHARE if _title_of(page, wall) else CONSENT_SHARE
    return saying if sum(len(line.text) for line in asking) >= share * sum(len(line.text) for line in prose) else None


def _in_overlay(line: Line) -> bool:
    box: Box | None = line.box
    while box is not None and box.tag != "body":
        if box.roles & CHROME:
            return True
        box = box.parent
    return False


_TESTS = {
    Fate.SOFT_NOT_FOUND: _not_found,
    Fate.BOT_CHALLENGE: _challenge,
    Fate.UNAVAILABLE: _unavailable,
    Fate.PARKED: _parked,
    Fate.CONSENT_WALL: _consent,
}


def _is_blank(page: _Page) -> bool:
    tags = page.reading.tags
    return len(page.opening) <= FEW_WORDS and len(page.reading.anchors) <= 1 and "img" not in tags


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
    name = host_of(reading.url).removeprefix("www.") if reading.url.startswith("http") else "domain"
    # "example.org is for sale" reads as "domain is for sale".
    titles = {title[:LONGEST_TITLE].lower().replace(name, "domain") for title in titles}
    parts = {part for title in titles for part in _SEPARATOR.split(title)}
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
            Phrases(table[fate].get("exceptions", "")),
        )
        for fate in _TESTS
    ]
