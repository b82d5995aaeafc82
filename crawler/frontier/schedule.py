"""Whose turn it is.

Politeness is structural: a host is here only while it is not being asked, and counts as ready only once its pause
is over. Among the ready, the highest priority goes first.
"""

import heapq
import math
from collections.abc import Callable
from itertools import count

from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.crawler.frontier.priority import EXPLORE_EVERY, HOPELESS, PROMISING

_Entry = tuple[float, int, Host]


class Schedule:
    def __init__(self, priority_of: Callable[[Host], float], rest: float = 0.0) -> None:
        self._priority_of = priority_of
        self._rest = rest  # added to a hopeless host's pause, while promising ones are being served
        self._promising_at = -math.inf
        self._tickets = count()
        self._turns = 0
        # An entry of a heap counts only while it is its host's current one.
        self._timers: list[_Entry] = []
        self._ranks: list[_Entry] = []
        self._pausing: dict[int, _Entry] = {}
        self._ready: dict[int, _Entry] = {}  # the longest waiting first

    def offer(self, host: Host, now: float) -> None:
        """Give the host its place, after any change to its work, its pause or its worth."""
        if host.busy or not host.has_work:
            self.withdraw(host)
        elif (ready_at := self._ready_at(host, now)) > now:
            self._ready.pop(host.id, None)
            _enter(self._timers, self._pausing, (ready_at, next(self._tickets), host))
        else:
            self._pausing.pop(host.id, None)
            _enter(self._ranks, self._ready, (-self._priority_of(host), next(self._tickets), host))

    def withdraw(self, host: Host) -> None:
        self._ready.pop(host.id, None)
        self._pausing.pop(host.id, None)

    def take(self, now: float) -> Host | None:
        while self._timers and self._timers[0][0] <= now:
            entry = heapq.heappop(self._timers)
            if self._pausing.get(entry[2].id) is entry:
                self.offer(entry[2], now)
        if not self._ready:
            return None
        self._turns += 1
        if self._turns % EXPLORE_EVERY == 0:
            return self._ready.pop(next(iter(self._ready)))[2]
        while True:
            entry = heapq.heappop(self._ranks)
            if self._ready.get(entry[2].id) is entry:
                if -entry[0] >= PROMISING:
                    self._promising_at = now
                return self._ready.pop(entry[2].id)[2]

    def next_ready_at(self) -> float | None:
        return self._timers[0][0] if self._timers else None

    def _ready_at(self, host: Host, now: float) -> float:
        rests = now - self._promising_at < self._rest and self._priority_of(host) < HOPELESS
        return host.ready_at + self._rest if rests else host.ready_at


def _enter(heap: list[_Entry], current: dict[int, _Entry], entry: _Entry) -> None:
    standing = current.get(entry[2].id)
    if standing and standing[0] == entry[0]:
        return
    current[entry[2].id] = entry
    heapq.heappush(heap, entry)
    if len(heap) > 2 * len(current) + 1000:
        heap[:] = current.values()
        heapq.heapify(heap)
