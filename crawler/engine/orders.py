"""Applying the commands that others have queued. Each is applied once: its number commits with its effect."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.model_files import meta_of
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage import commands
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.records import Fate
from blogtrawl.storage.writing import pages, urls
from blogtrawl.storage.writing.database import Database, listed
from blogtrawl.storage.writing.sites import remove_site


def needs_new_session(command: commands.Command) -> bool:
    """These pull rows from under the window and the analysis processes, so they are applied between two sessions."""
    if isinstance(command, commands.AddSeeds):
        return command.again
    return isinstance(command, commands.RemoveSite | commands.UnblockSite | commands.RetryFailed)


def pending(control: sqlite3.Connection, after: int) -> Iterator[tuple[int, commands.Command]]:
    while rows := control.execute("SELECT * FROM commands WHERE seq > ? ORDER BY seq LIMIT 1", (after,)).fetchall():
        after = rows[0]["seq"]
        yield after, commands.decode(rows[0]["body"])


async def last_applied(db: Database) -> int:
    return int(await db.meta("applied_command") or 0)


async def apply(folder: Folder, db: Database, frontier: Frontier, seq: int, command: commands.Command) -> None:
    match command:
        case commands.AddSeeds():
            await frontier.add_seeds(command.urls, command.typed)
            if command.again:
                await frontier.fetch_again(command.urls)
        case commands.SetLabels():
            await pages.set_user_labels(db, command.labels)
        case commands.Relabel():
            await pages.relabel(db, command.judgements)
        case commands.Rescore():
            await urls.rescore(db, command.scores)
        case commands.UseModel():
            await db.set_meta(**meta_of(command))
        case commands.Pause():
            await db.set_meta(paused=command.paused)
        case commands.RetryFailed():
            await frontier.retry()
        case commands.RemoveSite():
            await _remove(folder, db, command.site)
            frontier.bounds.blocked.add(command.site)
        case commands.UnblockSite():
            await db.run("DELETE FROM blocked_sites WHERE name = ?", command.site)
            frontier.bounds.blocked.discard(command.site)
            await frontier.reopen([Fate.BLOCKED])
    await db.set_meta(applied_command=seq)


async def apply_all(folder: Folder, db: Database, frontier: Frontier) -> None:
    """With nothing under way."""
    with folder.control() as control:
        for seq, command in pending(control, await last_applied(db)):
            await apply(folder, db, frontier, seq, command)
            await db.commit()
    await db.sync()
    forget_applied(folder, await last_applied(db))


def forget_applied(folder: Folder, seq: int) -> None:
    with suppress(sqlite3.OperationalError), folder.control() as control:  # busy or full: next time will do
        control.execute("DELETE FROM commands WHERE seq <= ?", (seq,))


async def _remove(folder: Folder, db: Database, site: str) -> None:
    await remove_site(db, site, lambda url: site_of(url) == site)
    folder.link_words_file.unlink(missing_ok=True)  # it holds the words of stored pages; the next round makes another
    with folder.control() as control:
        labelled = [url_id(url) for (url,) in control.execute("SELECT url FROM labels") if site_of(url) == site]
        control.execute("DELETE FROM labels WHERE id IN (SELECT value FROM json_each(?))", (listed(labelled),))
    await db.run("DELETE FROM user_labels WHERE id IN (SELECT value FROM json_each(?))", listed(labelled))
