"""What the driver and the shards say to each other."""

from typing import Any, Protocol

from msgspec import Struct

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.commands import Command
from blogtrawl.storage.rows import HostRow


class Away(Exception):
    """A shard cannot be reached just now. The message says why."""


class FolderGone(Away):
    """The actor is there, but its folder is not."""


class Peers(Protocol):
    async def call(self, shard: int, method: str, *arguments: object) -> Any:
        """Call a method of a `Shard`. Raises `Away`."""


class Grant(Struct, frozen=True):
    """The totals that a shard may reach. None sets no limit."""

    pages: int | None = 0
    posts: int | None = 0


class Orders(Struct):
    """A stretch of the journal, narrowed to what concerns one shard."""

    after: int
    last: int
    commands: list[Command] = []
    files: dict[str, bytes] = {}  # models, by their path in the folder
    is_all: bool = True  # false where the journal goes on


class Directive(Struct):
    generation: int
    settings: Settings
    grant: Grant
    seconds: float  # for which requests may start
    orders: Orders


class Checkpoint(Struct):
    """A shard at one of its commits."""

    is_idle: bool
    sent: list[int]  # the last parcel's number, for each shard
    received: list[int]  # and from each


class Report(Struct):
    counts: dict[str, int]
    held: Grant  # what it has, has under way, or may yet take
    journal_seq: int
    newest_seq: int
    disk_bytes: int
    checkpoint: Checkpoint | None = None  # None until the engine has committed
    activity: str | None = None
    failure: str | None = None
    troubled: list[HostRow] = []
    is_held: bool = False  # paused, as for a low disk
