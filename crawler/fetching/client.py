"""One HTTP request, within bounds of type, size and time. It follows no redirect and keeps no cookie."""

import asyncio
import socket
import ssl
import time
from collections.abc import Mapping
from contextlib import closing
from contextvars import ContextVar
from pathlib import Path
from types import TracebackType
from typing import Self

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.crawler.fetching.responses import (
    OPENING_BYTES,
    REDIRECTS,
    BodyLimit,
    check_opening,
    check_size,
    limit_for,
)
from blogtrawl.crawler.fetching.routes import Route, Router
from blogtrawl.crawler.fetching.spool import Body, Spool
from blogtrawl.crawler.fetching.wire import TolerantConnector
from blogtrawl.storage.records import Document, Fate, Refused

PRODUCT = "blogtrawl/0.1"
CONNECT_SECONDS = 15.0
KEEP_ALIVE_SECONDS = 4.0  # under Apache's five, so that we close first
HEADER_BYTES = 65_536
MOST_HEADERS = 2000
READ_AHEAD_BYTES = 32_768  # aiohttp stops reading a socket when it holds twice this
STREAM_AHEAD_BYTES = 1 << 20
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


class Client:
    def __init__(
        self, contact: str | None = None, timeout: float = 30.0, spool_in: Path | None = None, keeps_alive: bool = True
    ) -> None:
        self.router = Router()
        self.spool = Spool(spool_in)
        self.bytes_received = 0
        self._timeout = timeout
        tls = ssl.create_default_context()
        tls.set_alpn_protocols(["http/1.1"])
        self._session = aiohttp.ClientSession(
            connector=TolerantConnector(
                limit=0,
                resolver=_RouteResolver(self.router),
                use_dns_cache=False,
                keepalive_timeout=KEEP_ALIVE_SECONDS if keeps_alive else None,
                force_close=not keeps_alive,
                ssl=tls,
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": user_agent(contact), "Accept": _ACCEPT, "Accept-Encoding": "gzip"},
            timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=min(CONNECT_SECONDS, timeout / 2)),
            max_line_size=HEADER_BYTES,
            max_field_size=HEADER_BYTES,
            max_headers=MOST_HEADERS,
            read_bufsize=READ_AHEAD_BYTES,
            auto_decompress=False,  # it has no limit, and the analysis processes have the cores for it
        )
        # aiohttp would send a dropped GET again at once, within the host's delay, and has no public switch for that.
        self._session._retry_connection = False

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
        """The response, whatever its status, for `responses.decoded`. Without a `limit` its type decides.

        Raises `Refused` or a subclass.
        """
        proxy = _take(route, url)
        with closing(Body(self.spool)) as body:
            try:
                request = self._session.get(URL(url, encoded=True), headers=headers, proxy=proxy, allow_redirects=False)
                async with request as response:
                    document = Document(url, b"", _headers_of(response), time.time(), response.status)
                    limit = limit or limit_for(document)
                    await self._read(response.content, limit, body)
            except Refused:
                raise
            except Exception as error:  # whatever a response makes a library raise is that URL's failure alone
                raise self._explain(error) from None
            document.body = (await body.take())[: limit.size]
        return document

    async def open(self, url: str, route: Route, headers: Mapping[str, str]) -> tuple[Document, aiohttp.ClientResponse]:
        """A response's head, and the response itself for a body of any size. The caller reads it and closes it."""
        proxy = _take(route, url)
        timeout = aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=self._timeout)
        try:
            response = await self._session.get(
                URL(url, encoded=True),
                headers=headers,
                proxy=proxy,
                allow_redirects=False,
                timeout=timeout,
                read_bufsize=STREAM_AHEAD_BYTES,
            )
        except Refused:
            raise
        except Exception as error:
            raise self._explain(error) from None
        return Document(url, b"", _headers_of(response), time.time(), response.status), response

    async def _read(self, stream: aiohttp.StreamReader, limit: BodyLimit, body: Body) -> None:
        try:
            if limit.odd_type:
                body.add(opening := await _read_opening(stream))
                check_opening(limit, opening)
            while body.size <= limit.size and not stream.at_eof():
                body.add(await stream.readany())
        finally:
            self.bytes_received += getattr(stream, "total_bytes", 0)  # an empty body's stream keeps no count
        check_size(limit, body.size)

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
            case aiohttp.ClientOSError() | aiohttp.ServerDisconnectedError():
                return Broken(Fate.NETWORK_ERROR, "the server dropped the connection")
            case TimeoutError():
                return Broken(Fate.TOO_SLOW, f"no whole response within {self._timeout:g} s")
            case ValueError():
                return Refused(Fate.UNREADABLE, "the URL cannot be requested")
            case aiohttp.ClientResponseError():  # its status is aiohttp's invention, not the server's
                return Broken(Fate.NETWORK_ERROR, "the response is not valid HTTP, or its headers are too large")
        return Broken(Fate.NETWORK_ERROR, f"the response was cut short or garbled ({type(error).__name__})")


def _take(route: Route, url: str) -> URL | None:
    """Bind this task's next request to the route. Returns its proxy."""
    proxy = route.proxies.get(url.partition(":")[0])
    if not (proxy or route.addresses):
        raise Refused(Fate.NO_SUCH_HOST, "the host's name does not resolve")
    _addresses.set(() if proxy else route.addresses)
    return proxy


def _headers_of(response: aiohttp.ClientResponse) -> list[tuple[str, str]]:
    """Cookies come only with a redirect, which may need them to lead anywhere and is never stored."""
    return [
        (name.decode("latin-1"), value.decode("latin-1"))
        for name, value in response.raw_headers
        if response.status in REDIRECTS or name.lower() != b"set-cookie"
    ]


async def _read_opening(stream: aiohttp.StreamReader) -> bytes:
    try:
        return await stream.readexactly(OPENING_BYTES)
    except asyncio.IncompleteReadError as short:
        return short.partial
