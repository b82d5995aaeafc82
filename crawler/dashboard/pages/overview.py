"""Overview: how the crawl stands, and the levers on it."""

import sqlite3
from contextlib import closing
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from blogtrawl.crawler.actions.inputs.seeds import parse_seeds
from blogtrawl.crawler.actions.removal import block_named, reach_of
from blogtrawl.crawler.actions.seeding import PROBLEMS_SHOWN
from blogtrawl.crawler.actions.upkeep import remove
from blogtrawl.crawler.base.fates import EXPLANATIONS
from blogtrawl.crawler.base.quantities import counted
from blogtrawl.crawler.dashboard.health import check_health, is_stuck
from blogtrawl.crawler.dashboard.pages.history import read_points
from blogtrawl.crawler.dashboard.tasks import Task
from blogtrawl.crawler.folder.control import submit
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.crawler.reports import summary
from blogtrawl.storage import commands
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.frontier import PASSING_FATES
from blogtrawl.storage.records import Fate, UserError

RECENT_PAGES = 1000
ROWS_SHOWN = 8
BLOCKED_SHOWN = 100
PATIENCE_SECONDS = 3.0

ERRORS = {*PASSING_FATES, Fate.RETRYING, Fate.TOO_LARGE, Fate.TOO_NESTED} - {Fate.ROBOTS}

_BUSIEST = """
    SELECT name AS site, recent, pages, posts FROM (
        SELECT site_id, count(*) AS recent FROM (SELECT site_id FROM pages ORDER BY seq DESC LIMIT ?) GROUP BY site_id
    ) JOIN sites ON id = site_id ORDER BY recent DESC, name LIMIT ?
"""


class Span(Struct):
    seconds: float = 0


class Seeds(Struct):
    text: str


class Site(Struct):
    site: str  # as exports name it, or any of its addresses


class Overview:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._resumed: Task | None = None

    def state(self) -> dict[str, Any]:
        """What every page shows in its header."""
        return {"folder": self._folder.path.resolve().name, "state": check_health(self._folder).state}

    def show(self, span: Span) -> dict[str, Any]:
        status = read_status(self._folder)
        with closing(self._folder.read()) as stored:
            return {
                "status": status,
                "headline": summary.headline(replace(status, activity=None)),  # which has a place of its own
                "is_stuck": is_stuck(self._folder, status),
                "next_steps": [] if status.pid else summary.next_steps(self._folder, status),
                "can_start": _can_start(status),
                "resumed": self._resumed.progress() if self._resumed and not status.pid else None,
                "points": read_points(stored, span.seconds),
                "fates": [
                    {"fate": fate, "count": count, "meaning": EXPLANATIONS[Fate(fate)], "is_error": fate in ERRORS}
                    for fate, count in status.fates.items()
                ],
                "busiest": _rows(stored, _BUSIEST, RECENT_PAGES, ROWS_SHOWN),
                "blocked": _rows(stored, "SELECT name AS site FROM blocked_sites LIMIT ?", BLOCKED_SHOWN),
            }

    def pause(self) -> dict[str, Any]:
        if read_status(self._folder).pid is None:
            raise UserError("No crawl is running, so there is nothing to pause.")
        return self._submit(commands.Pause(paused=True), "Paused.")

    def resume(self) -> dict[str, Any]:
        """Lift a pause, or start the crawl as a process that outlives the dashboard."""
        status = read_status(self._folder)
        if status.pid is not None:
            return self._submit(commands.Pause(paused=False), "Going on.")
        if not _can_start(status):
            raise UserError(" ".join([summary.headline(status), *summary.next_steps(self._folder, status)]))
        log = self._folder.path / "crawl.log"
        if not (self._resumed and self._resumed.is_running):
            self._resumed = Task(["resume", str(self._folder.path.resolve())], log)
        return {"message": f"Starting the crawl. It goes on if the dashboard stops, and reports to {log}."}

    def add_seeds(self, seeds: Seeds) -> dict[str, Any]:
        urls, problems = parse_seeds(seeds.text.encode(), "the list")
        if not urls:
            raise UserError("The list holds no web address. Write one a line, such as https://example.org/.")
        if len(problems) > PROBLEMS_SHOWN:
            problems[PROBLEMS_SHOWN:] = [f"and {len(problems) - PROBLEMS_SHOWN:,} more such lines"]
        return self._submit(commands.AddSeeds(urls, again=True), f"Added {counted(len(urls), 'seed')}.") | {
            "problems": problems
        }

    def weigh_site(self, named: Site) -> dict[str, Any]:
        """What blocking would delete, for the user to confirm."""
        reach = reach_of(self._folder, block_named(named.site))
        return {"site": reach.block, "pages": reach.pages} | ({"spared": reach.spared} if reach.spared else {})

    def block(self, named: Site) -> dict[str, Any]:
        reach = reach_of(self._folder, block_named(named.site))
        is_applied = remove(self._folder, reach.block, PATIENCE_SECONDS)
        return {"message": reach.outcome if is_applied else reach.promise}

    def unblock(self, named: Site) -> dict[str, Any]:
        return self._submit(commands.UnblockSite(named.site), f"Unblocked {named.site}. Add it as a seed to fetch it.")

    def _submit(self, command: commands.Command, done: str) -> dict[str, Any]:
        is_applied = submit(self._folder, command, PATIENCE_SECONDS)
        return {"message": done if is_applied else "Queued. The crawl will do this when it can."}


def _can_start(status: Status) -> bool:
    """A crawl that has spent a budget would stop again at once: it needs new settings, from the command line."""
    has_work = status.waiting > 0 and (status.state == "new" or status.ending == "nothing-left")
    return status.state == "interrupted" or has_work


def _rows(stored: sqlite3.Connection, query: str, *parameters: int) -> list[dict[str, Any]]:
    return [dict(row) for row in stored.execute(query, parameters)]
