"""The crawl's running totals, turned into rates that can be charted."""

import sqlite3
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from blogtrawl.storage.queries.activity import read_running_totals

POINTS = 120
RATE_SECONDS = 5.0  # totals are committed in batches, so a rate over less is mostly noise
STOP_SECONDS = 10.0  # a live crawl notes its totals every second, even when it is paused


class Point(Struct):
    at: float
    clock: float  # which stands still while no crawl runs
    pages_per_second: float
    posts_per_request: float | None  # None where no request was sent
    waiting: int
    disk_bytes: int


class _Totals(NamedTuple):
    clock: float
    row: sqlite3.Row
    pages: int  # these three count only what came while the clock ran
    posts: int
    requests: int


def read_points(stored: sqlite3.Connection, span: float) -> list[Point]:
    """The last `span` seconds of crawling, or all of it for 0."""
    totals = _without_stops(read_running_totals(stored))
    totals = _spaced([each for each in totals if not span or each.clock >= totals[-1].clock - span])
    times = [each.clock for each in totals]
    return [_point(totals[max(0, bisect_right(times, each.clock - RATE_SECONDS) - 1)], each) for each in totals[1:]]


def _without_stops(rows: list[sqlite3.Row]) -> list[_Totals]:
    """Older rows are thinned evenly, so a stop is a gap that is far longer than most of those around it."""
    gaps = [after["at"] - before["at"] for before, after in pairwise(rows)]
    totals = [_Totals(0, row, 0, 0, 0) for row in rows[:1]]
    for index, (before, after) in enumerate(pairwise(rows)):
        around = sorted(gaps[max(0, index - 4) : index + 5])
        last = totals[-1]
        if gaps[index] > max(STOP_SECONDS, 4 * around[(len(around) - 1) // 2]):
            totals[-1] = last._replace(row=after)
        else:
            sums = (getattr(last, name) + after[name] - before[name] for name in ("pages", "posts", "requests"))
            totals.append(_Totals(last.clock + gaps[index], after, *sums))
    return totals


def _spaced(totals: list[_Totals]) -> list[_Totals]:
    """At most `POINTS` steps, counted back from the newest."""
    kept = totals[-1:]
    for each in reversed(totals):
        if kept[-1].clock - each.clock >= max(0.5, (totals[-1].clock - totals[0].clock) / POINTS):
            kept.append(each)
    return kept[::-1]


def _point(before: _Totals, after: _Totals) -> Point:
    # Removing a site lowers the totals, and a new model moves the posts with no request: hence the bounds.
    requests = after.requests - before.requests
    return Point(
        at=after.row["at"],
        clock=after.clock,
        pages_per_second=max(0, after.pages - before.pages) / (after.clock - before.clock),
        posts_per_request=min(1.0, max(0, after.posts - before.posts) / requests) if requests > 0 else None,
        waiting=after.row["waiting"],
        disk_bytes=after.row["disk_bytes"],
    )
