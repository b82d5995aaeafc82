"""A shard's part of an import. It reads the files that the driver hands it, and stores the pages of its own sites.

A stretch counts as read once the owner of each of its documents has committed it. If either dies, the stretch is read
again, which changes nothing.
"""

import asyncio
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine, Hashable
from contextlib import AsyncExitStack, closing
from operator import attrgetter
from typing import Any, TypeVar

from blogtrawl.crawler.cluster.messages import Away, Peers
from blogtrawl.crawler.cluster.plan import by_owner
from blogtrawl.crawler.folder import orders
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.intake.reading import Bookmark, Reader, Stretch
from blogtrawl.crawler.intake.run import Request, check_room, open_downloader
from blogtrawl.crawler.intake.sources import SourceFile
from blogtrawl.crawler.intake.storing import open_store
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document, UserError
from blogtrawl.storage.writing.database import Database

Result = TypeVar("Result")

POLL_SECONDS = 20.0  # well within the time that a call may take
AWAY_SECONDS = 1.0


class ShardImport:
    def __init__(self, folder: Folder, request: Request, shards: int, peers: Peers) -> None:
        self.request = request
        self._folder, self._shards, self._peers = folder, shards, peers
        self._stack = AsyncExitStack()
        self._jobs: dict[int | None, tuple[Hashable, asyncio.Task[Any]]] = {}  # by lane

    async def open(self, processes: int) -> None:
        settings = self.request.settings.changed({"processes": processes})
        async with AsyncExitStack() as stack:
            stack.enter_context(self._folder.writer_lock())
            self._store = await stack.enter_async_context(open_store(self._folder, settings, self.request.blogs_only))
            web = await stack.enter_async_context(open_downloader(self.request))
            self._readers: dict[int, Reader] = defaultdict(
                lambda: self._stack.enter_context(closing(Reader(web, self.request.blogs_only)))
            )
            await self._store.commit(self._obey)
            self._stack = stack.pop_all()

    async def close(self) -> None:
        for _, task in self._jobs.values():
            task.cancel()
        await asyncio.gather(*(task for _, task in self._jobs.values()), return_exceptions=True)
        await self._stack.aclose()

    async def read(self, lane: int, source: SourceFile, start: Bookmark) -> Stretch | UserError | None:
        return await self._poll(lane, (source, start), lambda: self._read_and_deliver(lane, source, start))

    async def settle(self) -> bool | UserError | None:
        async def work() -> bool:
            await self._store.finish()
            return True

        return await self._poll(None, None, work)

    async def take(self, documents: list[Document]) -> Counter[str] | UserError:
        try:
            check_room(self._folder, self.request)
            tally = await self._store.take(documents)
            await self._store.commit(Database.sync)  # the mark lies on another disk, and must not outlast the pages
        except (UserError, sqlite3.Error) as error:  # raised, it would pass for a shard that is away
            return UserError(f"A shard cannot store its pages: {error}")
        return tally

    async def _obey(self, db: Database) -> None:
        frontier = await Frontier.open(db, self.request.settings)
        await orders.apply_all(self._folder, db, frontier)
        self._store.blocked = frontier.bounds.blocked

    async def _poll(
        self, lane: int | None, key: Hashable, work: Callable[[], Coroutine[Any, Any, Result]]
    ) -> Result | UserError | None:
        """The result of work that may outlast a call, or None to be asked again."""
        if lane in self._jobs and self._jobs[lane][0] != key:  # left by a driver that died
            self._jobs.pop(lane)[1].cancel()
            if lane is not None:
                self._readers.pop(lane).close()
        if lane not in self._jobs:
            self._jobs[lane] = key, asyncio.create_task(work())
        task: asyncio.Task[Result] = self._jobs[lane][1]
        await asyncio.wait([task], timeout=POLL_SECONDS)
        if not task.done():
            return None
        self._jobs.pop(lane, None)
        error = task.exception()
        return error if isinstance(error, UserError) else task.result()

    async def _read_and_deliver(self, lane: int, source: SourceFile, start: Bookmark) -> Stretch:
        stretch = await self._readers[lane].read(source, start)
        owned = by_owner(stretch.documents, self._shards, attrgetter("url"))
        tallies = await asyncio.gather(*(self._deliver(*each) for each in owned.items()))
        return stretch._replace(documents=[], tally=sum(tallies, stretch.tally))

    async def _deliver(self, owner: int, documents: list[Document]) -> Counter[str]:
        while True:
            try:
                answer = await self._peers.call(owner, "importing", self.request, "take", documents)
            except Away:
                await asyncio.sleep(AWAY_SECONDS)
                continue
            if isinstance(answer, UserError):
                raise answer
            return Counter(answer)
