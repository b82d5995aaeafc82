"""A host in memory: its lease of URLs, its robots.txt, its health, and when it may next be asked."""

from bisect import insort
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from blogtrawl.crawler.frontier.hosts.health import HostAnswer, HostHealth, Sign
from blogtrawl.crawler.frontier.hosts.yields import Yields
from blogtrawl.models.formats.robots import MAX_CRAWL_DELAY, Robots
from blogtrawl.models.urls.sites import origin_of
from blogtrawl.storage.records import Refused
from blogtrawl.storage.rows import HostRow, HostState, RevisitRow, Trouble, UrlRow

if TYPE_CHECKING:
    from blogtrawl.crawler.fetching.chains import Chain
    from blogtrawl.crawler.fetching.routes import Route

LONG_CRAWL_DELAY = 5.0  # worth telling the user of
ROBOTS_SECONDS = 86_400.0  # RFC 9309, 2.4
LONGEST_AWAITED_PAUSE = 3600.0
LONGEST_PAUSE = 7 * 86_400.0
FIRST_PAUSE = 1.0  # each further failure in a row makes it four times as long
STRIKES_AWAITED = 3  # one more for a host that has given pages
STRIKES_TO_GIVE_UP = 9  # after about six hours
LEAST_SLOWDOWN, MOST_SLOWDOWN = 0.25, 30.0


def pause_after(strikes: int) -> float:
    return float(FIRST_PAUSE * 4 ** min(strikes - 1, STRIKES_TO_GIVE_UP))


class RobotsFile(NamedTuple):
    rules: Robots | Refused  # a refusal holds for all the origin's URLs
    fetched_at: float
    digest: int = 0  # of its text


@dataclass(slots=True)
class RobotsRequest:
    """One on behalf of `owner`. A redirect hands it to the target's host, to wait its turn."""

    owner: "Host"
    origin: str
    url: str
    hops: int = 0
    chain: "Chain | None" = None


@dataclass(slots=True)
class Turn:
    """A request for a page. Answers come out of order, as some need analysis, and are judged in order."""

    answer: HostAnswer | None = None
    shows_life: bool = False  # the server answered, and with no error or throttle


