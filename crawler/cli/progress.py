"""Progress while a crawl runs: a live display on a terminal, plain log lines elsewhere."""

import asyncio
import sys
import time
from collections.abc import Callable

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.base.terminal import printable, say
from blogtrawl.crawler.folder.status import Status
from blogtrawl.crawler.reports.summary import headline, progress_line, totals

LIVE_SECONDS = 0.5
FIRST_LINE_SECONDS = 2.0
LONGEST_LINE_SECONDS = 60.0


async def show_progress(read: Callable[[], Status], settings: Settings) -> None:
    """Runs until cancelled."""
    await (_show_live(read, settings) if sys.stderr.isatty() else _log_lines(read))


async def _log_lines(read: Callable[[], Status]) -> None:
    pause = FIRST_LINE_SECONDS
    while True:
        await asyncio.sleep(pause)
        say(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {progress_line(await asyncio.to_thread(read))}")
        pause = min(1.5 * pause, LONGEST_LINE_SECONDS)  # weeks of it should stay readable


async def _show_live(read: Callable[[], Status], settings: Settings) -> None:
    from rich.console import Console, Group, RenderableType
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:
        while True:
            await asyncio.sleep(LIVE_SECONDS)
            status = await asyncio.to_thread(read)
            done, goal, unit = _goal(status, settings)
            parts: list[RenderableType] = [
                Text(printable(f"{headline(status)} Ctrl-C stops; nothing is lost."), style="bold"),
                Text(printable("\n".join(totals(status)))),
                ProgressBar(total=max(1, goal), completed=done, width=60),
                Text(f" {done:,} of {goal:,} {unit}"),
            ]
            live.update(Group(*parts), refresh=True)


def _goal(status: Status, settings: Settings) -> tuple[int, int, str]:
    if settings.until_posts:
        return status.usable_posts, settings.until_posts, "posts"
    if settings.max_pages:
        return status.pages, settings.max_pages, "pages"
    return status.requests, status.requests + status.waiting, "requests known so far"
