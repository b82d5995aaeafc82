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


class ProgressView(NamedTuple):
    line: str
    done: int = 0
    total: int | None = None  # None where it is unknown
    live: str | None = None  # what a terminal shows in the line's place


@contextmanager
def watching(read: Callable[[], ProgressView]) -> Iterator[Callable[[], None]]:
    """Show what `read` gives, from a thread, until the block ends. A short job shows nothing.

    Yields a function that clears the display, for a process that is about to exit without leaving the block.
    """
    ended = threading.Event()
    thread = threading.Thread(target=_draw if sys.stderr.isatty() else _log, args=(read, ended), daemon=True)
    thread.start()

    def clear() -> None:
        ended.set()
        thread.join(LIVE_SECONDS)  # a `read` that hangs must not hold up the exit

    try:
        yield clear
    finally:
        ended.set()
        thread.join()


@contextmanager
def reporting(first_line: str) -> Iterator[Callable[[ProgressView], None]]:
    """The same for a job that tells how far it is."""
    latest = ProgressView(first_line)

    def report(view: ProgressView) -> None:
        nonlocal latest
        latest = view

    with watching(lambda: latest):
        yield report


def _log(read: Callable[[], ProgressView], ended: threading.Event) -> None:
    pause = FIRST_LINE_SECONDS
    while not ended.wait(pause):
        with suppress(Exception):  # a full disk or a closed pipe is for the job itself to report
            say(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {read().line}")
        pause = min(1.5 * pause, LONGEST_LINE_SECONDS)


def _draw(read: Callable[[], ProgressView], ended: threading.Event) -> None:
    if ended.wait(LIVE_SECONDS):
        return
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:
        while not ended.is_set():
            with suppress(Exception):
                view = read()
                bar = ProgressBar(total=view.total and max(1, view.total), completed=view.done, width=60)
                live.update(Group(Text(printable(view.live or view.line)), bar), refresh=True)
            ended.wait(LIVE_SECONDS)
