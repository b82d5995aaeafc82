"""The driver: once a second it tells each shard what it may do, and writes down what the shards report.

Links pass between the shards without it. It holds nothing that is not in the head's folder.
"""

import asyncio
import logging
from collections import Counter
from contextlib import closing, suppress
from typing import Protocol

import msgspec

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cluster.driver import head
from blogtrawl.crawler.cluster.driver.orders import last_seq, orders_for
from blogtrawl.crawler.cluster.driver.states import (
    ShardState,
    are_all_held,
    has_nothing_left,
    next_grants,
    read_states,
    total_counts,
)
from blogtrawl.crawler.cluster.messages import Away, Directive, FolderGone, Grant, Orders, Peers
from blogtrawl.crawler.cluster.plan import LOCAL, Plan, read_plan
from blogtrawl.crawler.engine.budgets import Budgets, Ending
from blogtrawl.crawler.folder import orders
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.workers.supervisor import Supervisor
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import read_counts
from blogtrawl.storage.shards.sample import Sample, unpack_sample
from blogtrawl.storage.writing.database import Database, open_database
from blogtrawl.storage.writing.history import note_history

TICK_SECONDS = 1.0
SAMPLE_SECONDS = 4.0
RETRY_SECONDS = 2.0
LEASE_SECONDS = 60.0  # shards that hear from no driver for so long stop asking for pages
FINISH_SECONDS = 15.0
BUDGETS = ("max_pages", "until_posts", "max_time", "max_disk")

log = logging.getLogger(__name__)


class Cluster(Peers, Protocol):
    async def start(self, plan: Plan, shard: int, may_create: bool) -> str:
        """See that the shard's actor runs where its folder is, and name that node. Raises `Away`."""

    async def dismiss(self, shard: int) -> None:
        """End the shard's actor."""


async def drive(folder: Folder, settings: Settings, stop: asyncio.Event, cluster: Cluster) -> None:
    """The caller is the folder's writer."""
    trainer = Supervisor(folder) if settings.workers else None
    async with open_database(folder) as db:
        await db.set_meta(ending=None, paused=False, settings=msgspec.json.encode(settings).decode())
        driver = Driver(folder, settings, db, await Frontier.open(db, settings), cluster)
        ending = None
        try:
            while not (stop.is_set() or (ending := await driver.tick())):
                if trainer:
                    trainer.tick(driver.sampled_pages, new_labels=False)
                with suppress(TimeoutError):
                    await asyncio.wait_for(stop.wait(), TICK_SECONDS)
        finally:
            if trainer:
                trainer.stop()
            await driver.finish(ending or "interrupted")


