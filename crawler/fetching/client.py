"""One HTTP request, within bounds of type, size and time. It follows no redirect and keeps no cookie."""

import asyncio
import socket
import ssl
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack
from contextvars import ContextVar
from types import TracebackType
from typing import Self

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.crawler.fetching.responses import BodyLimit, body_limit, too_large
from blogtrawl.crawler.fetching.routes import Route, Router
from blogtrawl.storage.records import Document, Fate, Refused

PRODUCT = "blogtrawl/0.1"
CONNECT_SECONDS = 15.0
KEEP_ALIVE_SECONDS = 4.0  # under Apache's five, so that we close first
HEADER_BYTES = 65_536
LARGE_BODY_BYTES = 1_000_000
LARGE_BODIES_AT_ONCE = 8
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.5"

_addresses: ContextVar[tuple[str, ...]] = ContextVar("addresses")


def user_agent(contact: str | None) -> str:
    return f"{PRODUCT} (research crawler; +{contact})" if contact else f"{PRODUCT} (research crawler)"


class _RouteResolver(AbstractResolver):
    """Answers with the addresses of the request's route. With none, the name is the user's proxy."""

    def __init__(self, router: Router) -> None:
        self._router = router

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        try:
            addresses = _addresses.get() or await self._router.look_up(host)
        except Refused as failure:
            raise Unreachable(Fate.NETWORK_ERROR, f"the proxy is out of reach: {failure.detail}") from None
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in addresses
        ]

    async def close(self) -> None:
        """The router belongs to the client."""


async def _send_once(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """aiohttp sends a dropped GET again at once, which would break the host's delay."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise Broken(Fate.NETWORK_ERROR, "the server dropped the connection") from error


class Client:
    def __init__(self, contact: str | None = None, timeout: float = 30.0) -> None:
        self.router = Router()
        self.bytes_received = 0
        self._timeout = timeout
        self._large_bodies = asyncio.Semaphore(LARGE_BODIES_AT_ONCE)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0,
                resolver=_RouteResolver(self.router),
                use_dns_cache=False,
                keepalive_timeout=KEEP_ALIVE_SECONDS,
                ssl=ssl.create_default_context(),
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": user_agent(contact), "Accept": _ACCEPT},
            timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=min(CONNECT_SECONDS, timeout / 2)),
            max_line_size=HEADER_BYTES,
            max_field_size=HEADER_BYTES,
            middlewares=(_send_once,),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        await self._session.close()
        await self.router.close()

    async def get(
        self, url: str, route: Route, headers: Mapping[str, str] | None = None, limit: BodyLimit | None = None
    ) -> Document:
        """The response, whatever its status. Without a `limit` its type decides. Raises `Refused` or a subclass."""
        proxy = route.proxies.get(url.partition(":")[0])
        if not (proxy or route.addresses):
            raise Refused(Fate.NO_SUCH_HOST, "the host's name does not resolve")
        _addresses.set(() if proxy else route.addresses)
        try:
            request = self._session.get(URL(url, encoded=True), headers=headers, proxy=proxy, allow_redirects=False)
            async with request as response:
                body = await self._read(response, limit or body_limit(response.status, response.content_type))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise self._explain(error) from None
        kept = [
            (name.decode("latin-1"), value.decode("latin-1"))
            for name, value in response.raw_headers
            if name.lower() != b"set-cookie"
        ]
        return Document(url, body, kept, time.time(), response.status)

    async def _read(self, response: aiohttp.ClientResponse, limit: BodyLimit) -> bytes:
        """Read in steps and count decoded bytes: a small gzip body can unpack to gigabytes."""
        chunks, size = [], 0
        async with AsyncExitStack() as held:
            held.callback(self._count_bytes, response)
            while size <= limit.size and (chunk := await response.content.readany()):
                if size <= LARGE_BODY_BYTES < size + len(chunk):
                    await held.enter_async_context(self._large_bodies)
                chunks.append(chunk)
                size += len(chunk)
        if size > limit.size and not limit.cut:
            raise too_large(limit)
        return b"".join(chunks)[: limit.size]

    def _count_bytes(self, response: aiohttp.ClientResponse) -> None:
        if response.content is not aiohttp.EMPTY_PAYLOAD:
            self.bytes_received += response.content.total_raw_bytes

    def _explain(self, error: Exception) -> Refused:
        # aiohttp's own messages can quote the proxy's address with its password, so they are not passed on whole.
        match error:
            case aiohttp.ClientConnectorCertificateError():
                reason = getattr(error.certificate_error, "verify_message", "it is not valid")
                return Refused(Fate.TLS_ERROR, f"the certificate was refused: {reason}")
            case aiohttp.ClientSSLError():
                return Refused(Fate.TLS_ERROR, f"the TLS handshake failed: {error.os_error}")
            case aiohttp.ClientProxyConnectionError():
                return Unreachable(Fate.NETWORK_ERROR, "the proxy is out of reach")
            case aiohttp.ClientHttpProxyError():
                return Unreachable(Fate.NETWORK_ERROR, f"the proxy answered {error.status}")
            case aiohttp.ClientConnectorError():
                return Unreachable(Fate.NETWORK_ERROR, f"cannot connect: {error.os_error.strerror or 'no answer'}")
            case aiohttp.ConnectionTimeoutError():
                return Unreachable(Fate.NETWORK_ERROR, "connecting timed out")
            case TimeoutError():
                return Broken(Fate.TOO_SLOW, f"no whole response within {self._timeout:g} s")
            case ValueError():
                return Refused(Fate.UNREADABLE, "the URL cannot be requested")
            case aiohttp.ClientResponseError():  # its status is aiohttp's invention, not the server's
                return Broken(Fate.NETWORK_ERROR, "the response is not valid HTTP, or its headers are too large")
        return Broken(Fate.NETWORK_ERROR, f"the response was cut short or garbled ({type(error).__name__})")
