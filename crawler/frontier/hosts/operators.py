"""What the hosts of one platform, and those at one address, share: a rate, and a pause when several are throttled."""

import random

from msgspec import Struct

from blogtrawl.crawler.frontier.hosts.host import LONGEST_AWAITED_PAUSE, STRIKES_AWAITED, Host, pause_after
from blogtrawl.models.urls.sites import operator_of
from blogtrawl.storage.rows import Trouble

REQUESTS_PER_DELAY = 10
HOST_RUN = 8  # requests that a host may make before it joins the back of its operator's queue again
THROTTLED_HOSTS = 3  # so many with no page between them speak for their operator
TRIAL_SECONDS = 3.0
THROTTLE_MEMORY = 600.0  # seconds after its end


class Throttle(Struct):
    """After the pause, one host at a time tries whether it is over."""

    hosts: list[str] = []
    strikes: int = 0
    until: float = 0.0
    on_trial: str | None = None


class Operators:
    def __init__(self, delay: float, shards: int = 1, throttles: dict[str, Throttle] | None = None) -> None:
        self._throttles = throttles or {}
        self._delay = delay
        self._slack = delay / REQUESTS_PER_DELAY  # absorbs the jitter of timers
        self._gap = shards * self._slack
        self._free_at: dict[str, float] = {}
        self._queued_until: dict[str, float] = {}

    @property
    def paused(self) -> dict[str, Throttle]:
        """What a restart must not forget."""
        return {operator: throttle for operator, throttle in self._throttles.items() if throttle.strikes}

    def put_off_until(self, host: Host, now: float) -> float | None:
        """When the host should try again. None lets it go now, and counts its request."""
        if self._throttles and (until := self._throttled_until(host, now)):
            return until
        return self._rate_allows_at(host, now) if self._gap else None

    def note_throttled(self, host: Host, now: float, asked_pause: float) -> None:
        for operator in _operators_of(host):
            throttle = self._throttles.setdefault(operator, Throttle(until=now))
            throttle.hosts = list(dict.fromkeys([host.name, *throttle.hosts]))[:THROTTLED_HOSTS]
            # The requests that were under way when the pause began do not lengthen it.
            if len(throttle.hosts) == THROTTLED_HOSTS and (now >= throttle.until or throttle.on_trial == host.name):
                throttle.strikes += 1
                throttle.until = now + min(LONGEST_AWAITED_PAUSE, max(pause_after(throttle.strikes), asked_pause))
                throttle.on_trial = None

    def note_page(self, host: Host) -> None:
        if self._throttles:
            for operator in _operators_of(host):
                self._throttles.pop(operator, None)

    def forget_idle(self, now: float) -> None:
        self._free_at = {operator: at for operator, at in self._free_at.items() if at > now}
        self._queued_until = {operator: at for operator, at in self._queued_until.items() if at > now}
        self._throttles = {name: each for name, each in self._throttles.items() if each.until > now - THROTTLE_MEMORY}

    def _throttled_until(self, host: Host, now: float) -> float | None:
        throttles = {name: each for name in _operators_of(host) if (each := self._throttles.get(name)) and each.strikes}
        for operator, throttle in throttles.items():
            if now < throttle.until and throttle.on_trial != host.name:
                host.trouble, host.problem = Trouble.ASKED_TO_WAIT, f"several hosts of {operator} answer 429"
                host.set_aside = throttle.strikes > STRIKES_AWAITED + 1
                return throttle.until
        for throttle in throttles.values():
            throttle.on_trial, throttle.until = host.name, now + TRIAL_SECONDS + self._delay
        return None

    def _rate_allows_at(self, host: Host, now: float) -> float | None:
        operators = _operators_of(host)
        busiest = max(operators, key=lambda operator: self._free_at.get(operator, 0.0))
        free_at = self._free_at.get(busiest, 0.0)
        if free_at <= now + self._slack:
            for operator in operators:
                self._free_at[operator] = max(self._free_at.get(operator, 0.0), now) + self._gap
            return None
        if 0 < host.requests < HOST_RUN:
            return free_at + random.uniform(0, REQUESTS_PER_DELAY * self._gap)
        self._queued_until[busiest] = max(self._queued_until.get(busiest, 0.0), free_at) + self._gap
        return self._queued_until[busiest]


def _operators_of(host: Host) -> set[str]:
    return {operator_of(host.name), *(host.route.addresses[:1] if host.route else ())}
