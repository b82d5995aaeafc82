"""Requests to a web archive: one at a time, within its limits, and to no other host.

Its trouble is no site's and no URL's. So a pause that it asks for holds for the whole crawl, and is waited out here.
"""

import asyncio
import logging
from contextlib import suppress

from ada_url import join_url

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.quantities import spell_time
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.crawler.fetching.routes import Route, name_of
from blogtrawl.models.formats import replays
from blogtrawl.models.formats.cdx import CdxAnswer, CdxQuery, read_cdx
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.sites import host_of, origin_of
from blogtrawl.storage.records import Document, Fate, Refused, UserError

WAYBACK_MACHINE = "https://web.archive.org/web"
# The Internet Archive allows 600 captures and 30 lists a minute, and asks for no more than 80% of that.
LEAST_DELAY = 60 / 480
LEAST_LIST_DELAY = 60 / 24
PAUSE_WHEN_THROTTLED = 60.0  # as it asks. It blocks those who go on for an hour.
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0  # after a failure
LONGEST_ASKED_PAUSE = 86_400.0
TRIES = 3
NEAREST_HOPS = 3

_ADVICE = "Give --wayback-server a pywb collection's address, such as http://localhost:8080/blogs, or its CDX API's."

log = logging.getLogger(__name__)


def endpoints_of(server: str) -> tuple[str, str]:
    """The address of the CDX API, and the one under which captures are replayed, from either."""
    root = server.removesuffix("/cdx/search/cdx")
    if root != server or server in (origin_of(server), f"{origin_of(server)}/web"):
        root = root.removesuffix("/web") if root == server else root
        return f"{root}/cdx/search/cdx", f"{root}/web"
    return f"{server.removesuffix('/cdx')}/cdx", server.removesuffix("/cdx")


def _is_internet_archive(settings: Settings) -> bool:
    return f".{name_of(host_of(settings.wayback_server or WAYBACK_MACHINE))}".endswith(".archive.org")


def may_keep_alive(settings: Settings) -> bool:
    """pywb announces the length that a capture should have had, and only closing shows that it has ended."""
    return not settings.wayback or _is_internet_archive(settings)


