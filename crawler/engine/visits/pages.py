"""A request for a page or for a canary, and what follows from it for the URL and for its host."""

import asyncio
from collections.abc import Callable
from functools import partial

from blogtrawl.crawler.analysis.messages import Analysis, Job
from blogtrawl.crawler.analysis.pool import AnalysisPool, is_long_listing
from blogtrawl.crawler.analysis.site_files import take_site_file
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.engine.outcomes import Outcome
from blogtrawl.crawler.engine.visits.answers import answer_of, trouble_of
from blogtrawl.crawler.engine.visits.redirects import Redirects
from blogtrawl.crawler.engine.visits.requesting import Outage, Requester
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.fetching.challenges import challenge_in
from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.health import HostAnswer, Sign
from blogtrawl.crawler.frontier.hosts.host import Host, Turn
from blogtrawl.models.formats.robots import Robots
from blogtrawl.models.screening.site_files import is_site_file
from blogtrawl.models.urls.sites import origin_of, site_of
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import Document, Fate, Refused
from blogtrawl.storage.rows import Again, RevisitRow, Trouble, UrlRow

RETRY_SECONDS = (2.0, 8.0)
RETRIES_WHEN_ASKED_TO_WAIT = 7
RETRIES_WHEN_THROTTLED = 3
FAILURES_BEFORE_STRIKES = 8  # so many server errors in a row are the host's fault, even if a cache serves its canary


