"""One stretch of crawling, from a commit to a commit.

All that a session holds in memory derives from the folder. So whatever upsets it, be that a full disk, a removed site
or kill -9, the remedy is the same: begin another.
"""

import asyncio
import logging
import sqlite3
import time
from collections import Counter
from dataclasses import dataclass

import msgspec

from blogtrawl.crawler.analysis.messages import Setup
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.base.clock import Stopwatch, now
from blogtrawl.crawler.base.quantities import spell_time
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine import upkeep
from blogtrawl.crawler.engine.budgets import Budgets, Ending
from blogtrawl.crawler.engine.dispatch import Dispatcher
from blogtrawl.crawler.engine.settling import Settler
from blogtrawl.crawler.engine.share import Share
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.outages import NetworkWatch
from blogtrawl.crawler.fetching.wayback import Wayback
from blogtrawl.crawler.folder import orders
from blogtrawl.crawler.frontier.following import Follower
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.operators import Operators
from blogtrawl.crawler.stores.sections import SectionKeeper, settle_all
from blogtrawl.crawler.workers.supervisor import Supervisor
from blogtrawl.storage import commands
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.totals import pages_in
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import hosts, urls
from blogtrawl.storage.writing.history import note_history

# Outcomes are written in large batches while the analysis has work, and at once when it may be waiting for their links.
BUSY_STEP_SECONDS = 0.1
HUNGRY_STEP_SECONDS = 0.01
COMMIT_SECONDS = 0.5
CHORE_SECONDS = 1.0
GRACE_SECONDS = 2.0
LAST_WISHES_SECONDS = 15.0
LONGEST_OUTAGE = 3600.0

log = logging.getLogger(__name__)


@dataclass
class Parts:
    folder: Folder
    settings: Settings
    db: Database
    stored: sqlite3.Connection  # what is committed, for reads that cannot wait for the writer's thread
    control: sqlite3.Connection
    frontier: Frontier
    share: Share
    operators: Operators
    client: Client
    network: NetworkWatch
    pool: AnalysisPool
    supervisor: Supervisor | None
    stop: asyncio.Event
    wayback: Wayback | None


