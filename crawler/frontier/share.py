"""The part of a crawl that this engine does. On one machine that is all of it; crawler/cluster has the other case."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING

from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.writing.database import Database

if TYPE_CHECKING:
    from blogtrawl.crawler.engine.budgets import Budgets
    from blogtrawl.crawler.frontier.frontier import Frontier


class Share:
    shards = 1  # that divide each operator's rate limit
    ends_when_idle = True
    pace = 1  # a factor on the session's rest between two steps

    async def begin(self, db: Database, frontier: "Frontier", budgets: "Budgets") -> None:
        """A session begins, from what is committed."""

    async def keep(self, db: Database, found: list[UrlRow]) -> list[UrlRow]:
        """The URLs that are ours. The rest are passed on, in the open transaction."""
        return found

    async def keep_seeds(self, db: Database, seeds: Sequence[str], typed: bool) -> Sequence[str]:
        return seeds

    async def take_in(self) -> None:
        """At every step: admit what others have passed on."""

    async def committed(self, is_idle: bool) -> None:
        """Right after a session's commit."""

    def has_room(self) -> bool:
        """Whether the budgets of the whole crawl allow another request."""
        return True

    def turn_at(self, url: str) -> AbstractAsyncContextManager[None]:
        """Held during a request for robots.txt, whose redirects may lead to a host that is not ours."""
        return nullcontext()

    def lent_until(self, host: str) -> float | None:
        """When to ask again for a host whose turn another holds."""
        return None