class Host:
    def __init__(self, row: HostRow, now: float) -> None:
        self.id, self.name = row.id, row.name
        self.leased_at = now
        self.ready_at = row.ready_at
        self.strikes, self.set_aside = row.strikes, row.set_aside
        self.trouble, self.problem = row.trouble, row.problem
        self.slowdown = row.slowdown  # added to the delay while the host says that we ask too often
        self.yields = msgspec.json.decode(row.yields, type=Yields) if row.yields else Yields()
        self.health = msgspec.json.decode(row.health, type=HostHealth) if row.health else HostHealth()
        self.requests = 0  # in this lease
        self.failures = 0  # server errors of different URLs in a row

        self.urls: list[UrlRow] = []  # the best last
        self.held: set[int] = set()  # those, and the ones taken whose outcome is not yet written
        self.more_on_disk = True
        self.best_on_disk = row.priority
        self.revisits: dict[int, RevisitRow] = {}
        self.unjudged: deque[Turn] = deque()

        self.busy = False
        self.route: Route | None = None
        self.refusal: Refused | None = None  # holds for all its URLs
        self.robots: dict[str, RobotsFile] = {}
        self.doubts_robots = row.doubts_robots  # what it holds may have come during an outage
        self.awaits_robots = False
        self.awaits_redirect = False  # whose target must come next, while its cookies are fresh
        self.awaits_commit = False  # of its last answer, which decides what else it is asked for
        self.robots_requests: list[RobotsRequest] = []
        self.sitemaps_queued = False

    @property
    def has_work(self) -> bool:
        if self.robots_requests:
            return True
        if self.awaits_robots or self.awaits_redirect or self.awaits_commit or self.health.wants_reopening:
            return False
        if self.unjudged and self._awaits_verdict():
            return False
        return self.health.needs_probe or (bool(self.urls) and not self._awaits_yields())

    @property
    def has_unwritten(self) -> bool:
        return len(self.held) > len(self.urls)

    @property
    def is_engaged(self) -> bool:
        """Whether something under way needs it in memory."""
        return self.busy or self.awaits_robots or bool(self.robots_requests) or self.has_unwritten

    @property
    def is_drained(self) -> bool:
        return not (self.urls or self.more_on_disk or self.health.needs_probe or self.health.wants_reopening)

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
        file = None if self.doubts_robots else self.robots.get(origin_of(url))
        return file.rules if file and 0 <= now - file.fetched_at < ROBOTS_SECONDS else None

    def strike(self, failure: Refused, trouble: Trouble, now: float, asked_pause: float = 0.0) -> None:
        """The host failed, refused us or asked us to stay away. It keeps its URLs, until it has done so for hours."""
        self.strikes += 1
        pause = max(pause_after(self.strikes), min(asked_pause, LONGEST_PAUSE))
        self.ready_at = max(self.ready_at, now + pause)
        self.set_aside = self.strikes > STRIKES_AWAITED + bool(self.yields.pages) or pause > LONGEST_AWAITED_PAUSE
        self.trouble, self.problem = trouble, failure.detail
        if trouble is Trouble.REFUSING:
            self.slow_down()
        if asked_pause:
            self.trouble, self.problem = (
                Trouble.ASKED_TO_WAIT,
                f"{failure.detail}, with Retry-After {asked_pause:.0f} s",
            )
        elif self.strikes >= STRIKES_TO_GIVE_UP:
            self.refusal = Refused(failure.fate, f"the host failed for hours: {failure.detail}")
            self.ready_at, self.health.needs_probe = now, False

    def slow_down(self) -> None:
        self.slowdown = min(MOST_SLOWDOWN, max(LEAST_SLOWDOWN, 2 * self.slowdown))

    def answered(self) -> None:
        """It did not fail this time, which clears its record unless it is known to be down."""
        if not self.health.is_down:
            self.strikes, self.trouble, self.problem, self.set_aside = 0, None, None, False
            self.failures = 0
            self.slowdown *= 0.9

    def as_row(self, state: HostState, priority: float) -> HostRow:
        trouble, problem = self.trouble, self.problem
        if trouble in (None, Trouble.CRAWL_DELAY) and (delay := self.crawl_delay) >= LONG_CRAWL_DELAY:
            trouble, problem = Trouble.CRAWL_DELAY, f"its robots.txt sets a Crawl-delay of {delay:g} s"
        return HostRow(
            self.id,
            self.name,
            state,
            priority,
            self.ready_at,
            self.strikes,
            problem,
            self.set_aside,
            yields=_as_json(self.yields) if self.yields.requests else None,
            trouble=trouble,
            slowdown=self.slowdown,
            health=_as_json(self.health) if self.yields.requests else None,
            doubts_robots=self.doubts_robots,
        )

    def _awaits_yields(self) -> bool:
        """Whether the outcomes that are not written yet may spend the next URL's budget, however slow the writer is."""
        unwritten, row = len(self.held) - len(self.urls), self.urls[-1]
        return bool(unwritten and self.yields.refusal(row, more=unwritten) and not self.yields.refusal(row))

    def _awaits_verdict(self) -> bool:
        """Whether the answers that are not judged yet may well stop the host, so that it had better not run ahead."""
        health = self.health
        if health.is_down or health.needs_probe:
            return True
        misses = 0
        for turn in reversed(self.unjudged):
            if turn.answer is None or turn.answer.sign not in (Sign.MISS, Sign.WALL):
                break
            if turn.answer.sign is Sign.WALL:
                return True
            misses += 1
        return misses > 0 and misses >= health.patience


def _as_json(part: Yields | HostHealth) -> str:
    return msgspec.json.encode(part).decode()


def _rank(row: UrlRow) -> tuple[float, int]:
    return row.score, -row.depth