class PageVisitor:
    def __init__(
        self, frontier: Frontier, requester: Requester, pool: AnalysisPool, report: Callable[[Outcome], None]
    ) -> None:
        self._window = frontier.window
        self._redirects = Redirects(frontier.bounds)
        self._requester = requester
        self._bounds = frontier.bounds
        self._pool = pool
        self._report = report

    async def fetch(self, host: Host, row: UrlRow, robots: Robots) -> None:
        revisit = host.revisits.pop(row.id, None)
        outcome = Outcome(row, Analysis(Fate.WAITING), host, asked_at=now(), chain=self._redirects.chain_to(row))
        host.unjudged.append(turn := Turn())
        try:
            response = await self._get(host, outcome, robots, revisit)
            if responses.is_page(response.status) and not is_site_file(row.url):
                analysed = self._pool.analyse(Job(row, response, only_feed=self._bounds.admits_only_a_feed(row)))
                analysed.add_done_callback(partial(self._analysed, outcome, turn, _validators(response)))
                if is_long_listing(response):  # one at a time from a host, or they would pile up
                    await asyncio.wait([analysed])
                return
            outcome.analysis = self._read_status(host, outcome, response, revisit)
        except Outage:
            pass
        except Unreachable as failure:
            self._requester.strike(host, failure)
        except Broken as failure:
            outcome.analysis = self._retry(host, row, failure)
        except Refused as refusal:
            outcome.analysis = Analysis(refusal.fate, refusal.detail)
        self._conclude(outcome, turn)

    async def probe(self, host: Host) -> None:
        """Ask for a page that the host gave before. Nothing of the answer is stored."""
        row, began, status, asked_pause = candidates.seed(host.health.canaries[0].url), now(), 0, 0.0
        try:
            response = await self._requester.get(host, row.url, {})
            status, asked_pause = response.status, responses.retry_after(response)
            analysis = await self._screen(row, response)
        except Outage:
            return
        except Refused as failure:
            analysis = Analysis(failure.fate, failure.detail)
        answer = answer_of(row, analysis, status, began)
        was_down = host.health.is_down
        if host.health.note_probe(answer):
            self._blame(host, answer, asked_pause)
        elif was_down:
            host.answered()
        self._window.touch(host, save=True)

    async def _get(self, host: Host, outcome: Outcome, robots: Robots, revisit: RevisitRow | None) -> Document:
        row, chain = outcome.url, outcome.chain
        address = chain.address if chain and chain.address else row.url
        if address != row.url and not robots.allows(address):
            raise Refused(Fate.ROBOTS, "it redirects to a forbidden spelling of itself")
        headers = _conditions(revisit) if row.again is Again.REVISIT else {}
        response = await self._requester.get(host, address, headers | (chain.headers_for(address) if chain else {}))
        response.url, outcome.status = row.url, response.status
        if challenge := challenge_in(response):
            raise challenge
        return response

    async def _screen(self, row: UrlRow, response: Document) -> Analysis:
        if challenge := challenge_in(response):
            raise challenge
        if response.status in responses.REDIRECTS:
            return Analysis(Fate.REDIRECTED, responses.redirect_target(response))
        if not responses.is_page(response.status):
            raise responses.status_failure(response.status)
        return await self._pool.analyse(Job(row, response, only_screen=True))

    def _read_status(self, host: Host, outcome: Outcome, response: Document, revisit: RevisitRow | None) -> Analysis:
        status = response.status
        if status in (429, 503):
            return self._back_off(host, outcome.url, response)
        if status >= 500 or status == 408:
            return self._retry(host, outcome.url, responses.status_failure(status))
        if is_site_file(outcome.url.url) and not _leads_to_own_json(response):
            return take_site_file(outcome.url, response)
        if status == 304 and revisit:
            return Analysis(revisit.fate, "not modified")
        if status in responses.REDIRECTS:
            return self._redirects.follow(host, outcome, response)
        raise responses.status_failure(status)

    def _back_off(self, host: Host, row: UrlRow, response: Document) -> Analysis:
        """The whole host pauses, and is asked more slowly afterwards."""
        failure, asked_pause = responses.status_failure(response.status), responses.retry_after(response)
        trouble = trouble_of(failure.fate, response.status)
        if trouble is not Trouble.REFUSING:  # which slows it anyway
            host.slow_down()
        self._requester.strike(host, failure, trouble, asked_pause)
        retries = RETRIES_WHEN_ASKED_TO_WAIT if asked_pause else RETRIES_WHEN_THROTTLED
        return _attempted(row, failure, due_at=now() if row.attempts < retries else None)

    def _retry(self, host: Host, row: UrlRow, failure: Refused) -> Analysis:
        host.failures += row.attempts == 0
        if host.failures > FAILURES_BEFORE_STRIKES:
            self._requester.strike(host, failure)
        pauses = RETRY_SECONDS[:1] if failure.fate is Fate.TOO_SLOW else RETRY_SECONDS
        return _attempted(row, failure, due_at=now() + pauses[row.attempts] if row.attempts < len(pauses) else None)

    def _analysed(
        self,
        outcome: Outcome,
        turn: Turn,
        validators: tuple[str | None, str | None],
        analysed: asyncio.Future[Analysis],
    ) -> None:
        outcome.analysis = analysis = analysed.result()
        if interval := analysis.revisit_after:
            site_id = analysis.page.site.id if analysis.page else name_id(site_of(outcome.url.url))
            outcome.revisit = RevisitRow(
                outcome.url.id, site_id, analysis.fate, *validators, interval, now() + interval
            )
        self._conclude(outcome, turn)

    def _conclude(self, outcome: Outcome, turn: Turn) -> None:
        host = outcome.host
        assert host and outcome.asked_at
        turn.answer = answer = answer_of(outcome.url, outcome.analysis, outcome.status, outcome.asked_at)
        if outcome.status == 304:
            answer.sign = Sign.NOTHING
        answer.came_by_chain = outcome.chain is not None
        turn.shows_life = 0 < outcome.status < 500 and outcome.status not in (408, 429)
        if answer.sign not in (Sign.PAGE, Sign.NOTHING) or answer.echo or answer.fate is Fate.SITE_FILE:
            outcome.echo = answer.echo
        while host.unjudged and host.unjudged[0].answer:
            self._judge(host, host.unjudged.popleft())
        self._report(outcome)

    def _judge(self, host: Host, turn: Turn) -> None:
        answer, health = turn.answer, host.health
        assert answer
        had_run = health.misses or health.is_down
        if health.note(answer):
            self._blame(host, answer)
        elif turn.shows_life and not host.unjudged:  # a later request may have earned a strike meanwhile
            host.answered()
            if answer.trouble is Trouble.REFUSING and not health.canaries:
                host.trouble, host.problem = answer.trouble, answer.detail
        self._window.touch(host, save=bool(had_run or health.misses))

    def _blame(self, host: Host, answer: HostAnswer, asked_pause: float = 0.0) -> None:
        detail = "the same short notice for every page" if answer.sign is Sign.THIN else answer.detail
        fate = Fate.UNAVAILABLE if answer.echo else answer.fate
        if host.health.is_down:
            host.health.doubt_run()
            detail = f"{detail}, even for pages that it gave before"
        self._requester.strike(host, Refused(fate, detail), answer.trouble, asked_pause)


def _leads_to_own_json(response: Document) -> bool:
    """Most redirects from tdmrep.json lead to a front page or a login, and are not worth a request."""
    if response.status not in responses.REDIRECTS:
        return False
    target = responses.redirect_target(response)
    return origin_of(target) == origin_of(response.url) and target.partition("?")[0].endswith(".json")


def _attempted(row: UrlRow, failure: Refused, due_at: float | None) -> Analysis:
    row.attempts += 1
    row.due_at = due_at
    if not (row.is_bulk and row.attempts == 1):  # one such answer may spare a hundred of them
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
