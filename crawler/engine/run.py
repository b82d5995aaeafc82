"""A run of a crawl: bring in new settings and commands, and hold sessions until one ends it."""

import asyncio
import logging
import resource
import sqlite3
import time
from contextlib import AsyncExitStack, closing, suppress

import msgspec

from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine import upkeep
from blogtrawl.crawler.engine.budgets import Ending
from blogtrawl.crawler.engine.session import COMMIT_SECONDS, Parts, Session, analysis_setup
from blogtrawl.crawler.engine.share import Share
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.outages import NetworkWatch, Witness
from blogtrawl.crawler.fetching.wayback import Wayback, may_keep_alive
from blogtrawl.crawler.folder import orders
from blogtrawl.crawler.frontier.bounds import FATES_BY_SETTING
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.operators import Operators, Throttle
from blogtrawl.crawler.workers.supervisor import Supervisor
from blogtrawl.models.screening.stand_ins import STAND_INS
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.frontier import PASSING_FATES
from blogtrawl.storage.queries.totals import pages_in
from blogtrawl.storage.records import Fate
from blogtrawl.storage.writing.database import Database, is_disk_failure, open_database
from blogtrawl.storage.writing.frontier import captures, hosts, seeds

HOSTS_PER_PROCESS = 1024
MOST_HOSTS = 8192  # more than one event loop can keep busy
SPARE_FILES = 200
DISK_RETRY_SECONDS = 5.0

_OF_SURVEYS = ("wayback_from", "wayback_to", "wayback_server")
_FATES_BY_SURVEYS = (Fate.NOT_ARCHIVED, Fate.OTHER_OWNER, Fate.REDIRECTED, *PASSING_FATES, *STAND_INS)

log = logging.getLogger(__name__)


async def run_engine(folder: Folder, settings: Settings, share: Share, stop: asyncio.Event) -> None:
    """Crawl until nothing is left, a budget is spent or `stop` is set. The caller holds the writer's lock."""
    supervisor = Supervisor(folder) if settings.workers else None
    is_first = True
    try:
        while True:
            try:
                if await _hold_session(folder, settings, share, supervisor, stop, is_first):
                    return
            except sqlite3.OperationalError as error:
                if not is_disk_failure(error):
                    raise
                await _wait_for_room(folder, settings, stop, error)
            is_first = False
    finally:
        if supervisor:
            supervisor.stop()


async def _hold_session(
    folder: Folder, settings: Settings, share: Share, supervisor: Supervisor | None, stop: asyncio.Event, is_first: bool
) -> Ending | None:
    async with open_database(folder) as db:
        async with AsyncExitStack() as stack:
            setup = await analysis_setup(folder, settings, db)
            pool = await stack.enter_async_context(AnalysisPool(setup))
            set_back = await _mend_clock(db)
            frontier = await Frontier.open(db, settings, _window_capacity(pool.most), await _last_request_at(db))
            frontier.ownership = share
            if is_first:
                await _start_afresh(db, frontier, settings)
            await orders.apply_all(folder, db, frontier)
            if (current := await analysis_setup(folder, settings, db)) != setup:
                pool.set_up(current)
            await db.set_meta(ending=None, alive_at=time.time(), clock=now())
            await db.commit()

            client = Client(settings.contact, settings.timeout, folder.path, may_keep_alive(settings))
            await stack.enter_async_context(client)
            witnesses = msgspec.json.decode(await db.meta("witnesses") or b"[]", type=list[Witness])
            network = NetworkWatch(client.router, witnesses)
            stored = stack.enter_context(closing(folder.read()))
            control = stack.enter_context(closing(folder.read_control()))
            operators = Operators(settings.delay, share.shards, await _stored_throttles(db, set_back))
            parts = Parts(
                folder,
                settings,
                db,
                stored,
                control,
                frontier,
                share,
                operators,
                client,
                network,
                pool,
                supervisor,
                stop,
                await _open_wayback(db, settings, client, set_back) if settings.wayback else None,
            )
            session = Session(parts, await db.counts(), await orders.last_applied(db), bool(await db.meta("paused")))
            ending = await session.run()
        if ending:
            await orders.apply_all(folder, db, frontier)
            await db.set_meta(ending=ending, activity=None)
            await db.empty_wal()
    return ending


async def _start_afresh(db: Database, frontier: Frontier, settings: Settings) -> None:
    """What a new run takes back: a pause, the fates that changed settings gave, and the verdict on failing hosts."""
    current = msgspec.to_builtins(settings)
    if earlier := await db.meta("settings"):
        before, after = msgspec.json.decode(earlier), msgspec.json.decode(msgspec.json.encode(current))
        fates = {fate for name, fate in FATES_BY_SETTING.items() if before.get(name) != after[name]}
        if not pages_in(await db.counts()):  # a start that came to nothing, perhaps while offline
            await frontier.retry()
        if any(before.get(name) != after[name] for name in _OF_SURVEYS):
            await captures.forget(db)
            await frontier.fetch_again(await seeds.all_urls(db))
            fates.update(_FATES_BY_SURVEYS)
        if fates:
            await frontier.reopen(fates)
    await hosts.wake_failing_hosts(db)
    await db.set_meta(settings=msgspec.json.encode(current).decode(), paused=False)


async def _open_wayback(db: Database, settings: Settings, client: Client, set_back: float) -> Wayback:
    paused_until = float(await db.meta("wayback_paused_until") or 0) - set_back
    return Wayback(settings, client, paused_until, is_proven=await captures.has_any(db))


async def _mend_clock(db: Database) -> float:
    """If the last session's clock was ahead of ours, move its times back. Returns by how much."""
    set_back = max(0.0, float(await db.meta("clock") or 0) - now())
    if set_back:
        await hosts.turn_back_times(db, set_back)
    return set_back


async def _stored_throttles(db: Database, set_back: float) -> dict[str, Throttle]:
    throttles = msgspec.json.decode(await db.meta("throttles") or b"{}", type=dict[str, Throttle])
    for throttle in throttles.values():
        throttle.until -= set_back
    return throttles


async def _last_request_at(db: Database) -> float:
    """The latest moment at which an earlier session can have had a request under way."""
    clock = await db.meta("clock")
    if clock is None:
        return 0.0
    return min(now(), float(clock) + (0.0 if await db.meta("ending") else 10 * COMMIT_SECONDS))


def _window_capacity(processes: int) -> int:
    """A host can hold two sockets: one for each scheme."""
    wanted = min(HOSTS_PER_PROCESS * processes, MOST_HOSTS)
    allowed, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = 4 * wanted + SPARE_FILES
    if 0 <= allowed < needed:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed if hard < 0 else min(needed, hard), hard))
        allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return max(8, min(wanted, (allowed - SPARE_FILES) // 4))
    return wanted


async def _wait_for_room(folder: Folder, settings: Settings, stop: asyncio.Event, error: sqlite3.Error) -> None:
    log.warning(f"Paused: a write failed ({error}). Nothing is lost; the crawl goes on when there is room.")
    while not stop.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), DISK_RETRY_SECONDS)
        if not (stop.is_set() or upkeep.lacks_room(folder, settings)):
            return
    raise error
