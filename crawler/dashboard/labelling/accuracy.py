"""The crawl's own accuracy, from pages that were drawn at random and then labelled by the user.

The crawl's label is noted when the user answers, because the next model learns from that answer.
"""

import math
import sqlite3
import time

from msgspec import Struct

from blogtrawl.storage.records import Label

Z = 1.959964  # for 95%

# The user's answer is their present label, so a second thought counts.
_TALLIES = """
    SELECT judge, count(*), sum(spot_checks.label = labels.label) FROM spot_checks JOIN labels USING (id)
    GROUP BY judge ORDER BY max(spot_checks.at) DESC
"""


class Accuracy(Struct):
    judge: str | None  # a model's version or "heuristic"; None for all together
    pages: int
    right: int
    low: float
    high: float


def note_check(control: sqlite3.Connection, page_id: int, label: Label, judge: str) -> None:
    control.execute("INSERT OR REPLACE INTO spot_checks VALUES (?, ?, ?, ?)", (page_id, label, judge, time.time()))


def forget_checks(control: sqlite3.Connection) -> None:
    """Of labels that were withdrawn: a later label for such a page would be no random draw."""
    control.execute("DELETE FROM spot_checks WHERE NOT EXISTS (SELECT 1 FROM labels WHERE id = spot_checks.id)")


def read_accuracy(control: sqlite3.Connection) -> list[Accuracy]:
    """Of all checks together, then of each judge, the latest first. Empty before the first check."""
    tallies = [tuple(row) for row in control.execute(_TALLIES)]
    if tallies:
        tallies.insert(0, (None, sum(row[1] for row in tallies), sum(row[2] for row in tallies)))
    return [Accuracy(judge, pages, right, *wilson(right, pages)) for judge, pages, right in tallies]


def wilson(right: int, pages: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest for few pages and for shares near 1."""
    middle = (right + Z**2 / 2) / (pages + Z**2)
    reach = Z * math.sqrt(right * (pages - right) / pages + Z**2 / 4) / (pages + Z**2)
    return max(0.0, middle - reach), min(1.0, middle + reach)
