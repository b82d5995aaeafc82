"""The worker as a process: the one that a crawl starts, and the one that runs alone."""

import os
import signal
import sys
import threading
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from blogtrawl.crawler.workers.jobs import Progress, work_until_done
from blogtrawl.crawler.workers.lock import WorkerBusy, worker_lock
from blogtrawl.crawler.workers.pages.choice import choose_method
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.rounds import count_rounds

# Added to the crawl's own. At first the worker gets an eighth of two full cores, so that a first model comes soon, and
# later a twentieth. It always gets all of an idle core. At 19 it would get under 1%, and never end a round.
NICENESS, LATER_NICENESS = 6, 10
IDLE_SECONDS = 1.0


def log_file(folder: Folder) -> Path:
    """Where a crawl's worker leaves the cause of a crash."""
    return folder.path / "worker.log"


def work_alone(folder: Folder, progress: Progress, method: str | None, once: bool) -> None:
    """Work beside a crawl in another process or container: until stopped or, with `once`, until nothing is due."""
    with worker_lock(folder):
        os.nice(NICENESS)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if method:
            choose_method(folder, method)
        progress(f"Learning from {folder.path} as its batches fill.")
        while True:
            _work(folder, progress)
            if once:
                return
            time.sleep(IDLE_SECONDS)


def _work_for_crawl(folder: Folder) -> None:
    threading.Thread(target=_end_with_crawl, daemon=True).start()
    with suppress(WorkerBusy), worker_lock(folder):
        _work(folder, lambda _: None)


def _work(folder: Folder, progress: Progress) -> None:
    with closing(folder.read_control()) as control:
        if count_rounds(control):  # a worker ends when it is idle, so this may not be the first
            _give_way()
    work_until_done(folder, progress, _give_way)


@cache
def _give_way() -> None:
    """Once."""
    os.nice(LATER_NICENESS - NICENESS)


def _end_with_crawl() -> None:
    os.read(sys.stdin.fileno(), 1)  # the crawl writes nothing, so this returns when it is gone
    os._exit(0)


if __name__ == "__main__":
    _work_for_crawl(Folder(sys.argv[1]))
