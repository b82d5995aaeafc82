"""What is worth fetching: the policy that ranks hosts. When a host may be asked is the schedule's business.

It only orders: no rank is so low that its host is never asked.
"""

from typing import NamedTuple

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier.hosts.yields import Yields

EXPLORE_EVERY = 40  # one turn in so many goes to the host that has waited longest
SITEMAP_SCORE = 0.3

BENEFIT_OF_DOUBT = 6  # a host starts as if so many requests had each brought a post
PATIENCE = 6  # requests in a row without a post, after which a host's rank is halved
FIRST_POSTS = 3  # after so many, about half of a blog's novelty is gone
LATER_POST = 0.2  # a well-known blog's next post, against its first
FIRST_POST = 0.4  # against finding a new blog

# Ranks. A known blog with posts waiting has about 0.07.
PROMISING = 0.02
HOPELESS = 0.008
REST_DELAYS = 9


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
    if not (host.yields.requests or host.unanswered):
        return host.best_score / 2 if host.needs_robots else host.best_score  # robots.txt costs a request too
    post = 1.0 if settings.until_posts else FIRST_POST  # who asks for a number of posts minds less whose they are
    return host.best_score * post * _reliability(host.yields, host.unanswered) * _novelty(host.yields)


def rest_of_hopeless(settings: Settings) -> float:
    """Under a delay every host has a turn, whatever its rank. So where pages are scarce, the hopeless pause more."""
    is_scarce = settings.order == "learned" and settings.max_pages is not None
    return REST_DELAYS * settings.delay if is_scarce else 0.0


def _reliability(yields: Yields, unanswered: int) -> float:
    """1 for a host that gives a post for every request. It falls fast in a run without one, or with no blog in sight.

    Unanswered requests count as misses, or a host that sends errors quickly would get a long run before they are known.
    """
    overall = (yields.posts + BENEFIT_OF_DOUBT) / (yields.requests + unanswered + BENEFIT_OF_DOUBT)
    lately = 1 / (1 + ((yields.since_post + unanswered) / PATIENCE) ** 2)
    has_blog = 1.0 if yields.blog_pages else 3 / (3 + yields.pages)
    return overall**3 * lately * has_blog


def _novelty(yields: Yields) -> float:
    return LATER_POST + (1 - LATER_POST) / (1 + (yields.posts / FIRST_POSTS) ** 2)
