"""The crawl's side of its worker: start it when there is work, replace it when it dies, never wait for it."""

import logging
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import suppress

from blogtrawl.crawler.base.threads import ONE_THREAD
from blogtrawl.crawler.workers.jobs import has_work
from blogtrawl.crawler.workers.lock import worker_pid
from blogtrawl.crawler.workers.process import NICENESS, log_file
from blogtrawl.storage.folder import Folder

log = logging.getLogger(__name__)

COMMAND = (sys.executable, "-P", "-m", "blogtrawl.crawler.workers.process")
HEAD_START = 5.0  # seconds: a shorter crawl would pay for a round that it cannot finish
LOOK_SECONDS = 5.0  # for work that comes with no new page or label, such as relabelling after a roll back
FIRST_PAUSE = 5.0
LONGEST_PAUSE = 3600.0


class Supervisor:
    """The worker ends when it has nothing to do, so an idle crawl pays no memory for it."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None
        self._stored_pages = 0
        self._next_look = 0.0
        self._paused_until = time.monotonic() + HEAD_START
        self._pause = FIRST_PAUSE

    def tick(self, stored_pages: int, new_labels: bool) -> None:
        """Call about once a second. No failure of the worker's reaches the caller."""
        if self._process is not None:
            self._check(self._process)
        now = time.monotonic()
        if self._process is not None or now < self._paused_until:
            return
        if new_labels or stored_pages != self._stored_pages or now >= self._next_look:
            self._stored_pages, self._next_look = stored_pages, now + LOOK_SECONDS
            try:
                if worker_pid(self._folder) is None and has_work(self._folder):
                    self._start()
            except (OSError, sqlite3.Error) as error:
                self._back_off(f"could not start ({error})")

    def stop(self) -> None:
        """End the worker at once. It commits as it goes, so it has nothing to save."""
        if self._process is not None:
            self._process.kill()
            with suppress(subprocess.TimeoutExpired):  # on a busy machine it may get no turn even to die
                self._process.wait(timeout=0.5)
            self._forget(self._process)

    def _start(self) -> None:
        with log_file(self._folder).open("ab") as errors:
            self._process = subprocess.Popen(
                [*COMMAND, self._folder.path.resolve()],
                stdin=subprocess.PIPE,  # closes however the crawl ends, and the worker ends with it
                stdout=errors,
                stderr=errors,
                env=os.environ | ONE_THREAD,
                # Out of Ctrl-C's reach. A new session would also escape its low priority, under Linux's autogroups.
                process_group=0,
            )
        # From here, so that its start-up counts against its share too.
        os.setpriority(os.PRIO_PROCESS, self._process.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)

    def _check(self, process: subprocess.Popen[bytes]) -> None:
        code = process.poll()
        if code is None:
            return
        self._forget(process)
        if code == 0:
            self._pause = FIRST_PAUSE
        else:
            self._back_off(f"ended with code {code} (see {log_file(self._folder)})")

    def _forget(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        process.stdin.close()
        self._process = None

    def _back_off(self, problem: str) -> None:
        log.warning("The learning worker %s. The crawl goes on, and tries again in %.0f s.", problem, self._pause)
        self._paused_until = time.monotonic() + self._pause
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
