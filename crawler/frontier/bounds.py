"""Which URLs the user's settings admit."""

import re
from collections.abc import Iterable

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier.candidates import is_tdmrep_request
from blogtrawl.models.urls.sites import scope_of, site_of
from blogtrawl.storage.blocks import is_blocked
from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import seeds

# The fates that a setting gave, which a change to it takes back.
FATES_BY_SETTING = {
    "scope": Fate.OUT_OF_SCOPE,
    "include": Fate.EXCLUDED,
    "exclude": Fate.EXCLUDED,
    "max_depth": Fate.TOO_DEEP,
    "max_pages_per_site": Fate.SITE_BUDGET,
    "allow_private": Fate.PRIVATE_ADDRESS,
    "drop_unlike": Fate.NO_RESEMBLANCE,
    "entries_only": Fate.NOT_NEEDED,
}


class Bounds:
    def __init__(self, settings: Settings, scopes: Iterable[str], blocked: Iterable[str]) -> None:
        self.scopes = set(scopes)
        self._settings = settings
        self.blocked = set(blocked)
        self._include = [re.compile(pattern) for pattern in settings.include]
        self._exclude = [re.compile(pattern) for pattern in settings.exclude]

    @classmethod
    async def load(cls, db: Database, settings: Settings) -> "Bounds":
        scopes = await seeds.scopes(db) if settings.scope == "seeds" else []
        return cls(settings, scopes, await seeds.blocks(db))

    def is_out_of_scope(self, url: str) -> bool:
        return self._settings.scope == "seeds" and scope_of(url) not in self.scopes

    def admits_only_a_feed(self, row: UrlRow) -> bool:
        return row.depth > 0 and self.is_out_of_scope(row.url)  # at depth 0 it is a seed, or where one has moved to

    def refusal(self, row: UrlRow) -> Fate | None:
        """Asked when a URL is found and again when its turn comes, since settings can change in between."""
        if self.blocked and is_blocked(site_of(row.url), self.blocked):
            return Fate.BLOCKED
        if row.feed_of and is_blocked(row.feed_of, self.blocked):
            return Fate.BLOCKED
        if is_tdmrep_request(row):
            return None
        if self.admits_only_a_feed(row) and not row.feed_of:
            return Fate.OUT_OF_SCOPE
        if self._settings.max_depth is not None and row.depth > self._settings.max_depth:
            return Fate.TOO_DEEP
        is_seed = row.depth == 0 and row.hops == 0
        if not is_seed and any(pattern.search(row.url) for pattern in self._exclude):
            return Fate.EXCLUDED
        if row.depth and self._include and not any(pattern.search(row.url) for pattern in self._include):
            return Fate.EXCLUDED
        return None
