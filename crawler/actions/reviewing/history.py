"""The crawl's running totals, turned into rates that can be charted."""

import sqlite3
from bisect import bisect_right

from msgspec import Struct

from blogtrawl.storage.queries.activity import read_totals_over

POINTS = 120
RATE_SECONDS = 5.0  # totals are committed in batches, so a rate over less is mostly noise


class Point(Struct):
    at: float
    pages_per_second: float
    posts_per_request: float | None  # None where no request was sent
    waiting: int
    disk_bytes: int


def read_points(stored: sqlite3.Connection, span: float) -> list[Point]:
    """The last `span` seconds of crawling, or all of it for 0."""
    rows = _spaced(read_totals_over(stored, span))
    times = [row["at"] for row in rows]
    return [_point(rows[max(0, bisect_right(times, row["at"] - RATE_SECONDS) - 1)], row) for row in rows[1:]]


def _spaced(rows: list[sqlite3.Row]) -> list[sqlite3.Row]:
    """At most `POINTS` steps, counted back from the newest row."""
    if not rows:
        return []
    step = max(0.5, (rows[-1]["at"] - rows[0]["at"]) / POINTS)
    kept = [rows[-1]]
    for row in reversed(rows):
        if kept[-1]["at"] - row["at"] >= step:
            kept.append(row)
    return kept[::-1]


def _point(before: sqlite3.Row, after: sqlite3.Row) -> Point:
    # Removing a site lowers the totals, and a new model moves the posts with no request: hence the bounds.
    pages, posts, requests = (max(0, after[name] - before[name]) for name in ("pages", "posts", "requests"))
    return Point(
        at=after["at"],
        pages_per_second=pages / (after["at"] - before["at"]),
        posts_per_request=min(1.0, posts / requests) if requests else None,
        waiting=after["waiting"],
        disk_bytes=after["disk_bytes"],
    )