class Wayback:
    def __init__(self, settings: Settings, client: Client, paused_until: float, is_proven: bool) -> None:
        """`is_proven`: the server has listed captures for this crawl before."""
        self.requests = 0
        self.paused_until = paused_until
        self.problem = "it has asked for a pause" if paused_until > now() else None
        self.failing_since: float | None = None
        self._cdx, self._replay = endpoints_of(settings.wayback_server or WAYBACK_MACHINE)
        self._host = host_of(self._cdx)
        self._is_theirs = _is_internet_archive(settings)
        self._delay = max(settings.delay, LEAST_DELAY if self._is_theirs else 0.0)
        self._list_delay = LEAST_LIST_DELAY * (1.0 if self._is_theirs else min(1.0, settings.delay))
        self._client = client
        self._is_proven = is_proven
        self._route: Route | None = None
        self._turn = asyncio.Lock()
        self._strikes = 0
        # A run that was killed may have asked a moment ago.
        self._ready_at, self._list_at = (now() + self._delay, now() + self._list_delay) if is_proven else (0.0, 0.0)

    async def list(self, query: CdxQuery) -> CdxAnswer:
        """Raises `Refused` or `Broken`, and `UserError` if the server shows at once that it is none of the kind."""
        try:
            reply = await self._get(f"{self._cdx}?{query.spelled}", responses.LISTING_LIMIT)
            answer = await self._read_list(query, reply)
        except Refused as failure:
            if self._is_proven or isinstance(failure, Broken) or failure.fate is Fate.WITHHELD:
                raise
            raise UserError(f"{self._cdx} is no CDX server: {failure.detail}. {_ADVICE}") from None
        self._is_proven = True
        return answer

    async def fetch(self, url: str, time: float) -> Document:
        """The capture as its site sent it, or the nearest one if the archive has lost it. Raises as `list` does."""
        address = f"{self._replay}/{replays.stamp_of(time)}id_/{url}"
        for _ in range(NEAREST_HOPS):
            reply = await self._get(address)
            if reply.status not in responses.REDIRECTS or replays.captured_at(reply):
                return await asyncio.to_thread(self._read_capture, url, time, reply)
            with suppress(ValueError):
                address = join_url(address, responses.location_of(reply))
            original = replays.original_of(address) or ""
            if not (address.startswith(f"{self._replay}/") and "id_/" in address and _is_same(original, url)):
                break
        raise Refused(Fate.NOT_ARCHIVED, "the archive redirects from its capture")

    async def _read_list(self, query: CdxQuery, reply: Document) -> CdxAnswer:
        body = (await asyncio.to_thread(responses.decoded, reply, responses.LISTING_LIMIT)).body
        if reply.status >= 400 and replays.is_exclusion(reply):
            raise Refused(Fate.WITHHELD, "it lists no captures of the site")
        if (reply.status == 404 and b"No Captures found" in body) or (query.counts_pages and reply.status >= 400):
            return CdxAnswer([], [])
        if reply.status != 200:
            target = f", which leads to {location[:200]}" if (location := responses.location_of(reply)) else ""
            raise Refused(Fate.HTTP_ERROR, f"it answered a query with status {reply.status}{target}")
        try:
            return await asyncio.to_thread(read_cdx, query, body)
        except ValueError:
            if query.counts_pages:
                return CdxAnswer([], [])
            failure = Broken if self._is_proven else Refused
            raise failure(Fate.HTTP_ERROR, "its answer to a query is no list of captures") from None

    def _read_capture(self, url: str, time: float, reply: Document) -> Document:
        captured_at = replays.captured_at(responses.decoded(reply))
        if replays.is_exclusion(reply) or (reply.status == 403 and not captured_at):
            raise Refused(Fate.WITHHELD, f"status {reply.status} in the place of its capture")
        if not responses.is_page(reply.status):
            raise Refused(Fate.NOT_ARCHIVED, f"its capture has status {reply.status}")
        if self._is_theirs and not captured_at:  # elsewhere, Memento may be switched off
            raise Broken(Fate.UNAVAILABLE, "the archive sent a page of its own")
        if replays.is_cut_short(reply):
            raise Refused(Fate.UNREADABLE, "its capture is cut short")
        return Document(url, reply.body, replays.captured_headers(reply), captured_at or time, reply.status)

    async def _get(self, url: str, limit: responses.BodyLimit | None = None) -> Document:
        """An error that a single capture may cause is tried a few times. All else is waited out."""
        failures = 0
        async with self._turn:
            while True:
                asked_pause = 0.0
                try:
                    reply = await self._send(url, limit)
                except Refused as error:
                    if not isinstance(error, Broken) and error.fate in (Fate.TOO_LARGE, Fate.NOT_HTML, Fate.UNREADABLE):
                        raise
                    failure = error
                else:
                    if replays.captured_at(reply) or not (reply.status >= 500 or reply.status in (408, 429)):
                        self._strikes, self.problem, self.failing_since = 0, None, None
                        return reply
                    failure = Broken(Fate.HTTP_ERROR, f"the archive answered {reply.status}")
                    throttled = PAUSE_WHEN_THROTTLED * 2 ** min(self._strikes, 5) if reply.status == 429 else 0.0
                    asked_pause = max(responses.retry_after(reply) or throttled, throttled * self._is_theirs)
                failures += not asked_pause
                if not (self._is_proven or isinstance(failure, Broken)):
                    self._give_up_at_start(failure, failures)
                self._strike(failure, asked_pause)
                if isinstance(failure, Broken) and failures >= TRIES:
                    raise failure

    async def _send(self, url: str, limit: responses.BodyLimit | None) -> Document:
        await asyncio.sleep(max(self.paused_until, self._ready_at, self._list_at if limit else 0.0) - now())
        if self._route is None or self._route.expires_at < now():
            self._route = await self._client.router.route(self._host, allow_private=True)  # the user has named it
        self.requests += 1
        try:
            return await self._client.get(url, self._route, limit=limit)
        finally:
            self._ready_at = now() + self._delay
            self._list_at = now() + self._list_delay if limit else self._list_at

    def _give_up_at_start(self, failure: Refused, failures: int) -> None:
        if failures >= TRIES or not isinstance(failure, Unreachable):
            advice = "Check the network and --wayback-server, and run the command again."
            raise UserError(f"The archive at {self._host} cannot be reached: {failure.detail}. {advice}")

    def _strike(self, failure: Refused, asked_pause: float) -> None:
        may_be_the_captures = isinstance(failure, Broken) and failure.fate is Fate.NETWORK_ERROR
        doublings = min(10, self._strikes - may_be_the_captures * 2 * TRIES)
        pause = min(asked_pause, LONGEST_ASKED_PAUSE) or min(LONGEST_PAUSE, FIRST_PAUSE * 2.0**doublings)
        self._strikes += 1
        self.paused_until, self.problem = now() + pause, failure.detail
        self.failing_since = None if asked_pause else self.failing_since or now()
        if asked_pause >= PAUSE_WHEN_THROTTLED:
            log.warning(f"Waiting {spell_time(pause)}: {failure.detail}.")


def _is_same(original: str, url: str) -> bool:
    """To an archive, which pays no heed to case."""
    return original.count("/") > 2 and fold(original.lower(), keep_views=True) == fold(url.lower(), keep_views=True)
