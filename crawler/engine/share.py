"""The part of a crawl that this engine does. On one machine that is all of it; crawler/cluster has the other case."""

from blogtrawl.crawler.engine.budgets import Budgets
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.ownership import Ownership
from blogtrawl.storage.writing.database import Database


class Share(Ownership):
    shards = 1  # that divide each operator's rate limit
    ends_when_idle = True
    pace = 1  # a factor on the session's rest between two steps

    async def begin(self, db: Database, frontier: Frontier, budgets: Budgets) -> None:
        """A session begins, from what is committed."""

    async def take_in(self) -> None:
        """At every step: admit what others have passed on."""

    async def committed(self, is_idle: bool) -> None:
        """Right after a session's commit."""

    def has_room(self) -> bool:
        """Whether the budgets of the whole crawl allow another request."""
        return True
