"""What a crawl has been doing, and whether it can go on."""

from contextlib import closing
from typing import NamedTuple

from blogtrawl.crawler.actions.reviewing.history import Point, read_points
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.activity import BusySite, busiest_sites, first_blocks
from blogtrawl.storage.queries.frontier import PASSING_FATES
from blogtrawl.storage.records import Fate

__all__ = ["ERRORS", "Activity", "can_start", "read_activity", "read_status"]

RECENT_PAGES = 1000
MOST_BUSY_SITES = 8
MOST_BLOCKS = 100

ERRORS = {*PASSING_FATES, Fate.RETRYING, Fate.TOO_LARGE, Fate.TOO_NESTED} - {Fate.ROBOTS}


class Activity(NamedTuple):
    points: list[Point]
    busiest: list[BusySite]
    blocks: list[str]


def read_activity(folder: Folder, span: float) -> Activity:
    with closing(folder.read()) as stored:
        return Activity(
            read_points(stored, span),
            busiest_sites(stored, RECENT_PAGES, MOST_BUSY_SITES),
            first_blocks(stored, MOST_BLOCKS),
        )


def can_start(status: Status) -> bool:
    """A crawl that has spent a budget would stop again at once: it needs new settings, from the command line."""
    has_work = status.waiting > 0 and (status.state == "new" or status.ending == "nothing-left")
    return status.state == "interrupted" or has_work
