"""The crawl's running totals, turned into the points of the Overview's charts."""

import sqlite3
from itertools import pairwise

from msgspec import Struct

POINTS = 120


class Point(Struct):
    at: float
    pages_per_second: float
    posts_per_request: float | None  # None where no request was sent
    waiting: int
    disk_bytes: int


def read_points(stored: sqlite3.Connection, span: float) -> list[Point]:
    """The last `span` seconds of crawling, or all of it for 0. Each rate covers the time since the point before."""
    query = "SELECT * FROM history WHERE NOT ?1 OR at >= (SELECT max(at) FROM history) - ?1 ORDER BY at"
    rows = _spaced(stored.execute(query, (span,)).fetchall())
    return [_point(before, after) for before, after in pairwise(rows)]


def _spaced(rows: list[sqlite3.Row]) -> list[sqlite3.Row]:
    """Counted back from the newest. The crawl commits twice a second, so closer rows give only noise."""
    if not rows:
        return []
    step = max(0.9, (rows[-1]["at"] - rows[0]["at"]) / POINTS)
    kept = [rows[-1]]
    for row in reversed(rows):
        if kept[-1]["at"] - row["at"] >= step:
            kept.append(row)
    return kept[::-1]


def _point(before: sqlite3.Row, after: sqlite3.Row) -> Point:
    # Removing a site lowers the totals, and a new model can move the posts either way.
    pages, posts, requests = (max(0, after[name] - before[name]) for name in ("pages", "posts", "requests"))
    return Point(
        at=after["at"],
        pages_per_second=pages / (after["at"] - before["at"]),
        posts_per_request=min(1.0, posts / requests) if requests else None,
        waiting=after["waiting"],
        disk_bytes=after["disk_bytes"],
    )
