"""Choosing the runs that are a page's entries."""

import math
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from blogtrawl.models.reading.addresses import is_archive, is_front_page
from blogtrawl.models.reading.entries.dating import Dater
from blogtrawl.models.reading.entries.entry import EntryReader, mark_summaries
from blogtrawl.models.reading.entries.posts import is_plain_post, is_post_with_teasers
from blogtrawl.models.reading.entries.runs import (
    Found,
    Head,
    Run,
    anchors_by_line,
    box_runs,
    heading_runs,
    holds_text,
    is_titled,
    link_runs,
    set_extents,
)
from blogtrawl.models.reading.entries.sign_offs import is_signed, signed_entries
from blogtrawl.models.reading.records import Anchor, Reading
from blogtrawl.models.reading.roles import AUTHOR, DATE, TITLE
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.records import Entry

_LEAST_SHARE = 0.12  # of the main column's text
_UNDATED_SHARE = 0.4
_SAMPLE = 6
_MAX_RUNS = 12  # of each kind
_SHORTEST_TITLES = 8  # characters, on average; shorter links are terms and numbers


class ListedEntries(NamedTuple):
    entries: list[Entry]
    start: int  # the lines that they span
    end: int
    are_other_posts: bool  # dated and of this site, unlike the links or sections of a round-up


class _Choice(NamedTuple):
    run: Run
    urls: list[str | None]
    dates: list[str | None]
    score: float


