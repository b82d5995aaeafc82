"""The crawl's own accuracy, from pages that were drawn at random and then labelled by the user."""

import math
import sqlite3

from msgspec import Struct

from blogtrawl.storage.queries.labelling import tally_checks

Z = 1.959964  # for 95%


class Accuracy(Struct):
    judge: str | None  # a model's version or "heuristic"; None for all together
    pages: int
    right: int
    low: float
    high: float


def read_accuracy(control: sqlite3.Connection) -> list[Accuracy]:
    """Of all checks together, then of each judge, the latest first. Empty before the first check."""
    tallies: list[tuple[str | None, int, int]] = [*tally_checks(control)]
    if tallies:
        tallies.insert(0, (None, sum(row[1] for row in tallies), sum(row[2] for row in tallies)))
    return [Accuracy(judge, pages, right, *wilson(right, pages)) for judge, pages, right in tallies]


def wilson(right: int, pages: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest for few pages and for shares near 1."""
    middle = (right + Z**2 / 2) / (pages + Z**2)
    reach = Z * math.sqrt(right * (pages - right) / pages + Z**2 / 4) / (pages + Z**2)
    return max(0.0, middle - reach), min(1.0, middle + reach)