class Session:
    def __init__(self, parts: Parts, counts: dict[str, int], applied_command: int, paused: bool) -> None:
        self._parts = parts
        self._db = parts.db
        self._window = parts.frontier.window
        self._share = parts.share
        self._budgets = Budgets(parts.settings, counts, parts.stored)
        self._dispatcher = Dispatcher(
            parts.settings,
            parts.frontier,
            parts.client,
            parts.network,
            parts.pool,
            self._budgets,
            parts.operators,
            parts.share,
            parts.db,
            parts.wayback,
        )
        self._follower = Follower(parts.db, self._window, parts.settings.follow_every)
        self._settler = Settler(parts.db, parts.settings, parts.frontier, self._follower, self._budgets)
        self._sections = SectionKeeper(parts.db)
        self._applied_command = applied_command
        self._paused = paused
        self._has_new_labels = False
        self._needs_new_session = False
        self._activity: str | None = None
        self._is_held = False
        self._counted = Counter(milliseconds=counts.get("milliseconds", 0))
        self._offline = Stopwatch()
        self._spent_at: float | None = None
        self._committed_at = self._chores_at = 0.0

    async def run(self) -> Ending | None:
        """Crawl until there is a reason to end. None asks for a new session."""
        try:
            await self._share.begin(self._db, self._parts.frontier, self._budgets)
            while not ((ending := await self._step()) or self._needs_new_session):
                await self._rest()
            await self._wind_up()
        finally:
            await self._dispatcher.stop(grace=0)
            self._parts.network.close()
        return ending

    async def _rest(self) -> None:
        until, nap = now() + BUSY_STEP_SECONDS * self._share.pace, HUNGRY_STEP_SECONDS * self._share.pace
        await asyncio.sleep(nap)
        while now() < until and not (self._dispatcher.is_hungry or self._parts.frontier.has_slices):
            await asyncio.sleep(nap)

    async def _step(self) -> Ending | None:
        self._dispatcher.check()
        self._keep_time()
        await self._write_outcomes()
        await self._parts.frontier.admit_slices()
        await self._apply_commands()
        await self._share.take_in()
        await self._sections.tend()
        if now() - self._chores_at >= CHORE_SECONDS:
            await self._do_chores()
        await self._window.tend()
        if ending := await self._ending():
            return ending
        self._dispatcher.wake()
        if self._settler.held_hosts or now() - self._committed_at >= COMMIT_SECONDS:
            await self._commit()
        return None

    def _keep_time(self) -> None:
        wayback = self._parts.wayback
        is_offline = (wayback.failing_since if wayback else self._parts.network.down_since) is not None
        self._budgets.stopwatch.tick(was_working=not (self._dispatcher.held_because or is_offline))
        if is_offline:
            self._offline.tick(was_working=True)
        else:
            self._offline = Stopwatch()

    async def _ending(self) -> Ending | None:
        if self._parts.stop.is_set():
            return "interrupted"
        if self._offline.seconds > LONGEST_OUTAGE:
            return "offline"
        is_done = self._share.ends_when_idle and await self._has_nothing_left()
        if self._budgets.spent() == "until-posts":  # only if they are still posts once their sites are judged
            await self._settle_sections()
        spent = self._budgets.spent()
        self._spent_at = (self._spent_at or now()) if spent in ("max-pages", "until-posts") else None
        if self._spent_at and now() < self._spent_at + LAST_WISHES_SECONDS and self._dispatcher.ask_for_last_wishes():
            return None
        return spent or ("nothing-left" if is_done else None)

    async def _has_nothing_left(self) -> bool:
        """The one definition of idle. Hosts that were set aside keep their URLs for a later run."""
        parts = self._parts
        if self._window.hosts or self._window.has_queued_hosts or parts.frontier.has_slices or parts.settings.follow:
            return False
        return not (await urls.has_retries(self._db) or await hosts.awaited_host(self._db))

    async def _wind_up(self) -> None:
        await self._dispatcher.stop(GRACE_SECONDS)
        deadline = now() + GRACE_SECONDS
        while self._parts.pool.jobs and now() < deadline:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0)  # the last answers' callbacks
        await self._write_outcomes()
        await self._settle_sections()
        await self._window.close()
        await self._commit()
        await note_history(self._db, self._budgets.counts, await self._disk_bytes())
        await self._db.commit()

    async def _settle_sections(self) -> None:
        await settle_all(self._db)
        self._budgets.counts = await self._db.counts()

    async def _write_outcomes(self) -> None:
        if outcomes := self._dispatcher.take_outcomes():
            await self._settler.settle(outcomes)

    async def _commit(self) -> None:
        totals = Counter(
            requests=self._dispatcher.requests,
            bytes=self._parts.client.bytes_received,
            milliseconds=int(1000 * self._budgets.stopwatch.seconds),
        )
        await self._db.add_counts(totals - self._counted)
        self._counted = totals
        await self._window.save()
        await self._db.set_meta(
            alive_at=time.time(),
            clock=now(),
            activity=self._activity,
            is_held=self._is_held,
            witnesses=msgspec.json.encode(list(self._parts.network.witnesses.values())),
            throttles=msgspec.json.encode(self._parts.operators.paused),
            wayback_paused_until=self._parts.wayback.paused_until if self._parts.wayback else 0.0,
        )
        await self._db.commit()
        self._committed_at = now()
        self._budgets.counts = await self._db.counts()
        self._budgets.committed()
        self._settler.committed()
        self._dispatcher.wake()
        await self._share.committed(await self._has_nothing_left())

    async def _do_chores(self) -> None:
        parts = self._parts
        self._chores_at = now()
        parts.pool.check()
        await parts.frontier.reopen_due_retries()
        if parts.settings.follow:
            await self._follower.reopen_due()
        await self._window.rotate()
        parts.operators.forget_idle(now())
        self._budgets.disk_bytes = await self._disk_bytes()
        await note_history(self._db, self._budgets.counts, self._budgets.disk_bytes)
        await self._hold_or_go()
        if parts.supervisor:
            parts.supervisor.tick(pages_in(self._budgets.counts), self._has_new_labels)
            self._has_new_labels = False

    async def _disk_bytes(self) -> int:
        return await self._db.size() + self._parts.folder.model_bytes()

    async def _hold_or_go(self) -> None:
        parts = self._parts
        reason = upkeep.lacks_room(parts.folder, parts.settings) or await upkeep.wal_is_held(parts.folder, self._db)
        if self._paused:
            reason = f"by request; `blogtrawl pause {parts.folder.path} --off` goes on"
        if bool(reason) != bool(self._dispatcher.held_because):
            log.warning(f"Paused: {reason}." if reason else "Going on.")
        self._dispatcher.held_because, self._is_held = reason, bool(reason)
        self._activity = f"paused: {reason}" if reason else await self._why_idle()

    async def _why_idle(self) -> str | None:
        if self._parts.network.down_since:
            return "waiting for the network: no host that answered before can be reached"
        if (wayback := self._parts.wayback) and wayback.problem:
            return f"waiting {spell_time(max(0.0, wayback.paused_until - now()))} for the archive: {wayback.problem}"
        leased = self._window.hosts.values()
        if self._window.has_queued_hosts or any(host.is_engaged or not host.problem for host in leased):
            return None
        if host := min(leased, key=lambda host: host.ready_at, default=None) or await hosts.awaited_host(self._db):
            pause = spell_time(max(0.0, host.ready_at - now()))
            return f"waiting {pause} for {host.name}: {host.problem or 'its delay'}"
        if await urls.has_retries(self._db):
            return "waiting to try failed URLs again"
        return "waiting for the next blog to be due" if self._parts.settings.follow else None

    async def _apply_commands(self) -> None:
        parts, before, deadline = self._parts, self._applied_command, now() + CHORE_SECONDS / 4
        for seq, command in commands.pending(parts.control, before):
            if orders.needs_new_session(command):
                self._needs_new_session = True
                break
            await orders.apply(parts.folder, self._db, parts.frontier, seq, command)
            self._applied_command = seq
            self._has_new_labels |= isinstance(command, commands.SetLabels)
            if isinstance(command, commands.Pause):
                self._paused = command.paused
                await self._hold_or_go()
            if isinstance(command, commands.UseModel):
                parts.pool.set_up(await analysis_setup(parts.folder, parts.settings, self._db))
            if now() > deadline:
                break
        if self._applied_command != before:
            await self._commit()
            await self._db.sync()
            await asyncio.to_thread(orders.forget_applied, parts.folder, self._applied_command)


async def analysis_setup(folder: Folder, settings: Settings, db: Database) -> Setup:
    return Setup(str(folder.path.resolve()), settings, await db.meta("page_model"), await db.meta("link_model"))
