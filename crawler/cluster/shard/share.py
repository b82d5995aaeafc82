"""A shard's part of the crawl: its own sites, within its grant. The engine calls this at its seams."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from importlib.metadata import version
from operator import attrgetter

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cluster.messages import Away, Checkpoint, Grant, Peers
from blogtrawl.crawler.cluster.plan import by_owner, owns_host, shard_of
from blogtrawl.crawler.cluster.shard import parcels
from blogtrawl.crawler.cluster.shard.loans import Lender, borrowed
from blogtrawl.crawler.cluster.shard.parcels import Parcel
from blogtrawl.crawler.engine.budgets import Budgets
from blogtrawl.crawler.engine.share import Share
from blogtrawl.crawler.folder import orders
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.queries.totals import pages_in, usable_posts_in
from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.shards import handover, outbox
from blogtrawl.storage.writing.database import Database

BATCHES_HELD = 4
CALLS_PER_SECOND = 50  # for links, to all other shards together
AWAY_SECONDS = 1.0


class ShardShare(Share):
    ends_when_idle = False
    pace = 4  # links come once a commit anyway, and larger steps cost less for each page

    def __init__(self, number: int, shards: int, generation: int, peers: Peers) -> None:
        self.shards = shards
        self.settings = Settings()
        self.grant = Grant()
        self.granted_until = 0.0
        self.checkpoint: Checkpoint | None = None
        self.applied_command = 0  # as of `checkpoint`
        self.lender: Lender | None = None
        self.next_commit = asyncio.Event()
        self._number = number
        self._generation = generation
        self._peers = peers
        self._budgets: Budgets | None = None
        self._fetchers: list[asyncio.Task[None]] = []

    async def begin(self, db: Database, frontier: Frontier, budgets: Budgets) -> None:
        self.end()
        self._db, self._frontier, self._budgets = db, frontier, budgets
        self.lender = Lender(db, frontier.window, self.settings)
        self._sent = await outbox.last_sent(db, self.shards)
        self._received = await outbox.last_received(db, self.shards)
        await self._hand_over(db)
        self._inbox: asyncio.Queue[tuple[int, outbox.Batch]] = asyncio.Queue(BATCHES_HELD)
        others = (shard for shard in range(self.shards) if shard != self._number)
        self._fetchers = [asyncio.create_task(self._fetch_links(shard)) for shard in others]

    def end(self) -> None:
        for fetcher in self._fetchers:
            fetcher.cancel()
        self.checkpoint = self.lender = self._budgets = None

    async def keep(self, db: Database, found: list[UrlRow]) -> list[UrlRow]:
        owned = by_owner(found, self.shards, attrgetter("url"))
        ours = owned.pop(self._number, [])
        await self._send(db, {shard: Parcel(links) for shard, links in owned.items()})
        return ours

    async def keep_seeds(self, db: Database, seeds: Sequence[str], typed: bool) -> Sequence[str]:
        owned = by_owner(seeds, self.shards, str)
        ours = owned.pop(self._number, [])
        await self._send(db, {shard: Parcel([], urls, typed) for shard, urls in owned.items()})
        return ours

    async def take_in(self) -> None:
        for _ in range(self._inbox.qsize()):
            sender, batch = self._inbox.get_nowait()
            await parcels.admit(self._frontier, batch)
            self._received[sender] = batch[-1][0]
            await outbox.note_received(self._db, self._received)

    async def committed(self, is_idle: bool) -> None:
        self.applied_command = await orders.last_applied(self._db)
        self.checkpoint = Checkpoint(is_idle, self._sent.copy(), self._received.copy())
        self.next_commit.set()
        self.next_commit.clear()

    def has_room(self) -> bool:
        if now() >= self.granted_until:
            return False
        pages, posts = self.grant.pages, self.grant.posts
        if pages is None and posts is None:
            return True
        taken = self.taken()
        return bool(taken and (pages is None or taken[0] < pages) and (posts is None or taken[1] < posts))

    def taken(self) -> tuple[int, int] | None:
        """Pages and posts, counting each request under way as one of both. None while no session runs."""
        if self._budgets is None:
            return None
        counts, under_way = self._budgets.counts, self._budgets.under_way
        return pages_in(counts) + under_way, usable_posts_in(counts, self.settings.lang) + under_way

    def turn_at(self, url: str) -> AbstractAsyncContextManager[None]:
        owner = shard_of(url, self.shards)
        return nullcontext() if owner == self._number else borrowed(self._peers, owner, self._number, host_of(url))

    def lent_until(self, host: str) -> float | None:
        return self.lender.lent_until(host) if self.lender else None

    async def _hand_over(self, db: Database) -> None:
        """A release can tell sites apart in a new way, and so give a host another owner. Its pages so far stay here."""
        release = version("blogtrawl")
        if await db.meta("owners_as_of") == release:
            return
        for host in await handover.foreign_hosts(db, partial(owns_host, self._number, self.shards)):
            for seed in await handover.seeds_on(db, host):
                await self.keep_seeds(db, [seed.url], typed=seed.host is not None)
            await self.keep(db, await handover.take_unfinished(db, host))
        await db.set_meta(owners_as_of=release)

    async def _send(self, db: Database, addressed: dict[int, Parcel]) -> None:
        rows = []
        for shard, parcel in addressed.items():
            self._sent[shard] = parcels.next_number(self._sent[shard], self._generation)
            rows.append((shard, self._sent[shard], parcels.pack(parcel)))
        await outbox.add(db, rows)

    async def _fetch_links(self, sender: int) -> None:
        inbox, after = self._inbox, self._received[sender]
        while True:
            try:
                if batch := await self._peers.call(sender, "links_for", self._number, after):
                    await inbox.put((sender, batch))
                    after = batch[-1][0]
                await asyncio.sleep(self.shards / CALLS_PER_SECOND)
            except Away:
                await asyncio.sleep(AWAY_SECONDS)
