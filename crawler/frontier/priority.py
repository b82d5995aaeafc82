"""What is worth fetching: the policy that ranks hosts. When a host may be asked is the schedule's business."""

from blogtrawl.crawler.frontier.yields import Yields
from blogtrawl.crawler.settings import Settings

EXPLORE_EVERY = 20  # one turn in so many goes to the host that has waited longest
SITEMAP_SCORE = 0.3


def link_score(worth: float, depth: int, settings: Settings) -> float:
    """A URL's rank within its host, from the link model's opinion of it."""
    if settings.order == "breadth":
        return 1 / (1 + depth)
    if settings.max_depth is not None:
        # Level by level, so that a page is reached by its shortest way before the limit is applied to its links.
        return (worth + max(0, settings.max_depth - depth)) / (1 + settings.max_depth)
    return worth


def host_priority(best_score: float, yields: Yields, settings: Settings) -> float:
    """A host's rank among those that are ready, from its best waiting URL and what it has brought so far."""
    if settings.order == "breadth":
        return best_score
    return best_score * (yields.posts + 2) / (yields.requests + 3)
