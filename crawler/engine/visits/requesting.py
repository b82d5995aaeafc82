"""One request of one host: the look-up before it, the pause after it, and the strike if the host fails."""

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.crawler.fetching.outages import NetworkWatch
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.crawler.frontier.hosts.operators import Operators
from blogtrawl.storage.records import Document, Fate, Refused
from blogtrawl.storage.rows import Trouble


class Outage(Exception):
    """The attempt failed because the network was down, and does not count."""


class Requester:
    def __init__(
        self, settings: Settings, frontier: Frontier, client: Client, network: NetworkWatch, operators: Operators
    ) -> None:
        self.requests = 0
        self._settings = settings
        self._frontier = frontier
        self._client = client
        self._network = network
        self._operators = operators

    async def find_route(self, host: Host) -> Refused | None:
        """Returns why there is none, unless the network is to blame."""
        began = now()
        allow_private = self._settings.allow_private or host.name in self._frontier.typed_hosts
        try:
            host.route = await self._client.router.route(host.name, allow_private)
        except Refused as failure:
            if failure.fate is not Fate.PRIVATE_ADDRESS and await self._network.was_down(began):
                return None
            # A name that has given pages and no longer resolves may well come back.
            if isinstance(failure, Unreachable) or (failure.fate is Fate.NO_SUCH_HOST and host.yields.pages):
                self.strike(host, failure)
            else:
                host.refusal = failure
            return failure
        return None

    async def get(
        self, host: Host, url: str, headers: dict[str, str], limit: responses.BodyLimit | None = None
    ) -> Document:
        """Raises `Outage`, or `Refused` or a subclass."""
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
                raise Outage from failure
            raise
        finally:
            self.pause(host)
        self._network.heard()
        if host.requests == 1:
            self._network.add_witness(url, host.route)
        if response.status == 429:
            self._operators.note_throttled(host, now(), responses.retry_after(response))
        elif responses.is_page(response.status) and not limit:
            self._operators.note_page(host)
        return response

    def pause(self, host: Host) -> None:
        delay = max(self._settings.delay, host.crawl_delay)
        host.ready_at = max(host.ready_at, now() + delay + host.slowdown)

    def strike(
        self, host: Host, failure: Refused, trouble: Trouble = Trouble.FAILING, asked_pause: float = 0.0
    ) -> None:
        host.strike(failure, trouble, now(), asked_pause)
        self._frontier.window.touch(host, save=True)
