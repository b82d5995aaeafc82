"""Which pages to ask about: the doubtful ones, spread over sites, or a uniform sample."""

import json
import random
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.ids import name_id

# A larger crawl is searched in stretches drawn afresh each time. They hold far more doubtful pages than anyone labels.
SEARCHED_PAGES = 40_000
STRETCH = 1000
RECENT_LABELS = 2000
DISAGREEMENT = 0.1  # the doubt that the heuristic's dissent adds; a model that cannot decide gives 1
REPEAT = 0.85  # what is left of a page's doubt for each page of its site that was asked about

# Without a model, the doubtful pages are those with a sign of a blog but no dated entry.
_DOUBTFUL = f"""
    SELECT pages.id, site_id,
           iif(score IS NULL, 0.01 + (promising AND heuristic_label != 'blog'),
               1 - abs(2 * score - 1) + {DISAGREEMENT} * (model_label != heuristic_label)) AS doubt
    FROM json_each(?) AS start CROSS JOIN pages ON seq >= start.value AND seq < start.value + {STRETCH}
    WHERE in_corpus AND user_label IS NULL ORDER BY doubt DESC
"""
_OPEN = "SELECT id FROM pages WHERE seq IN (SELECT value FROM json_each(?)) AND in_corpus AND user_label IS NULL"


class Asked(NamedTuple):
    """What the user has seen already."""

    pages: Collection[int]  # not to be offered again
    by_site: Counter[int]


def read_asked(control: sqlite3.Connection, skipped: Collection[int]) -> Asked:
    """The latest labels are enough: the crawl's own file knows all those that the writer has applied."""
    labels = control.execute("SELECT id, url FROM labels ORDER BY seq DESC LIMIT ?", (RECENT_LABELS,)).fetchall()
    return Asked({*skipped, *(row["id"] for row in labels)}, Counter(name_id(site_of(row["url"])) for row in labels))


def doubtful_pages(stored: sqlite3.Connection, asked: Asked, count: int, chance: random.Random) -> list[int]:
    """The ids of the pages most worth a label, best first."""
    starts = range(1, _last_seq(stored) + 1, STRETCH)
    searched = chance.sample(starts, min(len(starts), SEARCHED_PAGES // STRETCH))
    by_site = asked.by_site.copy()
    best: list[tuple[float, int]] = []  # of worth and id
    for page_id, site_id, doubt in stored.execute(_DOUBTFUL, (json.dumps(searched),)):
        if len(best) == count and doubt <= best[-1][0]:  # no page is worth more than its doubt
            break
        if page_id not in asked.pages:
            best = sorted([*best, (doubt * REPEAT ** by_site[site_id], page_id)], reverse=True)[:count]
            by_site[site_id] += 1
    return [page_id for _, page_id in best]


def random_pages(stored: sqlite3.Connection, asked: Asked, count: int, chance: random.Random) -> list[int]:
    """Every page without a user's label is equally likely."""
    found: list[int] = []
    for seqs in _draws(_last_seq(stored), chance):
        open_pages = [
            page_id for (page_id,) in stored.execute(_OPEN, (json.dumps(seqs),)) if page_id not in asked.pages
        ]
        found += chance.sample(open_pages, min(len(open_pages), count - len(found)))
        if len(found) == count:
            break
    return found


def _draws(last_seq: int, chance: random.Random) -> Iterator[list[int]]:
    seqs = chance.sample(range(1, last_seq + 1), min(last_seq, SEARCHED_PAGES))
    return (seqs[start : start + STRETCH] for start in range(0, len(seqs), STRETCH))


def _last_seq(stored: sqlite3.Connection) -> int:
    return int(stored.execute("SELECT coalesce(max(seq), 0) FROM pages").fetchone()[0])
