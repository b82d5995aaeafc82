"""The job of page rounds."""

from collections.abc import Callable

from blogtrawl.crawler.workers.pages.plan import plan_round
from blogtrawl.storage.folder import Folder


def is_due(folder: Folder) -> bool:
    return plan_round(folder) is not None


def step(folder: Folder, progress: Callable[[str], None]) -> None:
    from blogtrawl.crawler.workers.pages.round import run_round

    if plan := plan_round(folder):
        run_round(folder, plan, progress)
