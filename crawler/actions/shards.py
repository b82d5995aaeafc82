"""Looking after a crawl that is spread over a cluster."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from blogtrawl.crawler.cluster.driver.states import ShardState, read_states
from blogtrawl.crawler.cluster.gathering import gather
from blogtrawl.crawler.cluster.plan import read_plan, save_plan
from blogtrawl.crawler.cluster.shard.disk import Place
from blogtrawl.crawler.cluster.views import Shards
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.totals import pages_in
from blogtrawl.storage.records import UserError

Doing = Literal["away", "stopped", "idle", "crawling"]


class ShardSummary(NamedTuple):
    shard: int
    node: str | None
    folder: str
    pages: int
    waiting: int
    disk_bytes: int
    state: Doing
    problem: str | None


def list_shards(head: Folder) -> list[ShardSummary]:
    plan, is_running = read_plan(head), head.writer_pid() is not None
    return [
        ShardSummary(
            shard,
            state.node,
            Place.of(head, plan, shard).name,
            pages_in(state.counts),
            state.counts.get("fate:waiting", 0),
            state.report.disk_bytes if state.report else 0,
            _doing(state, is_running),
            state.problem,
        )
        for shard, state in enumerate(read_states(head, plan))
    ]


def rebuild(folder: Folder, shard: int) -> None:
    shards = Shards(folder)
    if not 0 <= shard < shards.plan.shards:
        raise UserError(f"{folder.path} has no shard {shard}. See them with: blogtrawl shards {folder.path}")
    if shards.has_folder(shard):
        raise UserError(
            f"Shard {shard} still has its folder, and rebuilding would throw its pages away. "
            "If the folder is damaged, move it off the node first."
        )
    plan = read_plan(folder)
    plan.generations[shard] += 1
    save_plan(folder, plan)


def gather_shards(head: Folder, destination: Path, progress: Callable[[str], None]) -> Status:
    gather(head, destination, progress)
    return read_status(Folder(destination))


def _doing(state: ShardState, is_running: bool) -> Doing:
    if state.problem:
        return "away"
    if not is_running:
        return "stopped"
    return "idle" if state.is_idle else "crawling"