def find_listing(reading: Reading, lang: str | None) -> ListedEntries | None:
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

    def listing(self, anchors: dict[int, list[Anchor]]) -> ListedEntries | None:
        choices = sorted(self.choices(anchors), key=lambda choice: -choice.score)
        found = [
            Found(head, url, date)
            for choice in self.without_overlap(choices)
            for head, url, date in zip(choice.run, choice.urls, choice.dates, strict=True)
            if url or (date and head.anchor is None)
        ]
        found.sort(key=lambda each: each.head.line)
        if not found or is_post_with_teasers(self.reading, self.dater, found):
            return None
        entries: dict[str | int, Entry] = {}
        for head, url, date in found:
            if url not in entries:
                entries[url or head.line] = self.reader.entry(head, url, date)
        listed = list(entries.values())
        mark_summaries(listed)
        own = sum(self.reader.is_on_site(url) for _, url, date in found if url and date)
        return ListedEntries(listed, found[0].head.start, found[-1].head.end, own > max(1, len(found) / 2))

    def choices(self, anchors: dict[int, list[Anchor]]) -> Iterator[_Choice]:
        """The likeliest runs are tried first, and nothing inside sure entries is tried at all."""
        sure = bytearray(len(self.reading.lines))
        for run in self.runs(anchors, sure):
            if not (sure[run[0].line] and sure[run[-1].line]) and (choice := self.consider(run)):
                if self.is_sure(choice):
                    _mark(sure, choice.run)
                yield choice

    def runs(self, anchors: dict[int, list[Anchor]], sure: bytearray) -> Iterator[Run]:
        headings = list(heading_runs(self.reading, anchors))
        yield from _longest(run for run in headings if run[0].anchor)
        yield from _longest(run for run in headings if not run[0].anchor)
        yield from _longest(link_runs(self.reading, {line: anchors[line] for line in anchors if not sure[line]}))
        yield from _longest(box_runs(self.reading))

    def is_sure(self, choice: _Choice) -> bool:
        """Headings over groups of entries pass for entries too, but are neither links to posts nor named as titles."""
        first = choice.run[0]
        if not is_titled(first) or not all(choice.dates) or not all(choice.urls):
            return False
        clues = (first.anchor is not None, bool(first.box.roles & TITLE), len(choice.run) > 1)
        return sum(clues) >= 2

    def share(self, start: int, end: int) -> float:
        return (self.chars[end] - self.chars[start]) / (self.chars[-1] or 1)

    def consider(self, run: Run) -> _Choice | None:
        """The run with its addresses and dates, if it reads as entries. The cheap tests come first."""
        signed = is_signed(run)
        if len(run) == 1 and not self.may_stand_alone(run[0]):
            return None
        if run[0].anchor and not is_titled(run[0]) and not signed and not self.may_be_title_list(run):
            return None
        is_flat = set_extents(run, self.reading)
        if signed:
            run, is_flat = signed_entries(run, is_flat, self.dater), False
        share = self.share(run[0].start, run[-1].end)
        if share < _LEAST_SHARE and not (self.is_front_page and len(run) > 2):
            return None
        if not self.may_be_undated(run, share) and not self.is_any_dated(run):
            return None
        if len(run) > 2 * _SAMPLE and not self.is_promising(run[:: len(run) // _SAMPLE]):
            return None
        urls = [self.reader.address(head) for head in run]
        dates = self.dater.dates_of(run, urls, is_flat)
        score = self.score(run, urls, dates, share)
        return _Choice(run, urls, dates, score) if score else None

    def may_stand_alone(self, head: Head) -> bool:
        """A page of one entry is told from a post by a title that leads to another page, or by its address."""
        if head.anchor and is_titled(head):
            return not head.box.roles & (AUTHOR | DATE)
        if head.anchor:
            return is_archive(self.reading.url)
        if head.line == self.reading.title_line or _is_motto(head, self.reading):
            return False
        return self.is_front_page or is_archive(self.reading.url)

    def may_be_undated(self, run: Run, share: float) -> bool:
        """Cards with linked headings, or the links on a tag's page, need no dates if they fill the page."""
        if share < _UNDATED_SHARE:
            return False
        if run[0].anchor is None:
            return len(run) > 1 and is_titled(run[0]) and all(_opens_article(head) for head in run[:2])
        return is_archive(self.reading.url) or (len(run) > 1 and is_titled(run[0]))

    def is_any_dated(self, run: Run) -> bool:
        for head in (run[0], run[len(run) // 2])[: len(run)]:
            if self.dater.may_be_dated(head, head.anchor.href if head.anchor else None):
                return True
        return False

    def is_promising(self, sample: Run) -> bool:
        """Whether a few heads of a long run have addresses of their own or, with no links, texts."""
        if sample[0].anchor is None and sum(holds_text(head, self.reading) for head in sample) > len(sample) / 2:
            return True
        return len({self.reader.address(head) for head in sample} - {None}) > len(sample) / 2

    def may_be_title_list(self, run: Run) -> bool:
        letters = sum([len(head.anchor.text.encode()) for head in run if head.anchor])
        if letters < _SHORTEST_TITLES * len(run):
            return False
        return self.is_front_page or self.share(run[0].line, run[-1].after) > _LEAST_SHARE / 4

    def score(self, run: Run, urls: list[str | None], dates: list[str | None], share: float) -> float:
        """Grows with the entries that have an address of the site's own and a date of their own. 0 refuses the run."""
        count = len(run)
        own = sum(self.reader.is_on_site(url) for url in urls if url) / count
        dated = 1 - dates.count(None) / count
        days = len(set(dates) - {None})
        if len(set(urls)) == 1 < count:
            own = 0
        if run[0].anchor is None and dated >= 0.7:
            weight = self.unlinked_weight(run, own, days)
        elif run[0].anchor and dated >= 0.5:
            weight = self.linked_weight(run, urls, own, days)
        elif own >= 0.8 and self.may_be_undated(run, share):
            weight = 0.6 if is_titled(run[0]) else 0.2
        else:
            weight = 0
        return weight * (days + 0.3 * count) * math.sqrt(share)

    def unlinked_weight(self, run: Run, own: float, days: int) -> float:
        """The sections of a post have no permalinks, and a heading over a list of links has no text."""
        is_date = run[0].box.roles & DATE or self.dater.is_only_date(self.reading.lines[run[0].line].text)
        weight = 1.5 if is_titled(run[0]) and not is_date else 1
        if own >= 0.8:
            return weight
        has_text = sum(holds_text(head, self.reading) for head in run) >= 0.5 * len(run)
        return 0.4 * weight if has_text and days >= max(2, 0.25 * len(run)) else 0

    def linked_weight(self, run: Run, urls: list[str | None], own: float, days: int) -> float:
        count, titled, on_archive = len(run), is_titled(run[0]), is_archive(self.reading.url)
        linked = len(set(urls) - {None}) / count  # an archive by tags lists a post more than once
        if own < 0.5:
            # A link blog's titles lead elsewhere, and so do those of a blog that has moved.
            is_varied = days >= max(3, 0.5 * count) or (count == 1 and on_archive)
            if not (is_varied and linked > 0.7 and (titled or _on_one_host(urls))):
                return 0
        if titled:
            return 2 * linked
        return self.title_likeness(run) * linked if days > 1 or on_archive else 0

    def title_likeness(self, run: Run) -> float:
        """Among the links of an item, its title is the long one, and is not a date."""
        texts = [head.anchor.text for head in run[:5] if head.anchor]
        if all(map(self.dater.is_only_date, texts)):
            return 0.5
        return min(1.2, 0.6 + sum(map(len, texts)) / len(texts) / 60)

    def without_overlap(self, choices: list[_Choice]) -> list[_Choice]:
        """The best run, and dated ones beside it, such as a featured post above the list."""
        taken: list[_Choice] = []
        used = bytearray(len(self.reading.lines))
        for choice in choices:
            if taken and (not all(choice.dates) or not all(choice.urls)):
                continue
            if not any(1 in used[head.start : head.end] for head in choice.run):
                taken.append(choice)
                _mark(used, choice.run)
        return taken


def _is_motto(head: Head, reading: Reading) -> bool:
    """Whether it shares a box with the site's name and nothing else."""
    box = head.box.parent
    if box is None or (box.start, box.end) != (head.line - 1, head.after):
        return False
    return reading.lines[box.start].box.tag == "h1"


def _opens_article(head: Head) -> bool:
    box = head.box.parent
    if box and box.tag == "header":
        box = box.parent
    return box is not None and box.tag == "article" and box.start == head.start


def _longest(runs: Iterable[Run]) -> list[Run]:
    """Trying a run may take a pass over all the lines, so only so many are tried."""
    return sorted(runs, key=len, reverse=True)[:_MAX_RUNS]


def _mark(lines: bytearray, run: Run) -> None:
    for head in run:
        lines[head.start : head.end] = b"\1" * (head.end - head.start)


def _on_one_host(urls: list[str | None]) -> bool:
    return len({host_of(url) for url in urls if url}) == 1
