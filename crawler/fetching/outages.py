"""Telling a dead host from a dead network, so that an outage is waited out and never counted as failures."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

from yarl import URL

from blogtrawl.crawler.clock import now
from blogtrawl.crawler.fetching.routes import Route, Router
from blogtrawl.storage.records import Refused

WITNESSES = 8
FRESH_SECONDS = 1.0
PROBE_SECONDS = 5.0

log = logging.getLogger(__name__)

Witness = tuple[str, str, int]  # a name, the address that it answered at, and the port


class NetworkWatch:
    """The witnesses are hosts that have answered this crawl. A probe only connects to them, and asks for nothing."""

    def __init__(self, router: Router, witnesses: Iterable[Witness]) -> None:
        self.witnesses = dict.fromkeys(witnesses)
        self.down_since: float | None = None
        self._router = router
        self._up_at = self._back_at = 0.0
        self._probe: asyncio.Task[None] | None = None

    def add_witness(self, url: str, route: Route) -> None:
        target = URL(url, encoded=True)
        proxy = route.proxies.get(target.scheme)
        name, port = (proxy or target).raw_host or "", (proxy or target).port or 0
        for address in [name] if proxy else route.addresses[:2]:
            self.witnesses[name, address, port] = None
        while len(self.witnesses) > WITNESSES:
            del self.witnesses[next(iter(self.witnesses))]

    def heard(self) -> None:
        self._up_at = now()

    async def was_down(self, since: float) -> bool:
        """Whether the network is to blame for an attempt that began at `since`. Returns once it is up."""
        if not self.witnesses:
            return False
        # A response heard before the attempt began does not show that the network was still there.
        if self._probe is None and self._up_at <= max(since, now() - FRESH_SECONDS):
            self._probe = asyncio.create_task(self._wait_for_network())
        if self._probe:
            await asyncio.shield(self._probe)
        return since < self._back_at

    def close(self) -> None:
        if self._probe:
            self._probe.cancel()

    async def _wait_for_network(self) -> None:
        began, pause = now(), 0.5
        while not await self._any_answers() and self._up_at < began:
            if self.down_since is None:
                self.down_since = now()
                log.warning("No host that answered before can be reached. Waiting for the network.")
            await asyncio.sleep(pause)
            pause = min(2 * pause, PROBE_SECONDS)
        if self.down_since is not None:
            log.info("The network is back.")
            self._back_at = now()
        self.down_since = self._probe = None
        self.heard()

    async def _any_answers(self) -> bool:
        return any(await asyncio.gather(*(self._answers(*witness) for witness in self.witnesses)))

    async def _answers(self, name: str, address: str, port: int) -> bool:
        with suppress(OSError, Refused):
            async with asyncio.timeout(PROBE_SECONDS):
                await self._router.look_up(name)
                transport, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, address, port)
            transport.close()
            return True
        return False
