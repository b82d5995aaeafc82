"""Applying the commands that others have queued. Each is applied once: its number commits with its effect."""

import sqlite3
from contextlib import suppress

from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.stores.model_files import meta_of
from blogtrawl.crawler.stores.removal import current_name, remove
from blogtrawl.crawler.stores.sections import settle_all, settle_sites
from blogtrawl.crawler.stores.wide_labels import set_wide_labels
from blogtrawl.storage import commands
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.labels import is_wide
from blogtrawl.storage.records import Fate
from blogtrawl.storage.writing import pages
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import urls
from blogtrawl.storage.writing.removal import lift_block
from blogtrawl.storage.writing.sections import save_judgements


def needs_new_session(command: commands.Command) -> bool:
    """These pull rows from under the window and the analysis processes, so they are applied between two sessions."""
    if isinstance(command, commands.AddSeeds):
        return command.again
    return isinstance(command, commands.RemoveSite | commands.UnblockSite | commands.RetryFailed)


async def last_applied(db: Database) -> int:
    return int(await db.meta("applied_command") or 0)


async def apply(folder: Folder, db: Database, frontier: Frontier, seq: int, command: commands.Command) -> None:
    match command:
        case commands.AddSeeds():
            await frontier.add_seeds(command.urls, command.typed)
            if command.again:
                await frontier.fetch_again(command.urls)
        case commands.SetLabels():
            await pages.set_user_labels(db, [given for given in command.labels if not is_wide(given.url)])
            await set_wide_labels(db, [given for given in command.labels if is_wide(given.url)])
        case commands.Relabel():
            await save_judgements(db, command.judgements)
            await settle_sites(db, command.finished_sites)
        case commands.Settle():
            await settle_all(db)
        case commands.Rescore():
            await urls.rescore(db, command.scores)
        case commands.UseModel():
            await db.set_meta(**meta_of(command))
        case commands.Pause():
            await db.set_meta(paused=command.paused)
        case commands.RetryFailed():
            await frontier.retry()
        case commands.RemoveSite():
            await remove(folder, db, block := current_name(command.site))
            frontier.bounds.blocked.add(block)
        case commands.UnblockSite():
            await lift_block(db, block := current_name(command.site))
            frontier.bounds.blocked.discard(block)
            await frontier.reopen([Fate.BLOCKED])
    await db.set_meta(applied_command=seq)


async def apply_all(folder: Folder, db: Database, frontier: Frontier) -> None:
    """With nothing under way."""
    kinds = set()
    with folder.control() as control:
        for seq, command in commands.pending(control, await last_applied(db)):
            await apply(folder, db, frontier, seq, command)
            await db.commit()
            kinds.add(type(command))
    if kinds != {commands.Relabel}:  # or a large site would be settled at each of its many steps
        await settle_all(db)
    await db.sync()
    forget_applied(folder, await last_applied(db))


def forget_applied(folder: Folder, seq: int) -> None:
    with suppress(sqlite3.OperationalError), folder.control() as control:  # busy or full: next time will do
        commands.forget(control, up_to=seq)
