"""Fetching a few URLs that the user typed, with a crawl's manners and no crawl folder."""

import asyncio
from collections.abc import Iterable, Iterator

from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.fetching.chains import Chain
from blogtrawl.crawler.fetching.challenges import challenge_in
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.models.formats.robots import MAX_CRAWL_DELAY, Robots
from blogtrawl.models.urls.sites import host_of, origin_of
from blogtrawl.storage.records import Document, Fate, Refused


def fetch_documents(
    urls: Iterable[str], settings: Settings | None = None, limit: responses.BodyLimit | None = None
) -> Iterator[Document | tuple[str, Refused]]:
    """For each normalised URL, the page that it leads to, or the URL and why there is none."""
    visitor = _Visitor(settings or Settings())
    for url in urls:
        try:
            yield run_blocking(visitor.fetch(url, limit))
        except Refused as refusal:
            yield url, refusal


class _Visitor:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._typed_hosts: set[str] = set()
        self._robots: dict[str, Robots] = {}
        self._answered_at: dict[str, float] = {}

    async def fetch(self, url: str, limit: responses.BodyLimit | None) -> Document:
        self._typed_hosts.add(host_of(url))
        async with Client(self._settings.contact, self._settings.timeout) as client:
            response = await self._follow(client, url, limit)
        if not responses.is_page(response.status):
            raise responses.status_failure(response.status)
        return responses.decoded(response, limit)

    async def _follow(self, client: Client, url: str, limit: responses.BodyLimit | None) -> Document:
        chain = Chain()
        for _ in range(responses.MAX_HOPS + 1):
            delay = self._settings.delay
            if limit is not responses.ROBOTS_LIMIT:
                delay = max(delay, await self._check_robots(client, url))
            response = await self._get(client, url, chain, delay, limit)
            if challenge := challenge_in(response):
                raise challenge
            if response.status not in responses.REDIRECTS:
                return response
            chain.take_cookies(response)
            url = responses.redirect_target(response)
        raise Refused(Fate.TOO_MANY_REDIRECTS, f"more than {responses.MAX_HOPS} redirects")

    async def _check_robots(self, client: Client, url: str) -> float:
        """The delay that robots.txt asks for. Raises `Refused` if it forbids the URL."""
        origin = origin_of(url)
        if origin not in self._robots:
            response = await self._follow(client, f"{origin}/robots.txt", responses.ROBOTS_LIMIT)
            if (text := responses.robots_text(response)) is None:
                raise Refused(Fate.ROBOTS, f"robots.txt answered {response.status}; try again later")
            self._robots[origin] = Robots(text)
        robots = self._robots[origin]
        if not robots.allows(url):
            raise Refused(Fate.ROBOTS, "robots.txt forbids it")
        if (delay := robots.delay or 0.0) > MAX_CRAWL_DELAY:
            raise Refused(Fate.ROBOTS, f"robots.txt asks for a pause of {delay:g} s")
        return delay

    async def _get(
        self, client: Client, url: str, chain: Chain, delay: float, limit: responses.BodyLimit | None
    ) -> Document:
        host = host_of(url)
        route = await client.router.route(host, self._settings.allow_private or host in self._typed_hosts)
        await asyncio.sleep(max(0.0, self._answered_at.get(host, 0.0) + delay - now()))
        try:
            return await client.get(url, route, chain.headers_for(url), limit)
        finally:
            self._answered_at[host] = now()
