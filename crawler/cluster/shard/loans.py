"""Lending a host's turn. A redirect of robots.txt can lead a shard to a host that is another's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cluster.messages import Away, Peers
from blogtrawl.crawler.fetching.failures import Broken
from blogtrawl.crawler.frontier.window import Window
from blogtrawl.models.formats.robots import MAX_CRAWL_DELAY, Robots
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import Fate
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import hosts

ASK_SECONDS = 0.1
LONGEST_WAIT = 2 * MAX_CRAWL_DELAY


class _Loan(NamedTuple):
    borrower: int | None  # None in the pause after the request
    until: float  # a borrower that dies does not keep the host
    pause: float


class Lender:
    def __init__(self, db: Database, window: Window, settings: Settings) -> None:
        self._db = db
        self._window = window
        self._settings = settings
        self._loans: dict[str, _Loan] = {}

    def lent_until(self, host: str) -> float | None:
        loan = self._loans.get(host)
        return now() + ASK_SECONDS if loan and loan.until > now() else None

    async def lend(self, host: str, borrower: int) -> float:
        """The seconds before the borrower should ask again. With 0 the turn is the borrower's."""
        pause = await self._pause_of(host)
        self._loans = {name: loan for name, loan in self._loans.items() if loan.until > now()}
        if host in self._loans and self._loans[host].borrower != borrower:
            return ASK_SECONDS
        self._loans[host] = _Loan(borrower, now() + self._settings.timeout + pause + 1, pause)
        ready_at = await hosts.ready_at(self._db, name_id(host))
        if leased := self._window.hosts.get(name_id(host)):
            if leased.busy:
                return ASK_SECONDS
            if leased.ready_at <= now() + ASK_SECONDS:  # this very loan keeps putting it off by so much
                await asyncio.sleep(ASK_SECONDS)
                return 0.0
            ready_at = leased.ready_at
        return max(0.0, ready_at - now())

    def take_back(self, host: str, borrower: int) -> None:
        if (loan := self._loans.get(host)) and loan.borrower == borrower:
            self._loans[host] = _Loan(None, now() + loan.pause, loan.pause)

    async def _pause_of(self, host: str) -> float:
        files = await hosts.stored_robots(self._db, [f"http://{host}", f"https://{host}"])
        asked = [min(Robots(text).delay or 0.0, MAX_CRAWL_DELAY) for *_, text in files]
        return max([self._settings.delay, *asked])


@asynccontextmanager
async def borrowed(peers: Peers, owner: int, borrower: int, host: str) -> AsyncIterator[None]:
    """An owner that is away is waited for, as the crawl cannot end without it anyway."""
    try:
        while wait := await _ask(peers, owner, borrower, host):
            if wait > LONGEST_WAIT:
                raise Broken(Fate.HTTP_ERROR, f"its robots.txt leads to {host}, which is failing")
            await asyncio.sleep(min(wait, 1.0))
        yield
    finally:
        with suppress(Away, TimeoutError):
            await asyncio.wait_for(peers.call(owner, "take_back", host, borrower), 1.0)


async def _ask(peers: Peers, owner: int, borrower: int, host: str) -> float:
    try:
        return float(await peers.call(owner, "lend", host, borrower))
    except Away:
        return 1.0
