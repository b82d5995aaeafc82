"""One worker to a folder, whether a crawl started it, `worker` did, or `train`."""

from contextlib import AbstractContextManager

from blogtrawl.storage.disk import locks
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

LOCK_FILE = "worker.lock"


class WorkerBusy(UserError):
    """Another process is the folder's worker."""


def worker_lock(folder: Folder) -> AbstractContextManager[None]:
    def busy(pid: str) -> WorkerBusy:
        return WorkerBusy(
            f"{folder.path} already has a worker, process {pid}. "
            "Stop it first; if it is a crawl's own, restart that crawl with --no-workers."
        )

    return locks.hold(folder.path / LOCK_FILE, busy)


def worker_pid(folder: Folder) -> int | None:
    return locks.holder(folder.path / LOCK_FILE)
