"""Progress on standard error: a live display on a terminal, and plain lines, ever more rarely, elsewhere."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from blogtrawl.crawler.base.terminal import printable, say

LIVE_SECONDS = 0.5
FIRST_LINE_SECONDS = 2.0
LONGEST_LINE_SECONDS = 60.0  # weeks of lines should stay readable


class Stage(NamedTuple):
    line: str
    done: int = 0
    total: int | None = None  # None where it is unknown
    live: str | None = None  # what a terminal shows in the line's place


@contextmanager
def watching(read: Callable[[], Stage]) -> Iterator[None]:
    """Show what `read` gives, from a thread, until the block ends. A short job shows nothing."""
    ended = threading.Event()
    thread = threading.Thread(target=_draw if sys.stderr.isatty() else _log, args=(read, ended), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@contextmanager
def reporting(first_line: str) -> Iterator[Callable[[Stage], None]]:
    """The same for a job that tells how far it is."""
    latest = Stage(first_line)

    def report(stage: Stage) -> None:
        nonlocal latest
        latest = stage

    with watching(lambda: latest):
        yield report


def _log(read: Callable[[], Stage], ended: threading.Event) -> None:
    pause = FIRST_LINE_SECONDS
    while not ended.wait(pause):
        with suppress(Exception):  # a full disk or a closed pipe is for the job itself to report
            say(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {read().line}")
        pause = min(1.5 * pause, LONGEST_LINE_SECONDS)


def _draw(read: Callable[[], Stage], ended: threading.Event) -> None:
    if ended.wait(LIVE_SECONDS):
        return
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:
        while not ended.is_set():
            with suppress(Exception):
                stage = read()
                bar = ProgressBar(total=stage.total and max(1, stage.total), completed=stage.done, width=60)
                live.update(Group(Text(printable(stage.live or stage.line)), bar), refresh=True)
            ended.wait(LIVE_SECONDS)
