"""Changing a crawl from outside. A running crawl applies the command; with none running, the caller is the writer."""

import time
from collections.abc import Sequence
from contextlib import closing

from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.folder import orders
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.storage.commands import Command, enqueue, last_queued
from blogtrawl.storage.folder import Folder, FolderBusy
from blogtrawl.storage.labels import record_labels
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.records import UserLabel
from blogtrawl.storage.writing.database import open_database

PATIENCE_SECONDS = 15.0


def submit(folder: Folder, command: Command, patience: float = PATIENCE_SECONDS) -> bool:
    """Queue the command, for good. Returns whether it was applied within `patience` seconds."""
    with folder.control() as control:
        seq = enqueue(control, command)
    return see_applied(folder, seq, patience)


def submit_labels(folder: Folder, labels: Sequence[UserLabel], origin: str, patience: float = PATIENCE_SECONDS) -> bool:
    with folder.control() as control:
        seq = record_labels(control, labels, origin)
    return see_applied(folder, seq, patience)


def see_applied(folder: Folder, seq: int, patience: float = PATIENCE_SECONDS) -> bool:
    """Apply the queue if no one else is the writer; otherwise wait for the writer to reach command `seq`."""
    deadline = time.monotonic() + patience
    while True:
        try:
            with folder.writer_lock(patience=0):
                run_blocking(_apply_queue(folder))
            return True
        except FolderBusy:
            if _last_applied(folder) >= seq:
                return True
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.05)


def see_queue_applied(folder: Folder) -> bool:
    """The same for all that is queued."""
    with folder.control() as control:
        last = last_queued(control)
    return last is None or see_applied(folder, last)


def _last_applied(folder: Folder) -> int:
    with closing(folder.read()) as stored:
        return int(read_meta(stored).get("applied_command", 0))


async def _apply_queue(folder: Folder) -> None:
    async with open_database(folder) as db:
        await orders.apply_all(folder, db, await Frontier.open(db, load_settings(folder)))
