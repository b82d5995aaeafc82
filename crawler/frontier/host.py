"""A host in memory: its lease of URLs, its robots.txt, and when it may next be asked."""

from bisect import insort
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from blogtrawl.crawler.frontier.yields import Yields
from blogtrawl.models.formats.robots import Robots
from blogtrawl.storage.records import Refused
from blogtrawl.storage.rows import HostRow, HostState, RevisitRow, UrlRow

if TYPE_CHECKING:
    from blogtrawl.crawler.fetching.routes import Route

MAX_CRAWL_DELAY = 120.0
ROBOTS_SECONDS = 86_400.0  # RFC 9309, 2.4
LONGEST_AWAITED_PAUSE = 3600.0
LONGEST_PAUSE = 7 * 86_400.0
# Each failure in a row makes the pause four times as long: 1 s, 4 s, 16 s, and so on.
STRIKES_AWAITED = 3  # one more for a host that has given pages
STRIKES_TO_GIVE_UP = 9  # after about six hours


def origin_of(url: str) -> str:
    return url[: url.index("/", len("https://"))]


class RobotsFile(NamedTuple):
    rules: Robots | Refused  # a refusal holds for all the origin's URLs
    fetched_at: float


@dataclass(slots=True)
class Errand:
    """A request for robots.txt on behalf of `owner`. A redirect hands it to the target's host, to wait its turn."""

    owner: "Host"
    origin: str
    url: str
    hops: int = 0


class Host:
    def __init__(self, row: HostRow, now: float) -> None:
        self.id, self.name = row.id, row.name
        self.leased_at = now
        self.ready_at = row.ready_at
        self.strikes, self.problem, self.set_aside = row.strikes, row.problem, row.set_aside
        self.yields = msgspec.json.decode(row.yields, type=Yields) if row.yields else Yields()
        self.slowdown = 0.0  # added to the delay while the host says that we ask too often
        self.requests = 0  # in this lease
        self.failures = 0  # of different URLs in a row

        self.urls: list[UrlRow] = []  # the best last
        self.held: set[int] = set()  # those, and the ones taken whose outcome is not yet written
        self.more_on_disk = True
        self.best_on_disk = row.priority
        self.revisits: dict[int, RevisitRow] = {}

        self.busy = False
        self.route: Route | None = None
        self.refusal: Refused | None = None  # holds for all its URLs
        self.robots: dict[str, RobotsFile] = {}
        self.awaits_robots = False
        self.errands: list[Errand] = []
        self.sitemaps_queued = False

    @property
    def has_work(self) -> bool:
        return bool(self.errands or (self.urls and not self.awaits_robots))

    @property
    def is_engaged(self) -> bool:
        """Whether something under way needs it in memory."""
        return self.busy or self.awaits_robots or bool(self.errands) or len(self.held) > len(self.urls)

    @property
    def is_drained(self) -> bool:
        return not (self.urls or self.more_on_disk)

    @property
    def crawl_delay(self) -> float:
        """One past the ceiling counts as none: it rules out the origin's URLs instead."""
        delays = [file.rules.delay or 0.0 for file in self.robots.values() if isinstance(file.rules, Robots)]
        return max((delay for delay in delays if delay <= MAX_CRAWL_DELAY), default=0.0)

    def hold(self, row: UrlRow, most: int) -> None:
        """Add a waiting URL to the lease. The worst go back to being only on disk."""
        if row.id in self.held:
            return
        insort(self.urls, row, key=_rank)
        self.held.add(row.id)
        if len(self.urls) > most:
            dropped = self.urls.pop(0)
            self.held.remove(dropped.id)
            self.leave_on_disk(dropped.score)

    def leave_on_disk(self, score: float) -> None:
        self.best_on_disk = max(self.best_on_disk, score) if self.more_on_disk else score
        self.more_on_disk = True

    def rules_for(self, url: str, now: float) -> Robots | Refused | None:
        file = self.robots.get(origin_of(url))
        return file.rules if file and now - file.fetched_at < ROBOTS_SECONDS else None

    def strike(self, problem: str, now: float, asked_pause: float = 0.0) -> None:
        """The host failed, or asked us to stay away. It keeps its URLs."""
        self.strikes += 1
        self.problem = problem
        pause = max(4.0 ** min(self.strikes - 1, STRIKES_TO_GIVE_UP), min(asked_pause, LONGEST_PAUSE))
        self.ready_at = max(self.ready_at, now + pause)
        self.set_aside = self.strikes > STRIKES_AWAITED + bool(self.yields.pages) or pause > LONGEST_AWAITED_PAUSE

    def answered(self) -> None:
        self.strikes, self.problem, self.set_aside = 0, None, False
        self.failures = 0
        self.slowdown *= 0.9

    def as_row(self, state: HostState, priority: float) -> HostRow:
        yields = msgspec.json.encode(self.yields).decode() if self.yields.requests else None
        return HostRow(
            self.id, self.name, state, priority, self.ready_at, self.strikes, self.problem, self.set_aside, yields
        )


def _rank(row: UrlRow) -> tuple[float, int]:
    return row.score, -row.depth
