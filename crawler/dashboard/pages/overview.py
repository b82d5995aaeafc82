"""Overview: how the crawl stands, and the levers on it."""

import threading
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from blogtrawl.crawler.actions import upkeep
from blogtrawl.crawler.actions.removal import block_named, reach_of
from blogtrawl.crawler.actions.reviewing.activity import ERRORS, can_start, read_activity, read_status
from blogtrawl.crawler.actions.reviewing.health import check_health, is_stuck, last_commit
from blogtrawl.crawler.actions.seeding import pasted_seeds
from blogtrawl.crawler.base.fates import EXPLANATIONS
from blogtrawl.crawler.base.quantities import counted
from blogtrawl.crawler.dashboard.tasks import Task
from blogtrawl.crawler.reports import summary
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Fate, UserError

PATIENCE_SECONDS = 3.0


class Span(Struct):
    seconds: float = 0


class TypedSeeds(Struct):
    text: str


class Site(Struct):
    site: str  # as exports name it, or any of its addresses


class Overview:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._resumed: Task | None = None
        self._resume_lock = threading.Lock()

    def state(self) -> dict[str, Any]:
        """What every page shows in its header."""
        return {"folder": self._folder.path.resolve().name, "state": check_health(self._folder).state}

    def show(self, span: Span) -> dict[str, Any]:
        status, activity = read_status(self._folder), read_activity(self._folder, span.seconds)
        return {
            "status": status,
            "headline": summary.headline(replace(status, activity=None)),  # which has a place of its own
            "is_stuck": is_stuck(self._folder, status),
            "next_steps": [] if status.pid else summary.next_steps(self._folder, status),
            "can_start": can_start(status),
            "resumed": self._resumed.news(last_commit(self._folder)) if self._resumed and not status.pid else None,
            "points": activity.points,
            "fates": [
                {"fate": fate, "count": count, "meaning": EXPLANATIONS[Fate(fate)], "is_error": fate in ERRORS}
                for fate, count in status.fates.items()
            ],
            "busiest": activity.busiest,
            "blocked": [{"site": block} for block in activity.blocks],
        }

    def pause(self) -> dict[str, Any]:
        if read_status(self._folder).pid is None:
            raise UserError("No crawl is running, so there is nothing to pause.")
        return _outcome(upkeep.pause(self._folder, paused=True, patience=PATIENCE_SECONDS), "Paused.")

    def resume(self) -> dict[str, Any]:
        """Lift a pause, or start the crawl as a process that outlives the dashboard."""
        status = read_status(self._folder)
        if status.pid is not None:
            is_applied = upkeep.pause(self._folder, paused=False, patience=PATIENCE_SECONDS)
            return _outcome(is_applied, summary.after_lifting_a_pause(self._folder))
        if not can_start(status):
            raise UserError(" ".join([summary.headline(status), *summary.next_steps(self._folder, status)]))
        log = self._folder.path / "crawl.log"
        with self._resume_lock:
            if not (self._resumed and self._resumed.is_running):
                self._resumed = Task(["resume", str(self._folder.path.resolve())], log)
        return {"message": f"Starting the crawl. It goes on if the dashboard stops, and reports to {log}."}

    def add_seeds(self, typed: TypedSeeds) -> dict[str, Any]:
        seeds, problems = pasted_seeds(self._folder, typed.text)
        is_applied = upkeep.add_seeds(self._folder, [seeds], PATIENCE_SECONDS)
        return _outcome(is_applied, f"Added {counted(len(seeds.urls), 'seed')}.") | {"problems": problems}

    def weigh_site(self, named: Site) -> dict[str, Any]:
        """What blocking would delete, for the user to confirm."""
        reach = reach_of(self._folder, block_named(named.site))
        return {"site": reach.block, "pages": reach.pages} | ({"spared": reach.spared} if reach.spared else {})

    def block(self, named: Site) -> dict[str, Any]:
        reach = reach_of(self._folder, block_named(named.site))
        is_applied = upkeep.remove(self._folder, reach.block, PATIENCE_SECONDS)
        return {"message": reach.outcome if is_applied else reach.promise}

    def unblock(self, named: Site) -> dict[str, Any]:
        is_applied = upkeep.unblock(self._folder, named.site, PATIENCE_SECONDS)
        return _outcome(is_applied, f"Unblocked {named.site}. Add it as a seed to fetch it.")


def _outcome(is_applied: bool, done: str) -> dict[str, Any]:
    return {"message": done if is_applied else "Queued. The crawl will do this when it can."}
