"""A shard as the others see it. Ray makes an actor of this class; all that it knows after a restart is its folder."""

import asyncio
import logging
from contextlib import closing, suppress

from msgspec.structs import replace

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings, save_settings
from blogtrawl.crawler.cluster.messages import Away, Directive, FolderGone, Grant, Peers, Report
from blogtrawl.crawler.cluster.plan import Plan
from blogtrawl.crawler.cluster.shard import disk
from blogtrawl.crawler.cluster.shard.importing import ShardImport
from blogtrawl.crawler.cluster.shard.share import ShardShare
from blogtrawl.crawler.engine.run import run_engine
from blogtrawl.crawler.folder.status import HOSTS_SHOWN
from blogtrawl.crawler.intake.run import Request
from blogtrawl.storage.queries.frontier import UNLISTED_HOSTS, count_troubled_hosts, troubled_hosts
from blogtrawl.storage.queries.learning import newest_seq
from blogtrawl.storage.queries.stored import read_counts, read_meta
from blogtrawl.storage.queries.totals import pages_in, usable_posts_in
from blogtrawl.storage.shards import journal, outbox, sample

LINKS_WAIT_SECONDS = 10.0
RESTART_SECONDS = 5.0

log = logging.getLogger(__name__)


class Shard:
    def __init__(self, plan: Plan, shard: int, place: disk.Place, processes: int, peers: Peers) -> None:
        self._folder = place.here()
        self._generation = plan.generations[shard]
        self._share = ShardShare(shard, plan.shards, self._generation, peers)
        self._processes = processes
        self._engine: asyncio.Task[None] | None = None
        self._stop = asyncio.Event()
        self._steering = asyncio.Lock()
        self._failure: str | None = None
        self._import: ShardImport | None = None
        self._peers = peers

    async def steer(self, directive: Directive) -> Report:
        async with self._steering:
            if directive.generation != self._generation or not self._folder.exists():
                await self._stop_engine()
                raise FolderGone("its folder is gone")
            if directive.settings != self._share.settings:
                await self._stop_engine()
                self._share.settings = directive.settings
            if directive.orders.last != directive.orders.after:
                await asyncio.to_thread(disk.take_orders, self._folder, directive.orders)
            self._share.grant, self._share.granted_until = directive.grant, now() + directive.seconds
            # No request goes out before the shard knows of every site that was ever blocked.
            if self._engine is None and directive.orders.is_all:
                await self._stop_engine()  # the import of a driver that died
                self._stop = asyncio.Event()
                self._engine = asyncio.create_task(self._keep_crawling(directive.settings))
            return self._report()

    async def finish(self) -> Report:
        async with self._steering:
            self._share.grant, self._share.granted_until = Grant(), 0.0
            await self._stop_engine()
            return self._report()

    async def importing(self, request: Request, method: str, *arguments: object) -> object:
        """Call a method of this shard's `ShardImport`, which holds the folder in the engine's place."""
        async with self._steering:
            if not (self._import and self._import.request == request):
                await self._stop_engine()
                begun = ShardImport(self._folder, request, self._share.shards, self._peers)
                await begun.open(request.settings.processes or self._processes)
                self._import = begun
        return await getattr(self._import, method)(*arguments)

    async def links_for(self, shard: int, after: int) -> outbox.Batch:
        """The next committed outbox. Waits a while if there are none."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LINKS_WAIT_SECONDS):
                while not ((checkpoint := self._share.checkpoint) and checkpoint.sent[shard] > after):
                    await self._share.next_commit.wait()
        with closing(self._folder.read()) as stored:
            return outbox.read_batch(stored, shard, after)

    async def sample(self, request: sample.SampleRequest) -> bytes:
        return await asyncio.to_thread(sample.packed_sample, self._folder, request)

    async def lend(self, host: str, borrower: int) -> float:
        if self._share.lender is None:
            raise Away("its engine is not running")
        return await self._share.lender.lend(host, borrower)

    async def take_back(self, host: str, borrower: int) -> None:
        if self._share.lender:
            self._share.lender.take_back(host, borrower)

    async def _keep_crawling(self, settings: Settings) -> None:
        while not self._stop.is_set():
            try:
                own = replace(settings, processes=settings.processes or self._processes)
                with self._folder.writer_lock():
                    save_settings(self._folder, own)
                    await run_engine(self._folder, own, self._share, self._stop)
            except Exception as error:
                log.exception("The engine failed")
                self._failure = f"its engine failed ({error})"
            self._share.end()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stop.wait(), RESTART_SECONDS)

    async def _stop_engine(self) -> None:
        if self._engine:
            self._stop.set()
            await self._engine
            self._engine = None
        if self._import:
            await self._import.close()
            self._import = None

    def _report(self) -> Report:
        """With no `await`, so that the checkpoint, the queue and the grant are of one moment."""
        folder, share = self._folder, self._share
        with closing(folder.read()) as stored:
            counts, meta, troubled = read_counts(stored), read_meta(stored), troubled_hosts(stored, HOSTS_SHOWN)
            counts[UNLISTED_HOSTS] = count_troubled_hosts(stored) - len(troubled)
        with closing(folder.read_control()) as control:
            has_orders = journal.last_seq(control) > share.applied_command
        if checkpoint := share.checkpoint:
            checkpoint = replace(checkpoint, is_idle=checkpoint.is_idle and not has_orders)
            self._failure = None
        pages, posts = share.taken() or (pages_in(counts), usable_posts_in(counts, share.settings.lang))
        return Report(
            counts=counts,
            held=Grant(max(pages, share.grant.pages or 0), max(posts, share.grant.posts or 0)),
            journal_seq=disk.journal_seq(folder),
            newest_seq=newest_seq(folder),
            disk_bytes=folder.disk_bytes(),
            checkpoint=checkpoint,
            activity=meta.get("activity"),
            failure=self._failure,
            troubled=troubled,
            is_held=bool(meta.get("is_held")),
        )
