"""Budgets, counted across restarts. A request under way holds a place in them, so that none is overshot."""

import sqlite3
from collections import Counter
from collections.abc import Mapping
from typing import Literal

from blogtrawl.crawler.base.clock import Stopwatch, now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.queries.totals import pages_in, pages_taken_from, usable_posts_in

Ending = Literal["nothing-left", "max-pages", "until-posts", "max-time", "max-disk", "offline", "interrupted"]

SITES_COUNTED = 100_000
FIRST_GUESS_BYTES = 50_000


class Budgets:
    def __init__(self, settings: Settings, counts: Mapping[str, int], stored: sqlite3.Connection) -> None:
        self.counts = counts
        self.disk_bytes = 0
        self.under_way = 0
        self.stopwatch = Stopwatch(counts.get("milliseconds", 0) / 1000)
        self._settings = settings
        self.stored = stored
        self._site_pages: dict[str, int] = {}
        self._site_under_way: Counter[str] = Counter()

    def spent(self) -> Ending | None:
        settings = self._settings
        if settings.max_pages and pages_in(self.counts) >= settings.max_pages:
            return "max-pages"
        if settings.until_posts and usable_posts_in(self.counts, settings.lang) >= settings.until_posts:
            return "until-posts"
        if settings.max_time and self.stopwatch.seconds >= settings.max_time:
            return "max-time"
        if settings.max_disk and self.disk_bytes >= settings.max_disk:
            return "max-disk"
        return None

    def has_room(self) -> bool:
        settings = self._settings
        if settings.max_pages and pages_in(self.counts) + self.under_way >= settings.max_pages:
            return False
        wanted = settings.until_posts
        return not wanted or usable_posts_in(self.counts, settings.lang) + self.under_way < wanted

    def site_is_spent(self, site: str) -> bool:
        most = self._settings.max_pages_per_site
        return most is not None and self._pages_of(site) >= most

    def site_has_room(self, site: str) -> bool:
        most = self._settings.max_pages_per_site
        return most is None or self._pages_of(site) + self._site_under_way[site] < most

    def reserve(self, site: str) -> None:
        self.under_way += 1
        self._site_under_way[site] += 1

    def release(self, site: str, gave_a_page: bool) -> None:
        self.under_way -= 1
        self._site_under_way[site] -= 1
        if not self._site_under_way[site]:
            del self._site_under_way[site]
        if gave_a_page and site in self._site_pages:
            self._site_pages[site] += 1

    def committed(self) -> None:
        """Right after a commit, the stored counts are the true ones."""
        if len(self._site_pages) > SITES_COUNTED:
            self._site_pages.clear()

    def _pages_of(self, site: str) -> int:
        if site not in self._site_pages:
            self._site_pages[site] = pages_taken_from(self.stored, site)
        return self._site_pages[site]


class Bandwidth:
    """A request is charged an average response as it starts, and the bytes that really came as they do."""

    def __init__(self, bytes_per_second: int | None) -> None:
        self._rate = bytes_per_second
        self._paid_until = now()
        self._received = 0

    def has_room(self, received: int, requests: int, in_flight: int) -> bool:
        if not self._rate:
            return True
        self._paid_until = max(self._paid_until, now() - 0.5) + (received - self._received) / self._rate
        self._received = received
        average = (received + FIRST_GUESS_BYTES) / (max(0, requests - in_flight) + 1)
        return self._paid_until + in_flight * average / self._rate <= now() + 0.5
