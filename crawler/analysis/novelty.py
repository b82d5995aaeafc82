"""Whether a page shows anything that its site's pages of the same URL pattern have not. Traps never do."""

import re
from collections.abc import Hashable, Iterable
from datetime import date
from itertools import islice
from urllib.parse import unquote_plus

from blogtrawl.models.reading.pictures import own_pictures
from blogtrawl.models.reading.published import stated_dates
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.screening.walls import LONGEST_WALL
from blogtrawl.models.text.dates import written_dates
from blogtrawl.models.urls.patterns import pattern_of
from blogtrawl.models.urls.sites import host_of, site_of
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.rows import THIN_LENGTH

REMEMBERED = 1024
NOTED_PER_PAGE = 3
FEWEST_THUMBNAILS = 2
_PICTURES_READ = 100
_CHARS_READ = 20_000
_LINE_CHARS = 100
_SERIAL = re.compile(r"\b[a-f-]*+\d[\da-f-]*+\b")  # such as a request's id
_WORD = re.compile(r"[^\W\d_]+")


def echo_of(reading: Reading) -> int:
    """0 for a full page. For a thin one, a digest that stays the same when a notice echoes the URL or the time."""
    content = reading.content
    if len(content.listed) > 1 or len(content.text) >= LONGEST_WALL:
        return 0
    if len(content.text) >= THIN_LENGTH and leads_on(reading):  # a hoster's notice can be long, but is a dead end
        return 0
    if content.published and stated_dates(reading, content.lang):  # a notice may stand at a dated address
        return 0
    echoed = _words_of(reading.url)
    words = _WORD.findall(_SERIAL.sub("", f"{content.title} {content.text}".lower()))
    return name_id(" ".join(word for word in words if word not in echoed))


def leads_on(reading: Reading) -> bool:
    host = host_of(reading.url)
    targets = (reading.resolve(anchor.href) for anchor in reading.anchors)
    return any(target and target != reading.url and host_of(target) == host for target in targets)


def _words_of(url: str) -> set[str]:
    return set(_WORD.findall(unquote_plus(url).lower()))


class Novelty:
    __slots__ = ("_lines", "_seen")

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._lines: set[int] = set()  # apart, or a calendar's endless numbers would crowd out its few words

    def __len__(self) -> int:
        return len(self._seen) + len(self._lines)

    def is_shown_by(self, reading: Reading) -> bool:
        for memory in (self._seen, self._lines):
            if len(memory) > REMEMBERED:
                memory.clear()
        pattern = pattern_of(reading.url)
        return (
            self._has_new_words(pattern, reading.url, reading.content.text)
            or self._has_new_thumbnails(reading)
            or self._has_new_dated_picture(reading)
        )

    def _has_new_words(self, pattern: str, url: str, text: str) -> bool:
        """Numbers and the URL's own words do not count: a trap echoes those."""
        echoed = _words_of(url)
        noted = 0
        for line in text[:_CHARS_READ].split("\n"):
            if not line or hash((pattern, line)) in self._lines:  # most lines of a stale page, at little cost
                continue
            self._lines.add(hash((pattern, line)))
            words = frozenset(_WORD.findall(line[:_LINE_CHARS].lower())) - echoed
            if words and hash((pattern, words)) not in self._seen:
                self._seen.add(hash((pattern, words)))
                noted += 1
                if noted == NOTED_PER_PAGE:
                    break
        return noted > 0

    def _has_new_thumbnails(self, reading: Reading) -> bool:
        """Several new pictures that each lead to a new page of the site."""
        site = site_of(reading.url)
        thumbnails = (
            source
            for source, href in islice(own_pictures(reading), _PICTURES_READ)
            if (target := reading.resolve(href))
            and site_of(target) == site
            and self._count_new([("thumbnail", source), ("target", target)]) == 2
        )
        return len(list(islice(thumbnails, NOTED_PER_PAGE))) >= FEWEST_THUMBNAILS

    def _has_new_dated_picture(self, reading: Reading) -> bool:
        """A calendar has new days and a rotating banner gives new pictures, but a photo blog has both."""
        sources = (("picture", reading.resolve(source)) for source, _ in islice(own_pictures(reading), _PICTURES_READ))
        if not self._count_new(sources):
            return False
        shown = (found.readings[0] for found in written_dates(reading.visible[:_CHARS_READ], reading.content.lang))
        day = reading.content.published or next(shown, None)
        return bool(day and day[:10] <= date.today().isoformat() and self._count_new([("day", day[:10])]))

    def _count_new(self, things: Iterable[Hashable]) -> int:
        """Note the first few that are new."""
        new = list(islice((key for key in map(hash, things) if key not in self._seen), NOTED_PER_PAGE))
        self._seen.update(new)
        return len(new)
