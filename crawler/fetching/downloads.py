"""A large file on the web, read like one on disk: it is streamed, and taken up again by range wherever it breaks.

A download that the user names is no crawl, so robots.txt is not asked. The guard on private addresses holds for every
host that the user has not typed.
"""

import asyncio
import io
import logging
import re
from collections.abc import Collection, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

import aiohttp
from ada_url import URL

from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.records import Document, Fate, Refused, UserError

Result = TypeVar("Result")

FIRST_PAUSE = 1.0  # seconds; Common Crawl asks for at most one retry a second
LONGEST_PAUSE = 60.0
PATIENCE = 1800.0  # seconds of pauses without a new byte
FIRST_CONTACT_PATIENCE = 5.0  # a host that has never answered is more likely mistyped
BUFFER_BYTES = 1 << 20

_RANGE = re.compile(r"bytes (\d{1,18})-\d+/(\d{1,18})")

log = logging.getLogger(__name__)


class _Busy(Broken):
    def __init__(self, answer: Document) -> None:
        super().__init__(Fate.HTTP_ERROR, f"status {answer.status}")
        self.seconds = responses.retry_after(answer)


class Changed(Exception):
    """The file is no longer the one whose start was read."""


class Downloader:
    def __init__(self, client: Client, typed_hosts: Collection[str], allow_private: bool) -> None:
        self._client, self._typed_hosts, self._allow_private = client, typed_hosts, allow_private
        self.answered: set[str] = set()  # hosts

    async def open(self, url: str, offset: int) -> aiohttp.ClientResponse:
        """Raises `Refused` if this file cannot be had, and `UserError` if no file can."""
        headers = {"Accept": "*/*", "Accept-Encoding": "identity"} | ({"Range": f"bytes={offset}-"} if offset else {})
        for _ in range(responses.MAX_HOPS + 1):
            host = host_of(url)
            route = await self._client.router.route(host, self._allow_private or host in self._typed_hosts)
            answer, response = await self._client.open(url, route, headers)
            self.answered.add(host)
            if answer.status in (200, 206):
                return response
            response.close()
            if answer.status == 403:
                raise UserError(
                    f"{host} refuses us (status 403), so the import has stopped. If you have asked it for too much, "
                    "wait a day. The same command then goes on."
                )
            if answer.status == 416:
                raise Changed
            if answer.status == 429 or answer.status >= 500:
                raise _Busy(answer)
            if answer.status not in responses.REDIRECTS:
                await asyncio.sleep(FIRST_PAUSE)  # a wrong list must not become a flood of requests
                raise responses.status_failure(answer.status)
            # With its whole query, which may sign the request.
            url = responses.redirect_target(answer).partition("?")[0] + URL(responses.location_of(answer), url).search
        raise Refused(Fate.TOO_MANY_REDIRECTS, f"more than {responses.MAX_HOPS} redirects")


class Download(io.RawIOBase):
    """Made and cancelled on the event loop, and read in a thread."""

    def __init__(self, downloader: Downloader, url: str, version: str | None = None, size: int | None = None) -> None:
        self.version, self.size = version, size  # as they were when its start was read
        self._downloader, self._url = downloader, url
        self._loop = asyncio.get_running_loop()
        self._response: aiohttp.ClientResponse | None = None
        self._offset = self._arrived = 0  # where the reader is, and where the response is
        self._call: Future[Any] | None = None
        self._is_cancelled = False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END and self.size is None:
            self._wait(self._read(1))  # for the headers
        if whence == io.SEEK_END and self.size is None:
            raise Refused(Fate.UNREADABLE, "the server does not tell its size, so download it first")
        self._offset = max(0, offset + (0, self._offset, self.size or 0)[whence])
        return self._offset

    def readinto(self, buffer: Any) -> int:
        data = self._wait(self._read(len(buffer)))
        buffer[: len(data)] = data
        self._offset += len(data)
        return len(data)

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._call:
            self._call.cancel()
        self._hang_up()

    def _wait(self, coroutine: Coroutine[Any, Any, Result]) -> Result:
        self._call = call = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        if self._is_cancelled:
            call.cancel()
            raise CancelledError
        return call.result()

    async def _read(self, most: int) -> bytes:
        pause, waited, host = FIRST_PAUSE, 0.0, host_of(self._url)
        while self.size is None or self._offset < self.size:
            try:
                return await self._read_once(most)
            except (Broken, Unreachable) as failure:
                self._hang_up()
                seconds = max(pause, failure.seconds if isinstance(failure, _Busy) else 0)
                waited += seconds
                if waited > (PATIENCE if host in self._downloader.answered else FIRST_CONTACT_PATIENCE):
                    raise UserError(
                        f"{host} gives nothing ({failure.detail}), so the import has stopped. "
                        "Check the address and your connection, or wait. The same command then goes on."
                    ) from None
                if seconds > 4 * FIRST_PAUSE:
                    log.warning(f"{host}: {failure.detail}. Trying again in {seconds:.0f} s.")
            await asyncio.sleep(seconds)
            pause = min(2 * pause, LONGEST_PAUSE)
        return b""

    async def _read_once(self, most: int) -> bytes:
        if not (self._response and self._arrived <= self._offset <= self._arrived + BUFFER_BYTES):
            self._hang_up()
            self._response = await self._downloader.open(self._url, self._offset)
            self._check(self._response)
        try:
            while self._arrived < self._offset:  # a server may know no ranges
                passed = await self._response.content.readexactly(min(self._offset - self._arrived, BUFFER_BYTES))
                self._arrived += len(passed)
            data = await self._response.content.read(most)
        except (aiohttp.ClientError, OSError, EOFError):
            data = None
        if data is None or (not data and self._offset < (self.size or 0)):
            raise Broken(Fate.NETWORK_ERROR, "the connection broke")
        self._arrived += len(data)
        return data

    def _check(self, response: aiohttp.ClientResponse) -> None:
        self._arrived, size = 0, response.content_length
        if response.status == 206:
            given = _RANGE.fullmatch(response.headers.get("Content-Range", ""))
            if not given or int(given[1]) > self._offset:
                raise Refused(Fate.HTTP_ERROR, "the server sent another range than was asked for")
            self._arrived, size = int(given[1]), int(given[2])
        version = response.headers.get("ETag", "").removeprefix("W/") or response.headers.get("Last-Modified", "")
        if self.version not in (None, version) or len({self.size, size} - {None}) > 1:
            raise Changed
        self.version, self.size = version, self.size if size is None else size

    def _hang_up(self) -> None:
        if self._response:
            self._response.close()
            self._response = None
