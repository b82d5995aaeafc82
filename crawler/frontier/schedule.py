"""Whose turn it is.

Politeness is structural: a host is here only while it is not being asked, and counts as ready only once its pause
is over. Among the ready, the highest priority goes first.
"""

import heapq
import math
import random
from collections.abc import Callable
from itertools import count

from blogtrawl.crawler.frontier.host import Host
from blogtrawl.crawler.frontier.priority import EXPLORE_EVERY, HOPELESS, PROMISING
from blogtrawl.models.urls.sites import operator_of

OPERATOR_REQUESTS_PER_DELAY = 10
OPERATOR_RUN = 8  # requests that a host may make before it joins the back of its operator's queue again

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


class OperatorLimit:
    """A shared rate for the hosts of one platform, and for those at one address."""

    def __init__(self, delay: float, shards: int = 1) -> None:
        self._slack = delay / OPERATOR_REQUESTS_PER_DELAY  # absorbs the jitter of timers
        self._gap = shards * self._slack
        self._free_at: dict[str, float] = {}
        self._queued_until: dict[str, float] = {}

    def put_off_until(self, host: Host, now: float) -> float | None:
        """When the host should try again. None lets it go now, and counts its request."""
        if not self._gap:
            return None
        operators = {operator_of(host.name), *(host.route.addresses[:1] if host.route else ())}
        busiest = max(operators, key=lambda operator: self._free_at.get(operator, 0.0))
        free_at = self._free_at.get(busiest, 0.0)
        if free_at <= now + self._slack:
            for operator in operators:
                self._free_at[operator] = max(self._free_at.get(operator, 0.0), now) + self._gap
            return None
        if 0 < host.requests < OPERATOR_RUN:
            return free_at + random.uniform(0, OPERATOR_REQUESTS_PER_DELAY * self._gap)
        self._queued_until[busiest] = max(self._queued_until.get(busiest, 0.0), free_at) + self._gap
        return self._queued_until[busiest]

    def forget_idle(self, now: float) -> None:
        self._free_at = {operator: at for operator, at in self._free_at.items() if at > now}
        self._queued_until = {operator: at for operator, at in self._queued_until.items() if at > now}
