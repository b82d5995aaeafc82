"""Starting turns: as many as the analysis can keep up with, for the hosts that the schedule names."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from typing import Any

from blogtrawl.crawler.analysis.messages import Analysis
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.budgets import Bandwidth, Budgets
from blogtrawl.crawler.engine.outcomes import Outcome
from blogtrawl.crawler.engine.share import Share
from blogtrawl.crawler.engine.visits.pages import PageVisitor
from blogtrawl.crawler.engine.visits.requesting import Requester
from blogtrawl.crawler.engine.visits.robots import RobotsVisitor
from blogtrawl.crawler.engine.wayback.visits import TURNS_AT_ONCE, CaptureVisitor
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.outages import NetworkWatch
from blogtrawl.crawler.fetching.wayback import Wayback
from blogtrawl.crawler.frontier.archives.needs import why_needless, with_slash
from blogtrawl.crawler.frontier.candidates import is_tdmrep_request, redirected
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.host import Host, RobotsRequest
from blogtrawl.crawler.frontier.hosts.operators import Operators
from blogtrawl.models.formats.robots import MAX_CRAWL_DELAY, Robots
from blogtrawl.models.urls.sites import origin_of, site_of
from blogtrawl.storage.records import Fate, Refused
from blogtrawl.storage.rows import Trouble, UrlRow
from blogtrawl.storage.writing.database import Database

# Turns start while few pages await analysis. A turn counts as such a page at first, and no longer once it proves
# slow. So fast hosts are served strictly by priority, and thousands of slow ones can be waited for at once.
BACKLOG_PER_PROCESS = 16
YOUNG_SECONDS = 0.02
MOST_UNWRITTEN = 1000
MOST_UNWRITTEN_BYTES = 64_000_000
RECHECK_SECONDS = 0.01
SLICE_SECONDS = 0.02  # of work on the event loop at a stretch, which a huge robots.txt could make long


class Dispatcher:
    def __init__(
        self,
        settings: Settings,
        frontier: Frontier,
        client: Client,
        network: NetworkWatch,
        pool: AnalysisPool,
        budgets: Budgets,
        operators: Operators,
        share: Share,
        db: Database,
        wayback: Wayback | None,
    ) -> None:
        self.outcomes: list[Outcome] = []
        self.turns: set[asyncio.Task[None]] = set()
        self.held_because: str | None = None
        self.requester = Requester(settings, frontier, client, network, operators)
        self._robots = RobotsVisitor(frontier, self.requester, pool)
        self._pages = PageVisitor(frontier, self.requester, pool, self._report)
        self._captures = CaptureVisitor(settings, db, wayback, pool, self._report) if wayback else None
        self._wayback = wayback
        self._operators = operators
        self._share = share
        self._settings = settings
        self._frontier = frontier
        self._window = frontier.window
        self._client = client
        self._pool = pool
        self._budgets = budgets
        self._bandwidth = Bandwidth(settings.bandwidth)
        self._young: dict[int, float] = {}
        self._loop = asyncio.get_running_loop()
        self._unwritten_bytes = 0
        self._soon = False
        self._slice_ends_at = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._crash: BaseException | None = None
        client.spool.has_room = self._has_room_for_body

    @property
    def requests(self) -> int:
        return (self._wayback or self.requester).requests

    @property
    def is_hungry(self) -> bool:
        """Whether the analysis is running dry while outcomes wait to be written, which may bring more work."""
        return bool(self.outcomes) and self._pool.backlog + len(self.turns) < 2 * self._pool.size

    def take_outcomes(self) -> list[Outcome]:
        outcomes, self.outcomes, self._unwritten_bytes = self.outcomes, [], 0
        return outcomes

    def wake(self) -> None:
        if not self._soon:
            self._soon = True
            self._loop.call_soon(self._dispatch)

    def check(self) -> None:
        """Raises what no turn should have raised."""
        if self._crash:
            raise self._crash

    def ask_for_last_wishes(self) -> bool:
        """Past a budget of pages, only tdmrep.json is still asked for. Returns whether an answer is awaited."""
        owing = [host for host in self._window.hosts.values() if any(map(is_tdmrep_request, host.urls))]
        for host in owing:
            if not (self.held_because or host.busy or host.awaits_robots) and host.ready_at <= now():
                host.urls.sort(key=is_tdmrep_request)
                if self._next_url(host) and any(map(is_tdmrep_request, host.urls)):  # robots.txt may forbid it
                    self._window.schedule.withdraw(host)
                    self._take_turn(host)
                self._window.touch(host)
        return bool(self.turns or self.outcomes) or any(not host.strikes for host in owing)

    async def stop(self, grace: float) -> None:
        """Start no more turns, and give those under way a moment. The URLs of the rest stay waiting."""
        self.held_because = "stopping"
        if self.turns and grace:
            await asyncio.wait(self.turns, timeout=grace)
        for turn in self.turns:
            turn.cancel()
        await asyncio.gather(*self.turns, return_exceptions=True)

    def _report(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self._unwritten_bytes += outcome.analysis.size
        self.wake()

    def _dispatch(self) -> None:
        self._soon = False
        if self._timer:
            self._timer.cancel()
        if self.held_because:
            return
        self._slice_ends_at = now() + SLICE_SECONDS
        try:
            while (has_room := self._has_room()) and (host := self._window.schedule.take(now())):
                self._take_turn(host)
                if not host.busy:
                    self._window.touch(host)
        except Exception as error:
            self._crash = error
            return
        if not has_room:
            self._timer = self._loop.call_later(RECHECK_SECONDS, self._dispatch)
        elif ready_at := self._window.schedule.next_ready_at():
            self._timer = self._loop.call_later(max(0.001, ready_at - now()), self._dispatch)

    def _has_room(self) -> bool:
        aged = now() - YOUNG_SECONDS
        while self._young and self._young[oldest := next(iter(self._young))] < aged:
            del self._young[oldest]
        return (
            now() < self._slice_ends_at
            and len(self._young) + self._pool.backlog < BACKLOG_PER_PROCESS * self._pool.size
            and len(self.outcomes) < MOST_UNWRITTEN
            and self._unwritten_bytes < MOST_UNWRITTEN_BYTES
            and not (self._captures and len(self.turns) >= TURNS_AT_ONCE)
            and self._budgets.has_room()
            and self._share.has_room()
            and self._bandwidth.has_room(self._client.bytes_received, self.requests, len(self.turns))
        )

    def _has_room_for_body(self, is_large: bool) -> bool:
        return self._unwritten_bytes < MOST_UNWRITTEN_BYTES and self._pool.has_room(is_large)

    def _take_turn(self, host: Host) -> None:
        url = self._next_url(host)
        if url is None:
            return
        is_page = not (host.robots_requests or host.health.needs_probe)
        if not self._captures and (host.route is None or host.route.expires_at < now()):
            self._start(host, self._robots.find_route(host))
        elif is_page and not self._site_has_room(host.urls[-1]):
            host.ready_at = now() + 0.05  # until the site's pages under way are counted
        elif self._captures:
            self._budgets.reserve(site_of(url))
            self._start(host, self._captures.fetch(host, host.urls.pop()))
        elif later := self._share.lent_until(host.name) or self._operators.put_off_until(host, now()):
            host.ready_at = later
        elif host.robots_requests:
            self._start(host, self._robots.fetch(host, host.robots_requests.pop()))
        elif not isinstance(robots := host.rules_for(url, now()), Robots):
            host.awaits_robots, origin = True, origin_of(url)
            self._start(host, self._robots.fetch(host, RobotsRequest(host, origin, f"{origin}/robots.txt")))
        elif is_page:
            self._budgets.reserve(site_of(url))
            host.awaits_commit = self._settings.entries_only or host.urls[-1].is_bulk
            self._start(host, self._pages.fetch(host, host.urls.pop(), robots))
        else:
            self._start(host, self._pages.probe(host))

    def _next_url(self, host: Host) -> str | None:
        """What the host is to be asked for. Its best URLs that need no request are settled on the way."""
        if host.robots_requests:
            return host.robots_requests[-1].url
        if host.health.needs_probe:
            canary = host.health.canaries[0].url
            if not self._host_refusal(host, canary):
                return canary
            host.health.drop_canary()
        while host.urls and (refusal := self._refusal(host, host.urls[-1])):
            outcome = Outcome(host.urls.pop(), Analysis(refusal.fate, refusal.detail or None), host)
            if refusal.fate is Fate.FRUITLESS or refusal is host.refusal:  # a verdict on the host, which may recover
                outcome.refused_at, outcome.echo = now(), 0
            if refusal.fate is Fate.REDIRECTED:
                outcome.analysis.found = [redirected(refusal.detail, outcome.url)]
            self.outcomes.append(outcome)
            if now() > self._slice_ends_at:
                host.ready_at = max(host.ready_at, now() + RECHECK_SECONDS)  # the others go first
                return None
        return host.urls[-1].url if host.urls else None

    def _site_has_room(self, row: UrlRow) -> bool:
        return row.has_page or is_tdmrep_request(row) or self._budgets.site_has_room(site_of(row.url))

    def _refusal(self, host: Host, row: UrlRow) -> Refused | None:
        if fate := self._frontier.bounds.refusal(row):
            return Refused(fate, "")
        if refusal := self._host_refusal(host, row.url):
            return refusal
        if row.has_page or is_tdmrep_request(row):
            return None
        if self._budgets.site_is_spent(site_of(row.url)):
            return Refused(Fate.SITE_BUDGET, "")
        if row.again:
            return None
        if self._settings.entries_only and (reason := why_needless(row, host.yields.needs, self._budgets.stored)):
            return Refused(Fate.NOT_NEEDED, reason)
        if target := self._settings.entries_only and with_slash(row, host.yields.needs):
            return Refused(Fate.REDIRECTED, target)
        return host.yields.refusal(row)

    def _host_refusal(self, host: Host, url: str) -> Refused | None:
        rules = host.refusal or host.rules_for(url, now())
        if rules is None or isinstance(rules, Refused):
            return rules
        if not rules.allows(url):
            return Refused(Fate.ROBOTS, "")
        if rules.delay and rules.delay > max(MAX_CRAWL_DELAY, self._settings.delay):
            host.trouble = Trouble.REFUSING
            host.problem = f"its Crawl-delay of {rules.delay:g} s is past our {MAX_CRAWL_DELAY:g} s"
            return Refused(Fate.ROBOTS, host.problem)
        return None

    def _start(self, host: Host, turn: Coroutine[Any, Any, None]) -> None:
        host.busy = True
        self._young[host.id] = now()
        task = self._loop.create_task(turn)
        self.turns.add(task)
        task.add_done_callback(partial(self._end, host))

    def _end(self, host: Host, task: asyncio.Task[None]) -> None:
        self.turns.discard(task)
        self._young.pop(host.id, None)
        host.busy = False
        self._crash = self._crash or (None if task.cancelled() else task.exception())
        self._window.touch(host)
        self.wake()
