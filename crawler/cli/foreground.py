"""A crawl as the command line runs it: with signals, progress, a closing summary and an exit code."""

import asyncio
import gc
import os
import signal
from collections.abc import Callable, Mapping
from contextlib import suppress

from blogtrawl.crawler.actions.crawling import Start, run_crawl
from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.exits import FAILED, FINISHED, INTERRUPTED
from blogtrawl.crawler.base.progress import watching
from blogtrawl.crawler.base.terminal import say
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.crawler.reports.summary import closing_summary, progress_of


def crawl_in_foreground(start: Start, options: Mapping[str, object]) -> int:
    if start.is_new and not start.settings.contact:
        say("Tip: --contact you@example.org tells site owners whom to ask about this crawl.")
    gc.freeze()
    gc.set_threshold(20_000)
    with watching(lambda: progress_of(read_status(start.folder), start.settings)) as clear_progress:
        status = run_blocking(_run(start, options, clear_progress))
    say("\n".join(closing_summary(start.folder, status)))
    if status.state == "interrupted":
        return FAILED if status.ending == "offline" else INTERRUPTED
    return FINISHED if status.pages else FAILED


async def _run(start: Start, options: Mapping[str, object], clear_progress: Callable[[], None]) -> Status:
    return await run_crawl(start.folder, start.first, options, _stop_on_signals(clear_progress))


def _stop_on_signals(clear_progress: Callable[[], None]) -> asyncio.Event:
    stop = asyncio.Event()

    def on_signal() -> None:
        if stop.is_set():
            clear_progress()
            with suppress(OSError):
                say("Stopped at once. All that was committed is kept; `blogtrawl resume` goes on from there.")
            os._exit(INTERRUPTED)
        stop.set()
        with suppress(OSError):
            say("Stopping: finishing what is under way. Ctrl-C again stops at once.")

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)
    return stop
