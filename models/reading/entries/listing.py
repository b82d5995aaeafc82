"""Choosing the runs that are a page's entries."""

from itertools import accumulate, chain
from typing import NamedTuple

from blogtrawl.models.reading.addresses import is_archive, is_front_page
from blogtrawl.models.reading.entries.dating import Dater
from blogtrawl.models.reading.entries.entry import EntryReader
from blogtrawl.models.reading.entries.posts import is_plain_post, is_post_with_teasers
from blogtrawl.models.reading.entries.runs import Run, anchors_by_line, box_runs, heading_runs, link_runs, set_extents
from blogtrawl.models.reading.records import Anchor, Reading
from blogtrawl.models.reading.roles import HEADING, TITLE
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.records import Entry

_LEAST_SHARE = 0.12  # of the main column's text
_UNDATED_SHARE = 0.4
_SHORTEST_TITLES = 8  # characters, on average; shorter links are terms and numbers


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
    dater = Dater(reading, lang)
    anchors = anchors_by_line(reading)
    if not reading.lines or is_plain_post(reading, dater, anchors):
        return None
    return _Lister(reading, dater).listing(anchors)


class _Lister:
    def __init__(self, reading: Reading, dater: Dater) -> None:
        self.reading = reading
        self.dater = dater
        self.is_front_page = is_front_page(reading.url)
        self.reader = EntryReader(reading, self.dater)
        pairs = zip(reading.lines, reading.places, strict=True)
        self.chars = [0, *accumulate([len(line.text) if place == "main" else 0 for line, place in pairs])]

    def listing(self, anchors: dict[int, list[Anchor]]) -> Listing | None:
        runs = chain(heading_runs(self.reading, anchors), link_runs(self.reading, anchors), box_runs(self.reading))
        choices = sorted(filter(None, map(self.consider, runs)), key=lambda choice: -choice.score)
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
        if is_post_with_teasers(self.reading, self.dater, [(head, url) for head, url, _ in heads]):
            return None
        entries: dict[object, Entry] = {}
        for head, url, date in heads:
            if url not in entries:
                entries[url or head.line] = self.reader.entry(head, url, date)
        return Listing(self.reader.settled(list(entries.values())), start, end)

    def share(self, start: int, end: int) -> float:
        return (self.chars[end] - self.chars[start]) / (self.chars[-1] or 1)

    def consider(self, run: Run) -> _Choice | None:
        """The run with its addresses and dates, if it reads as entries. The cheap tests come first."""
        first = run[0]
        is_titled = bool(first.box.roles & (HEADING | TITLE))
        if len(run) == 1 and not (is_titled or (first.anchor and is_archive(self.reading.url))):
            return None
        if first.anchor and not is_titled and not self.may_be_title_list(run):
            return None
        is_flat = set_extents(run, self.reading)
        share = self.share(first.start, run[-1].end)
        if share < _LEAST_SHARE and not (self.is_front_page and len(run) > 2):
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
        return self.is_front_page or self.share(run[0].line, run[-1].after) > _LEAST_SHARE / 4

    def score(self, run: Run, urls: list[str | None], dates: list[str | None], share: float) -> float:
        """Grows with the entries that have an address of the site's own and a date of their own. 0 refuses the run."""
        first, count = run[0], len(run)
        is_titled = bool(first.box.roles & (HEADING | TITLE))
        own = len({url for url in urls if url and self.reader.is_on_site(url)})
        dated = count - dates.count(None)
        variety = len(set(dates) - {None})
        if first.anchor is None:
            is_run = dated >= 0.7 * count and (variety >= max(2, 0.4 * count) or own == count)
            weight = (1.5 if is_titled else 0.9) * (1 if own >= 0.8 * count else 0.4)
        elif dated >= 0.5 * count:
            linked = len(set(urls) - {None})
            is_varied = variety >= max(3, 0.5 * count)
            # A link blog's titles lead elsewhere, and so do those of a blog that has moved.
            is_run = own >= 0.5 * count or (is_varied and linked > 0.7 * count and (is_titled or _on_one_host(urls)))
            if not is_titled and variety == 1 and not is_archive(self.reading.url):
                is_run = False
            weight = (2 if is_titled else self.title_likeness(run)) * linked / count
        else:
            least = 1 if is_archive(self.reading.url) else 2 if is_titled else count + 1
            is_run = own >= max(least, 0.8 * count) and share >= _UNDATED_SHARE
            weight = 0.6 if is_titled else 0.2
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


def _on_one_host(urls: list[str | None]) -> bool:
    return len({host_of(url) for url in urls if url}) == 1
