"""Running a crawl, on this machine or on a cluster."""

import asyncio
from collections.abc import Mapping, Sequence

from blogtrawl.crawler.base.settings import Settings, load_settings, save_settings
from blogtrawl.crawler.engine.run import run_engine
from blogtrawl.crawler.engine.share import Share
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.storage.commands import Command, enqueue
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


async def run_crawl(
    folder: Folder,
    first: Sequence[Command] = (),
    options: Mapping[str, object] | None = None,
    stop: asyncio.Event | None = None,
) -> Status:
    """Crawl until nothing is left, a budget is spent, `stop` is set or this task is cancelled.

    `first` holds commands to apply before the first request, such as `AddSeeds`. `options` change the stored settings.
    """
    if folder.shard_file.exists():
        raise UserError(f"{folder.path} is one shard of a cluster's crawl. Resume the folder that `crawl` was given.")
    stop = stop or asyncio.Event()
    with folder.writer_lock():
        settings = load_settings(folder).changed(options or {})
        save_settings(folder, settings)
        with folder.control() as control:
            for command in first:
                enqueue(control, command)
        run = asyncio.create_task(_run(folder, settings, stop))
        try:
            await asyncio.shield(run)
        except asyncio.CancelledError:
            stop.set()
            await run
            raise
    return read_status(folder)


async def _run(folder: Folder, settings: Settings, stop: asyncio.Event) -> None:
    if folder.is_spread():
        from blogtrawl.crawler.cluster.driver.launch import drive_on_ray

        await drive_on_ray(folder, settings, stop)
    else:
        await run_engine(folder, settings, Share(), stop)
