"""The hosts that are in memory, leased from disk with their best URLs, and given back when done or outranked.

A leased URL stays `waiting` on disk until its outcome is written, so a crash needs no repair.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier.hosts.host import Host, RobotsFile, RobotsRequest
from blogtrawl.crawler.frontier.priority import Standing, host_priority, rest_of_hopeless
from blogtrawl.crawler.frontier.schedule import Schedule
from blogtrawl.crawler.stores.opt_outs import take_site_files
from blogtrawl.models.formats.robots import Robots
from blogtrawl.models.screening.site_files import read_site_file
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import Document, Fate, Refused, SiteFile
from blogtrawl.storage.rows import HostRow, HostState, Trouble, UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import hosts as host_rows
from blogtrawl.storage.writing.frontier import reopening, revisits, urls
from blogtrawl.storage.writing.stand_ins import drop_stand_ins

Item = TypeVar("Item")

URLS_IN_MEMORY = 16_000
HOSTS_PER_STEP = 256
TURN_SECONDS = 60.0  # in a full window, a host then competes for its place again
SLEEP_SECONDS = 10.0  # a host with a longer pause waits on disk


class Window:
    def __init__(self, db: Database, settings: Settings, capacity: int, last_run_at: float) -> None:
        self.hosts: dict[int, Host] = {}  # the oldest lease first
        self.schedule = Schedule(self._priority_of, rest_of_hopeless(settings))
        self.has_queued_hosts = True
        self._db = db
        self._settings = settings
        self._capacity = capacity
        self._last_run_at = last_run_at
        self._touched: dict[int, Host] = {}
        self._unsaved: dict[int, Host] = {}
        self._handed_over: list[RobotsRequest] = []
        self._new_robots: list[tuple[str, float, str]] = []
        self._new_wishes: list[SiteFile] = []
        self._new_rules: list[str] = []  # the hosts whose robots.txt has changed

    @property
    def _lease_size(self) -> int:
        return max(4, min(64, URLS_IN_MEMORY // max(1, len(self.hosts))))

    def touch(self, host: Host, save: bool = False) -> None:
        """After any change to a host: it gets its place in the schedule now, and its lease looked at soon."""
        self.schedule.offer(host, now())
        self._touched[host.id] = host
        if save:
            self._unsaved[host.id] = host

    def hand_over(self, request: RobotsRequest) -> None:
        self._handed_over.append(request)

    def keep_robots(self, host: Host, origin: str, text: str) -> None:
        if (earlier := host.robots.get(origin)) and earlier.digest != hash(text):
            self._new_rules.append(host.name)
        if host.doubts_robots:
            host.robots, host.doubts_robots = {}, False
        host.robots[origin] = _robots_file(text, now())
        self._new_robots.append((origin, now(), text))

    def keep_wishes(self, robots_answer: Document) -> None:
        if file := read_site_file(robots_answer):
            self._new_wishes.append(file)

    async def take_in(self, waiting: Sequence[UrlRow]) -> None:
        """URLs that have just been written as waiting."""
        outside: dict[int, HostRow] = {}
        for row in waiting:
            if host := self.hosts.get(row.host_id):
                if host.more_on_disk and row.score < host.best_on_disk:
                    continue
                host.hold(row, 2 * self._lease_size)
                self._touched[host.id] = host
            elif row.host_id not in outside or row.score > outside[row.host_id].priority:
                outside[row.host_id] = HostRow(row.host_id, host_of(row.url), "queued", row.score)
        await self._queue(list(outside.values()))

    async def requeue(self, reopened: reopening.Reopened) -> None:
        """The hosts of URLs that have just been made to wait again."""
        outside = []
        for host_id, url in reopened:
            if host := self.hosts.get(host_id):
                host.leave_on_disk(1.0)
                self._touched[host_id] = host
            else:
                outside.append(HostRow(host_id, host_of(url), "queued", 0.5))
        await self._queue(outside)

    def lease_anew(self, host_ids: set[int]) -> None:
        """After their URLs' scores have changed on disk."""
        for host in filter(None, map(self.hosts.get, host_ids)):
            host.held -= {row.id for row in host.urls}
            host.urls = []
            host.leave_on_disk(1.0)
            self._touched[host.id] = host

    async def tend(self) -> None:
        """Give back the hosts that are done or must wait long, lease others, and top up the leases that run low."""
        await self._save_robots()
        if changed := _emptied(self._new_rules):
            await self.requeue(await reopening.of_hosts(self._db, changed, [Fate.ROBOTS]))
        for request in _emptied(self._handed_over):
            await self._deliver(request)
        for host in list(self._touched.values()):
            await self._act_on_health(host)
        await self._give_back([host for host in self._touched.values() if self._should_leave(host)])
        if self.has_queued_hosts and (room := min(HOSTS_PER_STEP, self._capacity - len(self.hosts))) > 0:
            rows = await host_rows.lease_best_hosts(self._db, room)
            self.has_queued_hosts = len(rows) == room
            await self._load(rows)
        touched, self._touched = self._touched, {}
        await self._top_up([host for host in touched.values() if self._runs_low(host)])
        for host in touched.values():
            self.schedule.offer(host, now())
            if self._should_leave(host) or host.health.has_chores(host.is_drained):  # nothing else would touch it
                self._touched[host.id] = host

    async def rotate(self) -> None:
        """Once a second: wake sleepers, and in a full window let the oldest leases compete with the hosts on disk."""
        await host_rows.wake_hosts(self._db, now())
        self.has_queued_hosts = await host_rows.has_queued_hosts(self._db)
        if self.has_queued_hosts and len(self.hosts) >= self._capacity:
            oldest = [host for host in self.hosts.values() if not host.is_engaged]
            share = oldest[: 1 + int(self._capacity / TURN_SECONDS)]
            await self._give_back([host for host in share if now() - host.leased_at > TURN_SECONDS / 10])

    async def save(self) -> None:
        """Before a commit: pauses and yields that a restart must not forget."""
        unsaved, self._unsaved = self._unsaved, {}
        await host_rows.save_hosts(
            self._db, [host.as_row("leased", self._priority_of(host)) for host in unsaved.values()]
        )

    async def close(self) -> None:
        await self._save_robots()
        for host in self.hosts.values():
            host.leave_on_disk(0.0)  # what was in flight waits there
        await self._give_back(list(self.hosts.values()))

    async def _save_robots(self) -> None:
        files, wishes = _emptied(self._new_robots), _emptied(self._new_wishes)
        await host_rows.save_robots(self._db, files)
        await take_site_files(self._db, wishes)

    async def _act_on_health(self, host: Host) -> None:
        """Take back the verdicts that its health has put in doubt, once they are all written."""
        health = host.health
        if host.refusal:  # it would only refuse them again
            health.note_reopened()
        if host.is_engaged or host.refusal:
            return
        if host.is_drained and (pause := health.note_drained()):
            host.ready_at, host.doubts_robots = max(host.ready_at, now() + pause), True
        if not health.wants_reopening:
            return
        reopened = await reopening.for_second_look(self._db, health.second_looks)
        if health.reopen_since is not None:
            await drop_stand_ins(self._db, host.id, health.reopen_since, health.stand_in)
            reopened += await reopening.doubted_since(self._db, host.id, health.reopen_since, health.is_new_doubt)
            host.yields.misses.clear()
            host.doubts_robots |= not health.is_down  # while it is down, it would only send another false one
        health.note_reopened()
        await self.requeue(reopened)
        self._unsaved[host.id] = host

    def _priority_of(self, host: Host) -> float:
        best = host.urls[-1].score if host.urls else host.best_on_disk
        unanswered = len(host.held) - len(host.urls)
        standing = Standing(best, host.yields, unanswered, needs_robots=not host.robots)
        return 2.0 if host.robots_requests else host_priority(standing, self._settings)

    def _should_leave(self, host: Host) -> bool:
        if host.is_engaged or (not host.refusal and host.health.has_chores(host.is_drained)):
            return False
        return host.is_drained or host.ready_at > now() + SLEEP_SECONDS

    def _runs_low(self, host: Host) -> bool:
        outranked = host.urls and host.urls[-1].score < host.best_on_disk
        return host.more_on_disk and bool(len(host.urls) <= self._lease_size // 2 or outranked)

    async def _queue(self, hosts: list[HostRow]) -> None:
        await host_rows.queue_hosts(self._db, hosts)
        self.has_queued_hosts |= bool(hosts)

    async def _give_back(self, hosts: list[Host]) -> None:
        rows = []
        for host in hosts:
            state: HostState = "asleep" if host.ready_at > now() + SLEEP_SECONDS else "queued"
            rows.append(host.as_row("idle" if host.is_drained else state, self._priority_of(host)))
            self.has_queued_hosts |= rows[-1].state == "queued"
            self.schedule.withdraw(host)
            del self.hosts[host.id]
            self._touched.pop(host.id, None)
            self._unsaved.pop(host.id, None)
        await host_rows.save_hosts(self._db, rows)

    async def _load(self, rows: list[HostRow]) -> None:
        if not rows:
            return
        origins = (f"{scheme}://{row.name}" for row in rows for scheme in ("http", "https"))
        stored = await host_rows.stored_robots(self._db, origins)
        hosts = {row.name: Host(row, now()) for row in rows}
        for origin, fetched_at, text in stored:
            hosts[origin.partition("://")[2]].robots[origin] = _robots_file(text, fetched_at)
            await asyncio.sleep(0)  # a file of the largest size takes a while
        for host in hosts.values():
            host.health.page_times = [min(at, now()) for at in host.health.page_times]  # if the clock was set back
            # The last run may have asked it a moment before it was killed.
            delay = max(self._settings.delay, host.crawl_delay)
            if delay:
                host.ready_at = max(host.ready_at, self._last_run_at + delay)
            self.hosts[host.id] = self._touched[host.id] = host

    async def _deliver(self, request: RobotsRequest) -> None:
        name = host_of(request.url)
        if name_id(name) not in self.hosts:
            await self._load([await host_rows.lease_host(self._db, HostRow(name_id(name), name, "idle"))])
        host = self.hosts[name_id(name)]
        if host.strikes and host.ready_at > now() + SLEEP_SECONDS:
            request.owner.awaits_robots = False
            failure = Refused(Fate.HTTP_ERROR, f"its robots.txt leads to {name}: {host.problem}")
            request.owner.strike(failure, Trouble.FAILING, now())
            self.touch(request.owner, save=True)
        else:
            host.robots_requests.append(request)
        self.touch(host)

    async def _top_up(self, hosts: list[Host]) -> None:
        if not hosts:
            return
        size = self._lease_size
        asked = 1 + size + max(len(host.held) - len(host.urls) for host in hosts)
        found: dict[int, list[UrlRow]] = defaultdict(list)
        rows = await urls.best_waiting(self._db, (host.id for host in hosts), asked)
        for row in rows:
            found[row.host_id].append(row)
        if self._settings.follow:
            by_id = {row.id: row for row in rows}
            for revisit in await revisits.stored(self._db, by_id):
                self.hosts[by_id[revisit.id].host_id].revisits[revisit.id] = revisit
        for host in hosts:
            host.more_on_disk = len(found[host.id]) == asked
            host.best_on_disk = min((row.score for row in found[host.id]), default=0.0)
            for row in found[host.id]:
                host.hold(row, 2 * size)


def _robots_file(text: str, fetched_at: float) -> RobotsFile:
    return RobotsFile(Robots(text), fetched_at, hash(text))


def _emptied(items: list[Item]) -> list[Item]:
    taken = items.copy()
    items.clear()
    return taken
