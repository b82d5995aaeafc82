"""What is worth fetching: the policy that ranks hosts. When a host may be asked is the schedule's business."""

from typing import NamedTuple

from blogtrawl.crawler.frontier.yields import Yields
from blogtrawl.crawler.settings import Settings

EXPLORE_EVERY = 32  # one turn in so many goes to the host that has waited longest
SITEMAP_SCORE = 0.3

BENEFIT_OF_DOUBT = 6  # a host starts as if so many requests had each brought a post
PATIENCE = 6  # requests in a row without a post, after which a host's rank is halved
FIRST_POSTS = 3
KNOWN_BLOG = 0.12  # a well-known blog's next post, against a new blog's first


class Standing(NamedTuple):
    best_score: float  # of the host's waiting URLs
    yields: Yields
    unanswered: int = 0  # requests whose outcome is not in its yields yet
    needs_robots: bool = False


def link_score(worth: float, depth: int, settings: Settings) -> float:
    """A URL's rank within its host, from the link model's opinion of it."""
    if settings.order == "breadth":
        return 1 / (1 + depth)
    if settings.max_depth is not None:
        # Level by level, so that a page is reached by its shortest way before the limit is applied to its links.
        return (worth + max(0, settings.max_depth - depth)) / (1 + settings.max_depth)
    return worth


def host_priority(host: Standing, settings: Settings) -> float:
    """A host's rank among those that are ready, from 0 to 1: what its next request should bring."""
    if settings.order == "breadth":
        return host.best_score
    requests_needed = 2 if host.needs_robots and not host.yields.requests else 1
    return host.best_score * _reliability(host.yields, host.unanswered) * _novelty(host.yields) / requests_needed


def _reliability(yields: Yields, unanswered: int) -> float:
    """1 for a host that is new or gives a post for every request. It falls fast in a long run without one.

    Requests whose outcome is not in yet count as misses, or a host that answers errors quickly would get a long run.
    """
    overall = (yields.posts + BENEFIT_OF_DOUBT) / (yields.requests + unanswered + BENEFIT_OF_DOUBT)
    return overall**3 / (1 + ((yields.since_post + unanswered) / PATIENCE) ** 2)


def _novelty(yields: Yields) -> float:
    """A blog's first posts are worth more than its later ones, so a likely new blog goes before a known one."""
    return KNOWN_BLOG + (1 - KNOWN_BLOG) / (1 + (yields.posts / FIRST_POSTS) ** 2)
