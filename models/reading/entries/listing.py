"""Choosing the runs that are a page's entries."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from blogtrawl.models.reading.entries.dating import Dater
from blogtrawl.models.reading.entries.entry import EntryReader
from blogtrawl.models.reading.entries.runs import Run, anchors_by_line, box_runs, heading_runs, link_runs, set_extents
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.roles import HEADING, TITLE
from blogtrawl.models.text.stamps import url_date
from blogtrawl.storage.records import Entry

_LEAST_SHARE = 0.12  # of the main column's text
_UNDATED_SHARE = 0.4
_SHORTEST_TITLES = 8  # characters, on average; shorter links are terms and numbers
_SHORT_POST = 100  # characters of prose
_LONG_POST = 1200


class Listing(NamedTuple):
    entries: list[Entry]
    start: int  # the lines that they span
    end: int


class _Choice(NamedTuple):
    run: Run
    urls: list[str | None]
    dates: list[str | None]
    score: float


def find_listing(reading: Reading, lang: str | None) -> Listing | None:
    """The entries that the page lists. None on a post, whose teasers of other posts are not its subject."""
    return _Lister(reading, lang).listing() if reading.lines else None


class _Lister:
    def __init__(self, reading: Reading, lang: str | None) -> None:
        self.reading = reading
        self.dater = Dater(reading, lang)
        self.reader = EntryReader(reading, self.dater)
        pairs = zip(reading.lines, reading.places, strict=True)
        self.chars = [0, *accumulate([len(line.text) if place == "main" else 0 for line, place in pairs])]

    def listing(self) -> Listing | None:
        choices = sorted(filter(None, map(self.consider, self.runs())), key=lambda choice: -choice.score)
        if not choices:
            return None
        taken = self.without_overlap(choices)
        heads = [
            triple
            for choice in taken
            for triple in zip(choice.run, choice.urls, choice.dates, strict=True)
            if triple[1] or triple[2]
        ]
        heads.sort(key=lambda triple: triple[0].line)
        start, end = heads[0][0].start, heads[-1][0].end
        if self.is_post(start, end):
            return None
        entries: dict[object, Entry] = {}
        for head, url, date in heads:
            if url not in entries:
                entries[url or head.line] = self.reader.entry(head, url, date)
        return Listing(self.reader.settled(list(entries.values())), start, end)

    def runs(self) -> Iterator[Run]:
        anchors = anchors_by_line(self.reading)
        yield from heading_runs(self.reading, anchors)
        yield from link_runs(self.reading, anchors)
        yield from box_runs(self.reading)

    def share(self, start: int, end: int) -> float:
        return (self.chars[end] - self.chars[start]) / (self.chars[-1] or 1)

    def consider(self, run: Run) -> _Choice | None:
        """The run with its addresses and dates, if it reads as entries. The cheap tests come first."""
        first = run[0]
        is_titled = bool(first.box.roles & (HEADING | TITLE))
        if len(run) == 1 and (first.anchor is None or not (is_titled or first.box.tag in ("li", "td"))):
            return None
        if first.anchor and not is_titled and not self.may_be_title_list(run):
            return None
        is_flat = set_extents(run, self.reading)
        share = self.share(first.start, run[-1].end)
        if share < _LEAST_SHARE and not (self.reader.is_front_page and len(run) > 2):
            return None
        if first.anchor is None and not self.dater.is_any_dated(run[:1] + run[-1:]):
            return None
        urls = [self.reader.address(head) for head in run]
        dates = self.dater.dates_of(run, urls, is_flat)
        score = self.score(run, urls, dates, share)
        return _Choice(run, urls, dates, score) if score else None

    def may_be_title_list(self, run: Run) -> bool:
        letters = sum([len(head.anchor.text.encode()) for head in run if head.anchor])
        if letters < _SHORTEST_TITLES * len(run):
            return False
        return self.reader.is_front_page or self.share(run[0].line, run[-1].after) > _LEAST_SHARE / 4

    def score(self, run: Run, urls: list[str | None], dates: list[str | None], share: float) -> float:
        """Grows with the entries that have an address of the site's own and a date of their own. 0 refuses the run."""
        first, count = run[0], len(run)
        is_titled = bool(first.box.roles & (HEADING | TITLE))
        own = len({url for url in urls if url and self.reader.is_on_site(url)})
        dated = count - dates.count(None)
        variety = len(set(dates) - {None})
        if first.anchor is None:
            is_run = dated >= max(2, 0.7 * count) and (variety > 1 or own == count)
            weight = (1.5 if is_titled else 0.9) * (1 if own >= 0.8 * count else 0.4)
        elif dated >= 0.5 * count:
            linked = len(set(urls) - {None})
            is_run = own >= 0.5 * count or (linked >= 0.5 * count and variety > 2 and variety >= 0.5 * count)
            weight = (2 if is_titled else self.title_likeness(run)) * linked / count
        else:
            is_run = is_titled and own >= max(2, 0.8 * count) and share >= _UNDATED_SHARE
            weight = 0.6
        return weight * (variety + 0.3 * count) * share**0.5 if is_run else 0

    def title_likeness(self, run: Run) -> float:
        """Among the links of an item, its title is the long one, and is not a date."""
        texts = [head.anchor.text for head in run[:5] if head.anchor]
        if all(map(self.dater.is_only_date, texts)):
            return 0.5
        return min(1.2, 0.6 + sum(map(len, texts)) / len(texts) / 60)

    def without_overlap(self, choices: list[_Choice]) -> list[_Choice]:
        """The best run, and dated ones beside it, such as a featured post above the list."""
        taken = []
        used = bytearray(len(self.reading.lines))
        for choice in choices:
            if taken and (not all(choice.dates) or not all(choice.urls)):
                continue
            if not any(1 in used[head.start : head.end] for head in choice.run):
                taken.append(choice)
                for head in choice.run:
                    used[head.start : head.end] = b"\1" * (head.end - head.start)
        return taken

    def is_post(self, start: int, end: int) -> bool:
        """Whether the page has a title and a text of its own, before the entries or around them."""
        reading, title = self.reading, self.reading.title_line
        if title is None or title >= start or self.reader.is_front_page:
            return False
        prose = sum(
            len(line.text) - line.link_chars
            for index, line in enumerate(reading.lines[title + 1 : start], title + 1)
            if len(line.text) > 40 and reading.places[index] == "main"
        )
        if prose > _LONG_POST and prose > (self.chars[end] - self.chars[start]) / 2:
            return True
        if self.dater.is_dated_near(title, start) and (prose or start - title > 3):
            return True
        declares = "article:published_time" in reading.meta or url_date(reading.url) or _has_post_type(reading)
        return bool(declares) and prose > _SHORT_POST


def _has_post_type(reading: Reading) -> bool:
    return any("datePublished" in item and "headline" in item for item in reading.json_ld)
