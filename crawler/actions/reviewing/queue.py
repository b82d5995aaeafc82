"""Which pages to ask about: the doubtful ones, spread over sites, or a uniform sample."""

import random
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.queries.labelling import (
    last_stored_seq,
    latest_labelled_urls,
    unlabelled_at,
    unlabelled_by_doubt,
)

# A larger crawl is searched in stretches drawn afresh each time. They hold far more doubtful pages than anyone labels.
SEARCHED_PAGES = 40_000
STRETCH = 1000
RECENT_LABELS = 2000
DISAGREEMENT = 0.1  # the doubt that the heuristic's dissent adds; a model that cannot decide gives 1
REPEAT = 0.85  # what is left of a page's doubt for each page of its site that was asked about


class Asked(NamedTuple):
    """What the user has seen already."""

    pages: Collection[int]  # not to be offered again
    by_site: Counter[int]


def read_asked(control: sqlite3.Connection, skipped: Collection[int]) -> Asked:
    """The latest labels are enough: the crawl's own file knows all those that the writer has applied."""
    urls = latest_labelled_urls(control, RECENT_LABELS)
    return Asked({*skipped, *urls}, Counter(name_id(site_of(url)) for url in urls.values()))


def doubtful_pages(stored: sqlite3.Connection, asked: Asked, count: int, chance: random.Random) -> list[int]:
    """The ids of the pages most worth a label, best first."""
    starts = range(1, last_stored_seq(stored) + 1, STRETCH)
    searched = chance.sample(starts, min(len(starts), SEARCHED_PAGES // STRETCH))
    by_site = asked.by_site.copy()
    best: list[tuple[float, int]] = []  # of worth and id
    for page_id, site_id, doubt in unlabelled_by_doubt(stored, searched, STRETCH, DISAGREEMENT):
        if len(best) == count and doubt <= best[-1][0]:  # no page is worth more than its doubt
            break
        if page_id not in asked.pages:
            best = sorted([*best, (doubt * REPEAT ** by_site[site_id], page_id)], reverse=True)[:count]
            by_site[site_id] += 1
    return [page_id for _, page_id in best]


def random_pages(stored: sqlite3.Connection, asked: Asked, count: int, chance: random.Random) -> list[int]:
    """Every page without a user's label is equally likely."""
    found: list[int] = []
    for seqs in _draws(last_stored_seq(stored), chance):
        open_pages = [page_id for page_id in unlabelled_at(stored, seqs) if page_id not in asked.pages]
        found += chance.sample(open_pages, min(len(open_pages), count - len(found)))
        if len(found) == count:
            break
    return found


def _draws(last_seq: int, chance: random.Random) -> Iterator[list[int]]:
    seqs = chance.sample(range(1, last_seq + 1), min(last_seq, SEARCHED_PAGES))
    return (seqs[start : start + STRETCH] for start in range(0, len(seqs), STRETCH))
