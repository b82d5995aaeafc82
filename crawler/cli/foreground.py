"""A crawl as the command line runs it: with signals, progress, a closing summary and an exit code."""

import asyncio
import gc
import os
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from blogtrawl.crawler.actions.crawling import run_crawl
from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.settings import Settings, load_settings
from blogtrawl.crawler.base.terminal import say
from blogtrawl.crawler.cli.commands import FAILED, FINISHED, INTERRUPTED
from blogtrawl.crawler.cli.progress import show_progress
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.crawler.reports.summary import closing_summary
from blogtrawl.crawler.stores.model_files import adopt
from blogtrawl.storage.commands import Command
from blogtrawl.storage.folder import Folder


def crawl_in_foreground(
    folder: Folder,
    seeds: Sequence[Command],
    options: Mapping[str, object],
    page_model: Path | None = None,
    link_model: Path | None = None,
) -> int:
    is_new = not folder.exists()
    folder = create_folder(folder.path)
    settings = load_settings(folder).changed(options)
    first = [*seeds, *adopt(folder, "page_model", page_model), *adopt(folder, "link_model", link_model)]
    if is_new and not settings.contact:
        say("Tip: --contact you@example.org tells site owners whom to ask about this crawl.")
    gc.freeze()
    gc.set_threshold(20_000)
    status = run_blocking(_run(folder, first, options, settings))
    say("\n".join(closing_summary(folder, status)))
    if status.state == "interrupted":
        return FAILED if status.ending == "offline" else INTERRUPTED
    return FINISHED if status.pages else FAILED


async def _run(folder: Folder, first: Sequence[Command], options: Mapping[str, object], settings: Settings) -> Status:
    stop = stop_on_signals()
    progress = asyncio.create_task(show_progress(lambda: read_status(folder), settings))
    try:
        return await run_crawl(folder, first, options, stop)
    finally:
        progress.cancel()
        await asyncio.gather(progress, return_exceptions=True)


def stop_on_signals() -> asyncio.Event:
    stop = asyncio.Event()

    def on_signal() -> None:
        is_second = stop.is_set()
        stop.set()
        with suppress(OSError):
            if is_second:
                say("Stopped at once. All that was committed is kept; `blogtrawl resume` goes on from there.")
            else:
                say("Stopping: finishing what is under way. Ctrl-C again stops at once.")
        if is_second:
            if os.isatty(2):
                os.write(2, b"\x1b[?25h")  # the live display hides the cursor
            os._exit(INTERRUPTED)

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)
    return stop
