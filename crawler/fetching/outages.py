"""Telling a dead host from a dead network, so that an outage is waited out and never counted as failures."""

import asyncio
import errno
import logging
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from yarl import URL

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.fetching.failures import NoResolver
from blogtrawl.crawler.fetching.routes import Route, Router
from blogtrawl.models.urls.sites import operator_of
from blogtrawl.storage.records import Refused

WITNESSES = 8
ADDRESSES_OF_EACH_FAMILY = 2
FRESH_SECONDS = 1.0
PROBE_SECONDS = 5.0

log = logging.getLogger(__name__)


class Witness(NamedTuple):
    """A host that has answered this crawl, or the proxy."""

    name: str
    addresses: tuple[str, ...]
    port: int
    is_proxy: bool = False


class _Testimony(Enum):
    ANSWERS = auto()
    SILENT = auto()  # which may be its own fault
    CUT_OFF = auto()  # this machine has no route to it, or reaches no name server


class NetworkWatch:
    """A probe only connects to the witnesses, and asks for nothing."""

    def __init__(self, router: Router, witnesses: Iterable[Witness]) -> None:
        self.witnesses = {operator_of(witness.name): witness for witness in witnesses}
        self.down_since: float | None = None
        self._router = router
        self._up_at = self._back_at = 0.0
        self._probe: asyncio.Task[None] | None = None

    def add_witness(self, url: str, route: Route) -> None:
        """One for each operator: its hosts tend to fail together."""
        target = URL(url, encoded=True)
        proxy = route.proxies.get(target.scheme)
        name, port = (proxy or target).raw_host or "", (proxy or target).port or 0
        addresses = (name,) if proxy else _some_of_each_family(route.addresses)
        self.witnesses[operator_of(name)] = Witness(name, addresses, port, is_proxy=bool(proxy))
        if len(self.witnesses) > WITNESSES:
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
        while await self._is_down() and self._up_at < began:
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

    async def _is_down(self) -> bool:
        """The silence of a single server is no evidence: it is likelier that the server has died."""
        witnesses = list(self.witnesses.values())
        heard = await asyncio.gather(*map(self._hear, witnesses))
        if _Testimony.ANSWERS in heard:
            return False
        servers = {witness.addresses for witness in witnesses}
        return _Testimony.CUT_OFF in heard or len(servers) > 1 or witnesses[0].is_proxy

    async def _hear(self, witness: Witness) -> _Testimony:
        try:
            await self._router.look_up(witness.name)
        except Refused as failure:
            return _Testimony.CUT_OFF if isinstance(failure, NoResolver) else _Testimony.SILENT
        heard = await asyncio.gather(*(_connect(address, witness.port) for address in witness.addresses))
        return min(heard, key=lambda testimony: testimony.value)


async def _connect(address: str, port: int) -> _Testimony:
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            transport, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, address, port)
    except OSError as error:
        has_no_route = error.errno in (errno.ENETUNREACH, errno.ENETDOWN, errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT)
        return _Testimony.CUT_OFF if has_no_route else _Testimony.SILENT
    transport.close()
    return _Testimony.ANSWERS


def _some_of_each_family(addresses: tuple[str, ...]) -> tuple[str, ...]:
    """Many machines are given IPv6 addresses that they cannot reach."""
    ipv6 = [address for address in addresses if ":" in address]
    ipv4 = [address for address in addresses if ":" not in address]
    return (*ipv4[:ADDRESSES_OF_EACH_FAMILY], *ipv6[:ADDRESSES_OF_EACH_FAMILY])
