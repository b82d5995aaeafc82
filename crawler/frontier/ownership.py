"""Which sites are this frontier's to crawl. On one machine all are; crawler/cluster has the other case."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext

from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.writing.database import Database


class Ownership:
    async def keep(self, db: Database, found: list[UrlRow]) -> list[UrlRow]:
        """The URLs that are ours. The rest are passed on, in the open transaction."""
        return found

    async def keep_seeds(self, db: Database, seeds: Sequence[str], typed: bool) -> Sequence[str]:
        return seeds

    def turn_at(self, url: str) -> AbstractAsyncContextManager[None]:
        """Held during a request for robots.txt, whose redirects may lead to a host that is not ours."""
        return nullcontext()

    def lent_until(self, host: str) -> float | None:
        """When to ask again for a host whose turn another holds."""
        return None
