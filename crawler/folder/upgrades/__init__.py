"""The steps of an upgrade that need `models`. A schema script queues one by name, as crawl-2.sql shows.

Steps run in that order, after all the scripts, so they see this release's tables. A step never commits: its writes
commit together with its leaving the queue. Whatever it does outside the crawl's file must bear repeating.
"""

import logging
from collections.abc import Awaitable, Callable

from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.folder.upgrades.opt_outs import rule_on_stored_pages
from blogtrawl.crawler.folder.upgrades.sites import rename_sites
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.packing import DAMAGE
from blogtrawl.storage.records import UserError
from blogtrawl.storage.writing.database import Database, open_database

STEPS: dict[str, Callable[[Folder, Database], Awaitable[None]]] = {
    "sites": rename_sites,
    "opt-outs": rule_on_stored_pages,
}

log = logging.getLogger(__name__)


def take_steps(folder: Folder) -> None:
    with folder.writer_lock():
        log.info(f"Upgrading {folder.path} to this release's format. This happens once.")
        try:
            run_blocking(_take_steps(folder))
        except DAMAGE as error:
            raise UserError(f"{folder.crawl_file} has a damaged page ({error}). Restore it from a backup.") from None


async def _take_steps(folder: Folder) -> None:
    async with open_database(folder) as db:
        for name in folder.upgrade_steps():
            await db.begin_upgrade_step(name)
            await STEPS[name](folder, db)
            await db.commit()
