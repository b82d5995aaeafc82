"""The worker's job for links: learn from the links whose targets are known, and re-rank those that wait.

The crawl imports this module to ask `is_due`, so what is heavy is imported inside `step`.
"""

from collections.abc import Callable

from blogtrawl.crawler.settings import load_settings
from blogtrawl.crawler.workers.links.ledger import last_round, wanted_by
from blogtrawl.crawler.workers.pages.schedule import newest_seq
from blogtrawl.storage.folder import Folder

FIRST_ROUND_PAGES = 1000
LONGEST_GAP_PAGES = 25_000  # until then, each round waits for the pages to double


def is_due(folder: Folder) -> bool:
    settings = load_settings(folder)
    if settings.order != "learned":
        return False
    last = last_round(folder)
    if last is None:
        return newest_seq(folder) >= FIRST_ROUND_PAGES
    gap = min(max(last.last_seq, FIRST_ROUND_PAGES), LONGEST_GAP_PAGES)
    return last.wanted != wanted_by(settings) or newest_seq(folder) >= last.last_seq + gap


def step(folder: Folder, progress: Callable[[str], None]) -> None:
    from blogtrawl.crawler.workers.links.round import run_round

    done = run_round(folder)
    model = "a better link model" if done.is_promoted else "the link model stays"
    progress(f"Link round {done.number}: {done.examples:,} links studied, {model}, {done.rescored:,} re-ranked.")
