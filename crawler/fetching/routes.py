"""From a host's name to where its requests may go.

Every request needs a `Route`, and connects only to the addresses in it. The private-address guard therefore covers
IP literals too, and a name cannot be checked as one address and then connect as another.
"""

import asyncio
import ipaddress
import socket
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import aiodns
from yarl import URL

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.fetching.failures import NoResolver, Unreachable
from blogtrawl.storage.records import Fate, Refused, UserError

DNS_SECONDS = 10.0
DNS_AT_ONCE = 256
ROUTE_SECONDS = 600.0
_NO_SUCH_HOST = (aiodns.error.ARES_ENOTFOUND, aiodns.error.ARES_ENODATA, aiodns.error.ARES_EBADNAME)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Route(NamedTuple):
    addresses: tuple[str, ...]  # empty if only the proxy can resolve the name
    proxies: dict[str, URL]  # by scheme
    expires_at: float


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        embedded = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or embedded:
            return is_public(str(inner))
        if address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


def name_of(host: str) -> str:
    """The host without its port, or the brackets of an IPv6 address."""
    return host[1 : host.index("]")] if host.startswith("[") else host.partition(":")[0]


class Router:
    def __init__(self, nameservers: list[str] | None = None) -> None:
        self._dns = aiodns.DNSResolver(nameservers, timeout=3, tries=2)
        self._turns = asyncio.Semaphore(DNS_AT_ONCE)
        self._environment = urllib.request.getproxies_environment()
        self._proxies = _read_proxies(self._environment)

    async def close(self) -> None:
        await self._dns.close()

    async def route(self, host: str, allow_private: bool) -> Route:
        direct = not self._proxies or urllib.request.proxy_bypass_environment(host, self._environment)  # type: ignore[attr-defined]
        try:
            addresses = await self.look_up(name_of(host))
        except Refused:
            if direct:
                raise
            addresses = ()
        allowed = addresses if allow_private else tuple(filter(is_public, addresses))
        # A proxy picks among the addresses itself, so all of them must do.
        if allowed != addresses and not (allowed and direct):
            raise Refused(Fate.PRIVATE_ADDRESS, f"{host} has a private address; --allow-private permits that")
        return Route(allowed, {} if direct else self._proxies, now() + ROUTE_SECONDS)

    async def look_up(self, name: str) -> tuple[str, ...]:
        if ":" in name or name.rpartition(".")[2].isdigit():
            return (name,)
        try:
            async with self._turns, asyncio.timeout(DNS_SECONDS):
                addresses = await self._addresses_of(name)
        except aiodns.error.DNSError as error:
            failure = NoResolver if error.args[0] == aiodns.error.ARES_ECONNREFUSED else Unreachable
            raise failure(Fate.NETWORK_ERROR, f"looking up {name} failed: {error.args[-1]}") from None
        except TimeoutError:
            raise Unreachable(Fate.NETWORK_ERROR, f"looking up {name} timed out") from None
        if not addresses:
            raise Refused(Fate.NO_SUCH_HOST, f"the name {name} does not resolve")
        return addresses

    async def _addresses_of(self, name: str) -> tuple[str, ...]:
        with _unless_unknown():
            answer = await self._dns.getaddrinfo(name, type=socket.SOCK_STREAM)
            return tuple(dict.fromkeys(node.addr[0].decode() for node in answer.nodes))
        # c-ares asks for both families and each search domain, and reports the last answer. That can hide a SERVFAIL.
        with _unless_unknown():
            await self._dns.query_dns(name, "A")
        return ()


@contextmanager
def _unless_unknown() -> Iterator[None]:
    try:
        yield
    except aiodns.error.DNSError as error:
        if error.args[0] not in _NO_SUCH_HOST:
            raise


def _read_proxies(environment: dict[str, str]) -> dict[str, URL]:
    proxies = {}
    for scheme in ("http", "https"):
        if not (given := environment.get(scheme) or environment.get("all")):
            continue
        try:
            proxies[scheme] = proxy = URL(given if "://" in given else f"http://{given}")
            usable = proxy.scheme in ("http", "https") and proxy.host and proxy.port
        except ValueError:
            usable = False
        if not usable:  # the value may hold a password, so the message does not quote it
            raise UserError(f"The proxy for {scheme} is no HTTP proxy. Set {scheme}_proxy to http://HOST:PORT.")
    return proxies
