"""The job of link rounds, and when one is due."""

from collections.abc import Callable

from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.workers.pages import relabelling
from blogtrawl.crawler.workers.pages.plan import plan_round
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import newest_seq

FIRST_ROUND_PAGES = 1000
LONGEST_GAP_PAGES = 25_000  # until then, each round waits for the pages to double


def is_due(folder: Folder) -> bool:
    settings = load_settings(folder)
    if settings.order != "learned" or _labels_may_change(folder):
        return False
    with folder.control() as control:
        last = rounds.last_link_round(control)
    if last is None:
        return newest_seq(folder) >= FIRST_ROUND_PAGES
    gap = min(max(last.last_seq, FIRST_ROUND_PAGES), LONGEST_GAP_PAGES)
    has_new_aim = last.wanted != rounds.wanted_key(settings.lang, settings.topic)
    return has_new_aim or newest_seq(folder) >= last.last_seq + gap


def _labels_may_change(folder: Folder) -> bool:
    """A round is long, and learns from the pages' labels, so it lets a page model's trial and relabelling go first."""
    plan = plan_round(folder)
    return relabelling.is_due(folder) or (plan is not None and plan.tries_model)


def step(folder: Folder, progress: Callable[[str], None]) -> None:
    from blogtrawl.crawler.workers.links.round import run_round

    done = run_round(folder)
    model = "a better link model" if done.is_promoted else "the link model stays"
    progress(f"Link round {done.number}: {done.examples:,} links studied, {model}, {done.rescored:,} re-ranked.")
