"""Looking after a crawl, running or not. Each change returns whether it was applied within `patience` seconds.

One that was not stays queued for the process that is writing to the folder.
"""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from blogtrawl.crawler.actions.removal import block_named
from blogtrawl.crawler.folder.control import PATIENCE_SECONDS, submit
from blogtrawl.storage import commands
from blogtrawl.storage.backup import back_up
from blogtrawl.storage.blocks import read_blocks
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.frontier import count_may_pass
from blogtrawl.storage.records import UserError


def add_seeds(folder: Folder, seeds: Sequence[commands.AddSeeds], patience: float = PATIENCE_SECONDS) -> bool:
    """They are fetched even if the crawl has had them before."""
    applied = [submit(folder, replace(command, again=True), patience) for command in seeds]
    return all(applied)


def count_retriable(folder: Folder) -> int | None:
    """None for a cluster, whose URLs lie in the shards."""
    with closing(folder.read()) as stored:
        return None if folder.is_spread() else count_may_pass(stored)


def retry(folder: Folder, patience: float = PATIENCE_SECONDS) -> bool:
    return submit(folder, commands.RetryFailed(), patience)


def pause(folder: Folder, paused: bool, patience: float = PATIENCE_SECONDS) -> bool:
    if folder.writer_pid() is None:
        raise UserError(f"No crawl is running in {folder.path}. `blogtrawl resume {folder.path}` starts it.")
    return submit(folder, commands.Pause(paused), patience)


def remove(folder: Folder, block: str, patience: float = PATIENCE_SECONDS) -> bool:
    is_applied = submit(folder, commands.RemoveSite(block), patience)
    if folder.is_spread():  # a deletion must not wait for the next run
        from blogtrawl.crawler.cluster.views import pass_on_commands

        return pass_on_commands(folder) and is_applied
    return is_applied


def unblock(folder: Folder, typed: str, patience: float = PATIENCE_SECONDS) -> bool:
    block = block_named(typed)
    with closing(folder.read()) as stored:
        if block not in read_blocks(stored):
            raise UserError(f"No block is named {block}. Check its spelling; a whole domain's is named '*.DOMAIN'.")
    return submit(folder, commands.UnblockSite(block), patience)


def make_backup(folder: Folder, destination: Path) -> int:
    """Returns the copy's size in bytes."""
    back_up(folder, destination)
    return Folder(destination).disk_bytes()
