"""Gathering the shards into one ordinary folder, which resumes, trains and exports on a single machine."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.cluster.driver.orders import orders_for
from blogtrawl.crawler.cluster.driver.states import KEY
from blogtrawl.crawler.cluster.plan import owns_host
from blogtrawl.crawler.cluster.shard import parcels
from blogtrawl.crawler.cluster.views import Shards
from blogtrawl.crawler.folder import orders
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.stores.opt_outs import review
from blogtrawl.crawler.stores.sections import settle_all
from blogtrawl.storage.backup import check_destination, copy_settings_and_models, verify
from blogtrawl.storage.commands import AddSeeds, SetLabels
from blogtrawl.storage.disk.scratch import folder_beside
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.shards import outbox
from blogtrawl.storage.shards.gathering import MergedShard, copy_learning, merge_head, merge_shard, reconcile
from blogtrawl.storage.writing.database import Database, open_database
from blogtrawl.storage.writing.opt_outs import pages_of


def gather(head: Folder, destination: Path, progress: Callable[[str], None]) -> None:
    """The destination appears only once it is whole. The cluster's crawl is left as it is."""
    check_destination(head, destination)
    shards = Shards(head)
    destination = destination.resolve()
    with folder_beside(destination) as scratch:
        whole = create_folder(scratch / "whole")
        sources: dict[int, Folder] = {}
        merged: dict[int, MergedShard] = {}
        for shard in shards.begun:
            progress(f"Gathering shard {shard}.")
            sources[shard] = shards.readable(shard, scratch)
            merged[shard] = merge_shard(whole, sources[shard], partial(owns_host, shard, shards.plan.shards))
        merge_head(whole, head, _meta_of_whole(head, merged))
        copy_learning(whole, head)
        copy_settings_and_models(head, whole)
        run_blocking(_complete(head, whole, sources, merged, shards.plan.shards))
        verify(whole, head)
        whole.path.rename(destination)


def _meta_of_whole(head: Folder, merged: dict[int, MergedShard]) -> dict[str, object]:
    with closing(head.read()) as stored:
        meta = {key: value for key, value in read_meta(stored).items() if key not in (KEY, "applied_command")}
    clock = max((shard.meta.get("clock", 0.0) for shard in merged.values()), default=0.0)
    return meta | {"ending": meta.get("ending") or "interrupted", "clock": clock}


async def _complete(
    head: Folder, whole: Folder, sources: dict[int, Folder], merged: dict[int, MergedShard], shards: int
) -> None:
    """Deliver what was on its way, and rule on the sites whose evidence lay in several shards."""
    async with open_database(whole) as db:
        frontier = await Frontier.open(db, load_settings(whole))
        for shard in range(shards):
            if shard not in merged:
                await _apply_journal(head, whole, db, frontier, shard, shards)
            noted = merged[shard].meta.get(outbox.RECEIVED) if shard in merged else None
            received = outbox.received_from(noted, shards)
            for sender, source in sources.items():
                await _admit_parcels(source, frontier, shard, received[sender])
        await reconcile(db)
        await review(db, await pages_of(db, {site for shard in merged.values() for site in shard.shared_sites}))
        await settle_all(db)
        await db.commit()


async def _apply_journal(
    head: Folder, whole: Folder, db: Database, frontier: Frontier, shard: int, shards: int
) -> None:
    """The seeds and labels of a shard that had not begun."""
    taken = 0
    while (given := orders_for(head, shard, shards, taken)).last > taken:
        taken = given.last
        for command in given.commands:
            if isinstance(command, AddSeeds | SetLabels):
                await orders.apply(whole, db, frontier, 0, command)


async def _admit_parcels(sender: Folder, frontier: Frontier, receiver: int, after: int) -> None:
    with closing(sender.read()) as stored:
        while batch := outbox.read_batch(stored, receiver, after):
            await parcels.admit(frontier, batch)
            after = batch[-1][0]
