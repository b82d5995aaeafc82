"""Long work runs as a `blogtrawl` process, so that it can be stopped and the pages stay quick meanwhile."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from blogtrawl.crawler.base.exits import FINISHED, INTERRUPTED

TAIL_BYTES = 4000
STOP_SECONDS = 3.0
CLOCK_SLACK = 0.05  # a file's time is a little coarser than the clock's

State = Literal["running", "done", "stopped", "failed"]
_STATES: dict[int | None, State] = {None: "running", FINISHED: "done", INTERRUPTED: "stopped"}


class Progress(Struct):
    state: State
    line: str  # the last that it printed


class Task:
    """It has a session of its own, so only `stop` ends it: the dashboard's Ctrl-C does not."""

    def __init__(self, arguments: list[str], log: Path) -> None:
        self._log = log
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "blogtrawl", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def progress(self) -> Progress:
        code = self._process.poll()
        tail = ""
        with suppress(FileNotFoundError), self._log.open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - TAIL_BYTES))
            tail = log.read().decode(errors="replace")
        return Progress(_STATES.get(code, "failed"), tail.rstrip().rpartition("\n")[2])

    def news(self, overtaken_at: float) -> Progress | None:
        """How it ended is no longer worth telling if something else has happened since."""
        with suppress(FileNotFoundError):
            if self.is_running or self._log.stat().st_mtime + CLOCK_SLACK >= overtaken_at:
                return self.progress()
        return None

    def stop(self) -> None:
        self._process.send_signal(signal.SIGINT)  # lets it clear away its drafts
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
