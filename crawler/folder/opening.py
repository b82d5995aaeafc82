"""Opening a crawl's folder. Storage upgrades its tables, and leaves to us the steps that need `models`."""

import logging
import os
import sqlite3
from contextlib import suppress

from blogtrawl.storage.commands import Settle
from blogtrawl.storage.folder import Folder, FolderBusy

SETTLING_SECONDS = 5.0

log = logging.getLogger(__name__)


def open_folder(path: str | os.PathLike[str]) -> Folder:
    """An existing crawl, brought up to this release's format. One that is read-only stays as it is on disk."""
    folder = Folder(path)
    if folder.exists() and folder.is_read_only() and folder.needs_writing_to_be_read():
        log.info(f"{folder.path} is read-only and cannot be read as it is, so a temporary copy is made.")
        open_folder(folder.read_through_copy())
        return folder
    return _brought_up_to_date(Folder.open(path))


def create_folder(path: str | os.PathLike[str]) -> Folder:
    """The crawl at this path, started empty if there is none."""
    return _brought_up_to_date(Folder.create(path))


def see_settled(folder: Folder) -> None:
    """Ask a running crawl to bring its verdicts up to date, and wait a little. Opening settles any other folder."""
    if folder.has_unsettled_sites() and not (folder.is_read_only() or folder.is_spread()):
        from blogtrawl.crawler.folder.control import submit

        with suppress(sqlite3.OperationalError):  # on a full disk, the verdicts are given as they stand
            submit(folder, Settle(), SETTLING_SECONDS)


def _brought_up_to_date(folder: Folder) -> Folder:
    if folder.upgrade_steps():
        from blogtrawl.crawler.folder.upgrades import take_steps

        take_steps(folder)
    if folder.queued_removals() and not folder.is_read_only():  # as a `remove` that was killed leaves
        from blogtrawl.crawler.folder.control import see_applied

        with suppress(sqlite3.OperationalError):  # on a full disk the site stays hidden, and can wait
            see_applied(folder, seq=0, patience=0)
    if folder.has_unsettled_sites() and not folder.is_read_only():  # as a writer that was killed leaves
        with suppress(FolderBusy, sqlite3.OperationalError), folder.writer_lock(patience=0):
            from blogtrawl.crawler.stores.sections import settle_folder

            settle_folder(folder)
    return folder