def _for_a_shard(settings: Settings, shards: int) -> Settings:
    bandwidth = settings.bandwidth and max(1, settings.bandwidth // shards)
    return msgspec.structs.replace(settings, bandwidth=bandwidth, **dict.fromkeys(BUDGETS))


class Driver:
    def __init__(self, folder: Folder, settings: Settings, db: Database, frontier: Frontier, cluster: Cluster) -> None:
        self._folder = folder
        self._settings = settings
        self._shard_settings = _for_a_shard(settings, read_plan(folder).shards)
        self._db = db
        self._frontier = frontier
        self._cluster = cluster
        self._plan = read_plan(folder)
        self._states = read_states(folder, self._plan)
        for state in self._states:
            state.away = None
            if state.report:  # new settings may give an idle shard work
                state.report.checkpoint = state.report.failure = None
        self._started: set[int] = set()
        self._calls: dict[int, asyncio.Task[None]] = {}
        self._samples: dict[int, Sample] = {}
        self._sampled_at = [0.0] * self._plan.shards
        self._history_at = 0.0
        self._is_held = False
        with closing(folder.read()) as stored:
            counts = read_counts(stored)
            self._budgets = Budgets(settings, counts, stored)  # only `spent` is asked, which reads no file

    @property
    def sampled_pages(self) -> int:
        return sum(state.sampled.taken for state in self._states)

    async def tick(self) -> Ending | None:
        await orders.apply_all(self._folder, self._db, self._frontier)
        await self._follow_rebuilds()
        is_paused = bool(await self._db.meta("paused"))
        self._is_held = is_paused or are_all_held(self._states)
        self._budgets.stopwatch.tick(was_working=not self._is_held)
        grants = next_grants(self._states, self._settings)
        answered = [shard for shard in range(self._plan.shards) if shard not in self._calls]
        for shard in answered:
            held, grant = self._states[shard].held, grants[shard]
            self._states[shard].held = Grant(
                max(held.pages or 0, grant.pages or 0), max(held.posts or 0, grant.posts or 0)
            )
        await self._write(self._activity(is_paused))  # a grant is on disk before its shard hears of it
        if ending := self._budgets.spent():
            return ending
        if has_nothing_left(self._states, last_seq(self._folder)):
            return "nothing-left"
        for shard in answered:
            self._calls[shard] = asyncio.create_task(self._steer(shard, grants[shard], is_paused))
        await asyncio.wait(self._calls.values(), timeout=TICK_SECONDS)
        for shard in [shard for shard, call in self._calls.items() if call.done()]:
            self._calls.pop(shard).result()
        return None

    async def finish(self, ending: Ending | None) -> None:
        for call in self._calls.values():
            call.cancel()
        await asyncio.gather(*self._calls.values(), return_exceptions=True)
        await self._write(None)
        await asyncio.gather(*map(self._finish_shard, range(self._plan.shards)))
        self._history_at = 0.0
        await self._db.set_meta(ending=ending)
        await self._write(None)

    async def _steer(self, shard: int, grant: Grant, is_paused: bool) -> None:
        state = self._states[shard]
        try:
            if shard not in self._started:
                state.node = await self._cluster.start(self._plan, shard, may_create=state.report is None)
                self._started.add(shard)
            state.report = await self._cluster.call(shard, "steer", self._directive(shard, grant, is_paused))
            state.held = state.report.held
            if now() - self._sampled_at[shard] >= SAMPLE_SECONDS and shard not in self._samples:
                await self._take_sample(shard)
            self._note(shard, None)
        except Away as error:
            self._started.discard(shard)
            self._note(shard, str(error))
            if isinstance(error, FolderGone):
                await self._cluster.dismiss(shard)
            await asyncio.sleep(RETRY_SECONDS)

    def _directive(self, shard: int, grant: Grant, is_paused: bool) -> Directive:
        state = self._states[shard]
        if state.report is None:  # it crawls only once the head has written down that it exists
            return Directive(state.generation, self._shard_settings, Grant(), 0.0, Orders(0, 0, is_all=False))
        seconds = 0.0 if is_paused else LEASE_SECONDS
        if self._settings.max_time:
            seconds = min(seconds, self._settings.max_time - self._budgets.stopwatch.seconds)
        given = orders_for(self._folder, shard, self._plan.shards, state.report.journal_seq)
        return Directive(state.generation, self._shard_settings, grant, seconds, given)

    async def _take_sample(self, shard: int) -> None:
        request = await head.sample_request(self._db, self._states[shard], self._states)
        self._samples[shard] = unpack_sample(await self._cluster.call(shard, "sample", request))
        self._sampled_at[shard] = now()

    async def _finish_shard(self, shard: int) -> None:
        state = self._states[shard]
        with suppress(Away, TimeoutError):
            async with asyncio.timeout(FINISH_SECONDS):
                if not state.away:
                    state.report = await self._cluster.call(shard, "finish")
                    state.held = state.report.held
                    await self._take_sample(shard)
        await self._cluster.dismiss(shard)

    def _note(self, shard: int, away: str | None) -> None:
        state = self._states[shard]
        if away != state.away:
            log.warning(f"Shard {shard} is away: {away}." if away else f"Shard {shard} is back.")
        state.away = away

    async def _follow_rebuilds(self) -> None:
        self._plan = read_plan(self._folder)
        for shard, generation in enumerate(self._plan.generations):
            if generation != self._states[shard].generation:
                if call := self._calls.pop(shard, None):
                    call.cancel()
                self._started.discard(shard)
                self._samples.pop(shard, None)
                self._states[shard] = ShardState(generation)
                log.warning(f"Rebuilding shard {shard}.")

    def _activity(self, is_paused: bool) -> str | None:
        if is_paused:
            return f"paused: by request; `blogtrawl pause {self._folder.path} --off` goes on"
        for shard, state in enumerate(self._states):
            if state.problem:
                return f"waiting for shard {shard}: {state.problem}"
        if not all(state.report and state.report.checkpoint for state in self._states):
            return "starting the shards"
        busy = [(shard, state.report) for shard, state in enumerate(self._states) if not state.is_idle]
        idle = [(shard, report) for shard, report in busy if report and report.activity]
        told = idle if len(idle) == len(busy) else [(shard, report) for shard, report in idle if report.is_held]
        return next((f"shard {shard} is {report.activity}" for shard, report in told), None)

    async def _write(self, activity: str | None) -> None:
        for shard in list(self._samples):
            await head.take_in(self._db, self._samples[shard], self._frontier.bounds.blocked)
            self._states[shard].sampled = self._samples.pop(shard).cursor
        counts = self._counts()
        self._budgets.counts = counts
        self._budgets.disk_bytes = self._folder.disk_bytes() + counts["remote-bytes"]
        await head.show(self._db, self._states, counts, activity)
        await self._db.set_meta(is_held=self._is_held)
        if now() - self._history_at >= 1:
            self._history_at = now()
            await note_history(self._db, counts, self._budgets.disk_bytes)
        await self._db.commit()

    def _counts(self) -> Counter[str]:
        counts = total_counts(self._states)
        counts["milliseconds"] = int(1000 * self._budgets.stopwatch.seconds)
        if self._plan.address != LOCAL:  # those lie within the head's folder
            counts["remote-bytes"] = sum(state.report.disk_bytes for state in self._states if state.report)
        return counts
