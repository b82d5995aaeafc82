"""One turn of one host: a look-up, a request for robots.txt or a request for a page, and what follows from it."""

from asyncio import Future
from collections.abc import Callable
from functools import partial

from ada_url import join_url
from yarl import URL

from blogtrawl.crawler.analysis.messages import Analysis, Job
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.clock import now
from blogtrawl.crawler.engine.outcomes import Outcome
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.crawler.fetching.outages import NetworkWatch
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.host import STRIKES_AWAITED, STRIKES_TO_GIVE_UP, Errand, Host, RobotsFile, origin_of
from blogtrawl.crawler.settings import Settings
from blogtrawl.models.formats.robots import Robots
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import Document, Fate, Refused
from blogtrawl.storage.rows import RevisitRow, UrlRow

ROBOTS_HOPS = 5  # RFC 9309, 2.3.1.2
RETRY_SECONDS = (2.0, 8.0)
RETRIES_WHEN_ASKED_TO_WAIT = 7
RETRIES_WHEN_THROTTLED = 3
FAILURES_BEFORE_STRIKES = 8  # so many failed URLs in a row are the host's fault
MOST_SLOWDOWN = 30.0
_DETOUR = "to be asked for as "


class _Outage(Exception):
    """The attempt failed because the network was down, and does not count."""


class Visitor:
    def __init__(
        self,
        settings: Settings,
        frontier: Frontier,
        client: Client,
        network: NetworkWatch,
        pool: AnalysisPool,
        report: Callable[[Outcome], None],
    ) -> None:
        self.requests = 0
        self._settings = settings
        self._frontier = frontier
        self._window = frontier.window
        self._client = client
        self._network = network
        self._pool = pool
        self._report = report

    async def find_route(self, host: Host) -> None:
        began = now()
        allow_private = self._settings.allow_private or host.name in self._frontier.typed_hosts
        try:
            host.route = await self._client.router.route(host.name, allow_private)
        except Refused as failure:
            if failure.fate is not Fate.PRIVATE_ADDRESS and await self._network.was_down(began):
                return
            # A name that has given pages and no longer resolves may well come back.
            if isinstance(failure, Unreachable) or (failure.fate is Fate.NO_SUCH_HOST and host.yields.pages):
                self._strike(host, failure)
            else:
                host.refusal = failure
            for errand in host.errands:
                self._end_errand(errand, None if errand.owner is host else Broken(failure.fate, failure.detail))
            host.errands.clear()

    async def fetch_robots(self, host: Host, errand: Errand) -> None:
        try:
            async with self._frontier.share.turn_at(errand.url):
                response = await self._request(host, errand.url, {}, responses.ROBOTS_LIMIT)
            if response.status in responses.REDIRECTS and errand.hops < ROBOTS_HOPS:
                errand.url, errand.hops = responses.redirect_target(response), errand.hops + 1
                self._window.hand_over(errand)
            elif (text := responses.robots_text(response)) is None:
                failure = Broken(Fate.HTTP_ERROR, f"robots.txt answered {response.status}")
                asked_pause = responses.retry_after(response)
                self._end_errand(errand, failure, asked_pause)
                if asked_pause and host is not errand.owner:
                    self._strike(host, failure, asked_pause)
            else:
                self._take_robots(errand, text)
        except _Outage:
            host.errands.append(errand)
        except Refused as failure:
            if failure.fate is Fate.HTTP_ERROR:  # a redirect to nowhere: there is no robots.txt
                self._take_robots(errand, "")
            else:
                self._end_errand(errand, failure)

    async def fetch_page(self, host: Host, row: UrlRow, robots: Robots) -> None:
        revisit = host.revisits.pop(row.id, None)
        outcome = Outcome(row, Analysis(Fate.WAITING), host, requested=True, is_revisit=revisit is not None)
        try:
            response = await self._request(host, _address_of(row, robots), _conditions(revisit), None)
            response.url = row.url
            if response.status == 200:
                host.answered()
                answer = self._pool.analyse(Job(row, response, robots.content_signal(row.url)))
                answer.add_done_callback(partial(self._analysed, outcome, _validators(response)))
                return
            outcome.analysis = self._read_status(host, row, response, revisit)
        except _Outage:
            pass
        except Unreachable as failure:
            self._strike(host, failure)
        except Broken as failure:
            outcome.analysis = self._retry(host, row, failure)
        except Refused as refusal:
            outcome.analysis = Analysis(refusal.fate, refusal.detail)
        self._report(outcome)

    async def _request(
        self, host: Host, url: str, headers: dict[str, str], limit: responses.BodyLimit | None
    ) -> Document:
        assert host.route
        began = now()
        self.requests += 1
        host.requests += 1
        if self._settings.delay and host.is_drained and not limit:
            headers["Connection"] = "close"  # or the sockets of hosts that have left the window pile up
        try:
            response = await self._client.get(url, host.route, headers, limit)
        except (Unreachable, Broken) as failure:
            if await self._network.was_down(began):
                raise _Outage from failure
            raise
        finally:
            self._pause(host)
        self._network.heard()
        if host.requests == 1:
            self._network.add_witness(url, host.route)
        return response

    def _pause(self, host: Host) -> None:
        delay = max(self._settings.delay, host.crawl_delay)
        host.ready_at = max(host.ready_at, now() + delay + host.slowdown)

    def _read_status(self, host: Host, row: UrlRow, response: Document, revisit: RevisitRow | None) -> Analysis:
        status = response.status
        if status in (429, 503):
            return self._back_off(host, row, response)
        if status >= 500 or status == 408:
            return self._retry(host, row, responses.status_failure(status))
        host.answered()
        if status == 304 and revisit:
            return Analysis(revisit.fate, "not modified")
        if status not in responses.REDIRECTS:
            raise responses.status_failure(status)
        target = responses.redirect_target(response)
        if target == row.url and not row.attempts:
            return _detour(row, response)
        return Analysis(Fate.REDIRECTED, target, found=[candidates.redirected(target, row)])

    def _back_off(self, host: Host, row: UrlRow, response: Document) -> Analysis:
        """The whole host pauses, and is asked more slowly afterwards."""
        failure = responses.status_failure(response.status)
        asked = responses.retry_after(response)
        self._strike(host, failure, asked)
        host.slowdown = min(MOST_SLOWDOWN, max(0.25, 2 * host.slowdown))
        retries = RETRIES_WHEN_ASKED_TO_WAIT if asked else RETRIES_WHEN_THROTTLED
        return _attempted(row, failure, due_at=now() if row.attempts < retries else None)

    def _retry(self, host: Host, row: UrlRow, failure: Refused) -> Analysis:
        host.failures += row.attempts == 0
        if host.failures > FAILURES_BEFORE_STRIKES:
            self._strike(host, failure)
        pauses = RETRY_SECONDS[:1] if failure.fate is Fate.TOO_SLOW else RETRY_SECONDS
        return _attempted(row, failure, due_at=now() + pauses[row.attempts] if row.attempts < len(pauses) else None)

    def _strike(self, host: Host, failure: Refused, asked_pause: float = 0.0) -> None:
        problem = f"{failure.detail}, with Retry-After {asked_pause:.0f} s" if asked_pause else failure.detail
        host.strike(problem, now(), asked_pause)
        if host.strikes >= STRIKES_TO_GIVE_UP and not asked_pause:
            host.refusal = Refused(failure.fate, f"the host failed for hours: {failure.detail}")
            host.ready_at = now()
        self._window.touch(host, save=True)

    def _take_robots(self, errand: Errand, text: str) -> None:
        self._window.keep_robots(errand.owner, errand.origin, text)
        self._pause(errand.owner)  # its Crawl-delay counts from this response
        self._end_errand(errand, None)

    def _end_errand(self, errand: Errand, failure: Refused | None, asked_pause: float = 0.0) -> None:
        owner = errand.owner
        owner.awaits_robots = False
        # A host that answers by one scheme and goes on refusing the other has that port closed.
        is_closed = owner.strikes >= STRIKES_AWAITED and any(origin != errand.origin for origin in owner.robots)
        if isinstance(failure, Broken) or (isinstance(failure, Unreachable) and not is_closed):
            self._strike(owner, failure, asked_pause)
            if owner.urls:
                owner.urls.insert(0, owner.urls.pop())  # another of its URLs may use the other scheme
        elif failure:
            owner.robots[errand.origin] = RobotsFile(failure, now())
        self._window.touch(owner)

    def _analysed(self, outcome: Outcome, validators: tuple[str | None, str | None], answer: Future[Analysis]) -> None:
        outcome.analysis = analysis = answer.result()
        if interval := analysis.revisit_after:
            site_id = name_id(site_of(outcome.url.url))
            outcome.revisit = RevisitRow(
                outcome.url.id, site_id, analysis.fate, *validators, interval, now() + interval
            )
        self._report(outcome)


