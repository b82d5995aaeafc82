"""Reading the shards of a crawl as one, whether or not it runs. An ordinary folder is read as it is."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.cluster.driver.orders import last_seq, orders_for
from blogtrawl.crawler.cluster.driver.states import read_states
from blogtrawl.crawler.cluster.messages import Away, Orders
from blogtrawl.crawler.cluster.plan import LOCAL, by_owner, read_plan, shard_of
from blogtrawl.crawler.cluster.shard import disk
from blogtrawl.crawler.folder.control import see_applied
from blogtrawl.storage.commands import last_queued
from blogtrawl.storage.disk.scratch import temporary_folder
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

if TYPE_CHECKING:
    from blogtrawl.crawler.cluster.nodes import Node

Result = TypeVar("Result")

log = logging.getLogger(__name__)
_joining = Lock()


class Shards:
    """Those of `--ray local` lie in the head's folder, and are read without Ray."""

    def __init__(self, head: Folder) -> None:
        self.plan = read_plan(head)
        # A shard that has never answered holds nothing, and may have no folder yet.
        self.begun = [shard for shard, state in enumerate(read_states(head, self.plan)) if state.report]
        self._head = head
        self._nodes: dict[int, Node | None] = {}
        if self.plan.address != LOCAL:
            from blogtrawl.crawler.cluster import nodes

            with _joining:  # once for a process: the dashboard asks from many threads
                if not nodes.import_ray().is_initialized():
                    nodes.join(self.plan.address)
            self._cluster = nodes.RayCluster(head, self.plan)

    def has_folder(self, shard: int) -> bool:
        if self.plan.address == LOCAL:
            return self._place(shard).here().exists()
        if shard not in self._nodes:
            with _explained(shard):
                self._nodes[shard] = run_blocking(self._cluster.locate(self.plan, shard))
        return self._nodes[shard] is not None

    def run(self, shard: int, function: Callable[..., Result], *arguments: object) -> Result:
        """Call `function(the shard's folder, *arguments)` on the shard's node."""
        if not self.has_folder(shard):
            raise UserError(
                f"No node that is up has the folder of shard {shard}. Bring its node back; "
                f"if that disk is lost for good, run: blogtrawl rebuild {self._head.path} {shard}"
            )
        if not (node := self._nodes.get(shard)):
            return function(self._place(shard).here(), *arguments)
        from blogtrawl.crawler.cluster.nodes import result_of

        with _explained(shard):
            reference = self._cluster.submit(node, self._place(shard), function, *arguments)
            result: Result = run_blocking(result_of(reference, None))
        return result

    def catch_up(self, shard: int) -> None:
        """Apply the commands that were given while no driver ran, such as the removal of a site."""
        while (taken := self.run(shard, disk.journal_seq)) < last_seq(self._head):
            self.run(shard, _obey, orders_for(self._head, shard, self.plan.shards, taken))

    def readable(self, shard: int, scratch: Path) -> Folder:
        """The shard's own folder if it is on this machine, or else a copy of its crawl's file."""
        self.catch_up(shard)
        if (own := self._place(shard).here()).exists():
            return own
        copy, name = Folder(scratch / str(shard)), self.run(shard, disk.make_copy)
        try:
            copy.path.mkdir()
            with copy.crawl_file.open("wb") as file:
                while chunk := self.run(shard, disk.read_copy, name, file.tell()):
                    file.write(chunk)
        finally:
            self.run(shard, disk.drop_copy, name)
        return copy

    def _place(self, shard: int) -> disk.Place:
        return disk.Place.of(self._head, self.plan, shard)


@contextmanager
def _explained(shard: int) -> Iterator[None]:
    try:
        yield
    except Away as error:
        raise UserError(f"Shard {shard} cannot be read: {error}. Check its node, then try again.") from None


def _obey(folder: Folder, orders: Orders) -> None:
    disk.take_orders(folder, orders)
    with folder.control() as control:
        last = last_queued(control)
    if last and not see_applied(folder, last):
        raise UserError("A shard is still applying earlier commands. Try again in a while.")


@contextmanager
def holding_pages(folders: Sequence[Folder]) -> Iterator[list[Folder]]:
    """The folders, with each head replaced by its shards."""
    with ExitStack() as stack:
        found = []
        for folder in folders:
            if not folder.is_spread():
                found.append(folder)
                continue
            shards, scratch = Shards(folder), stack.enter_context(temporary_folder())
            found += [shards.readable(shard, scratch) for shard in shards.begun] or [folder]
        yield found


def pass_on_commands(head: Folder) -> bool:
    """Have the shards apply the journal now. Those that cannot be reached do so when they are next run or read."""
    try:
        shards = Shards(head)
        for shard in shards.begun:
            shards.catch_up(shard)
    except UserError as error:
        log.warning(str(error))
        return False
    return True


def ask_owner(folder: Folder, url: str, function: Callable[..., Result], *arguments: object) -> Result:
    """`function(folder, *arguments)`, for the folder that holds the URL's site."""
    if not folder.is_spread():
        return function(folder, *arguments)
    shards = Shards(folder)
    owner = shard_of(url, shards.plan.shards)
    if owner not in shards.begun:
        return function(folder, *arguments)
    shards.catch_up(owner)
    return shards.run(owner, function, *arguments)


def ask_owners(
    folder: Folder, function: Callable[[Folder, list[str]], dict[str, Result]], urls: list[str]
) -> dict[str, Result]:
    """The same for many URLs, each owner being asked once."""
    if not folder.is_spread():
        return function(folder, urls)
    answers: dict[str, Result] = {}
    for owned in by_owner(urls, read_plan(folder).shards, str).values():
        answers |= ask_owner(folder, owned[0], function, owned)
    return answers


def ask_any(folder: Folder, function: Callable[..., Result], *arguments: Any) -> Result:
    """The first answer of the head or a shard that does not refuse."""
    try:
        return function(folder, *arguments)
    except UserError:
        if not folder.is_spread():
            raise
        shards = Shards(folder)
        for shard in shards.begun:
            with suppress(UserError):
                return shards.run(shard, function, *arguments)
        raise
