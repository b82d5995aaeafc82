"""The job of page rounds."""

from collections.abc import Callable

from blogtrawl.crawler.workers.pages import relabelling
from blogtrawl.crawler.workers.pages.plan import plan_round
from blogtrawl.storage.folder import Folder


def is_due(folder: Folder) -> bool:
    """A round that only gathers labels waits until the stored pages are labelled again."""
    plan = plan_round(folder)
    return plan is not None and (plan.tries_model or not relabelling.is_due(folder))


def step(folder: Folder, progress: Callable[[str], None]) -> None:
    from blogtrawl.crawler.workers.pages.round import run_round

    if plan := plan_round(folder):
        run_round(folder, plan, progress)
