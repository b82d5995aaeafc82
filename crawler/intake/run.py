"""An import: each reader takes one source after another, and reads on while its last stretch is being stored."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import Any, NamedTuple

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.upkeep import lacks_room
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.downloads import Downloader
from blogtrawl.crawler.intake.ledger import Imported, Ledger
from blogtrawl.crawler.intake.reading import Bookmark, Reader
from blogtrawl.crawler.intake.sources import SourceFile
from blogtrawl.crawler.intake.storing import Store, open_store
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

TICK_SECONDS = 1.0


class Request(NamedTuple):
    settings: Settings
    blogs_only: bool
    typed_hosts: frozenset[str]


class Stride(NamedTuple):
    end: Bookmark | None
    notes: list[str]
    stored: Callable[[], Awaitable[Counter[str]]]  # call it once, for the stretch's whole tally


Lane = Callable[[SourceFile, Bookmark], Awaitable[Stride]]  # a reader with its way to the stores, here or on a shard


@asynccontextmanager
async def open_downloader(request: Request) -> AsyncIterator[Downloader]:
    async with Client(request.settings.contact, request.settings.timeout) as client:
        yield Downloader(client, request.typed_hosts, request.settings.allow_private)


def check_room(folder: Folder, request: Request) -> None:
    if lacks_room(folder, request.settings):
        raise UserError(
            f"The disk of {folder.path} is nearly full (--min-free-disk). Make room; the same command then goes on."
        )


async def import_here(folder: Folder, request: Request, ledger: Ledger, report: Callable[[Imported], None]) -> None:
    """The caller is the folder's writer."""
    async with open_store(folder, request.settings, request.blogs_only) as store, open_downloader(request) as web:

        async def tick() -> None:
            await store.commit(ledger.save)
            report(ledger.imported())
            check_room(folder, request)

        await ledger.load(store.db)
        with closing(Reader(web, request.blogs_only)) as reader:
            await run_lanes([partial(_read_here, reader, store)], ledger, tick)
        await store.finish()


async def _read_here(reader: Reader, store: Store, source: SourceFile, start: Bookmark) -> Stride:
    stretch = await reader.read(source, start)

    async def stored() -> Counter[str]:
        return stretch.tally + await store.take(stretch.documents)

    return Stride(stretch.end, stretch.notes, stored)


async def run_lanes(lanes: Sequence[Lane], ledger: Ledger, tick: Callable[[], Awaitable[None]]) -> None:
    """Until all sources are read. `tick` saves the ledger."""
    waiting = iter(ledger.unfinished())
    tasks: set[asyncio.Task[None]] = set()

    def start(coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        tasks.add(task := asyncio.create_task(coroutine))
        return task

    for lane in lanes:
        start(_work_through(lane, waiting, ledger, start))
    try:
        while tasks:
            done, _ = await asyncio.wait(tasks, timeout=TICK_SECONDS, return_when=asyncio.FIRST_EXCEPTION)
            tasks -= done
            await tick()
            for task in done:
                task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _work_through(
    lane: Lane,
    waiting: Iterator[SourceFile],
    ledger: Ledger,
    start: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]],
) -> None:
    async def note(source: SourceFile, stride: Stride, earlier: asyncio.Task[None] | None) -> None:
        tally = await stride.stored()
        if earlier:
            await earlier
        ledger.note(source, stride.end, tally)

    last = None
    for source in waiting:
        mark: Bookmark | None = ledger.mark_of(source)
        while mark and not mark.is_end:
            try:
                stride = await lane(source, mark)
            except UserError:
                ledger.note_stop(source)
                if last:
                    await last
                raise
            for message in stride.notes:
                ledger.on_note(message)
            mark, earlier, last = stride.end, last, start(note(source, stride, last))
            if earlier:
                await earlier