def _detour(row: UrlRow, response: Document) -> Analysis:
    """A server that gets no cookie may insist on a session id in the URL. It is sent once, and not kept."""
    address = URL(join_url(row.url, responses.location_of(response)), encoded=True).with_user(None).with_fragment(None)
    if str(address) == row.url or origin_of(str(address)) != origin_of(row.url):
        raise Refused(Fate.TOO_MANY_REDIRECTS, "it redirects to itself")
    row.attempts, row.due_at = 1, now()
    return Analysis(Fate.RETRYING, f"{_DETOUR}{address}")


def _address_of(row: UrlRow, robots: Robots) -> str:
    if not (row.detail and row.detail.startswith(_DETOUR)):
        return row.url
    if not robots.allows(address := row.detail.removeprefix(_DETOUR)):
        raise Refused(Fate.ROBOTS, "it redirects to a forbidden spelling of itself")
    return address


def _attempted(row: UrlRow, failure: Refused, due_at: float | None) -> Analysis:
    row.attempts += 1
    row.due_at = due_at
    row.score = 0.0  # the host's other URLs go first, and show whether it is the host that fails
    return Analysis(failure.fate if due_at is None else Fate.RETRYING, failure.detail)


def _validators(response: Document) -> tuple[str | None, str | None]:
    """They go back out as headers, so only plain ones are kept."""
    etag, modified = response.header("etag"), response.header("last-modified")
    return _if_plain(etag), _if_plain(modified)


def _if_plain(value: str) -> str | None:
    return value if 0 < len(value) < 256 and value.isascii() and value.isprintable() else None


def _conditions(revisit: RevisitRow | None) -> dict[str, str]:
    if revisit is None:
        return {}
    conditions = {"If-None-Match": revisit.etag, "If-Modified-Since": revisit.modified}
    return {name: value for name, value in conditions.items() if value}
