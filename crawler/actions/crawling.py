"""Running a crawl, on this machine or on a cluster."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from blogtrawl.crawler.actions.seeding import gather_seeds
from blogtrawl.crawler.base.settings import Settings, load_settings, save_settings
from blogtrawl.crawler.engine.run import run_engine
from blogtrawl.crawler.engine.share import Share
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.crawler.stores.model_files import adopt
from blogtrawl.storage.commands import Command, enqueue
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

ModelRole = Literal["page_model", "link_model"]


class Start(NamedTuple):
    folder: Folder
    first: list[Command]  # to be applied before the first request
    settings: Settings
    is_new: bool


def prepare_crawl(
    place: Folder,
    urls: Sequence[str],
    lists: Sequence[str],
    options: Mapping[str, object],
    models: Mapping[ModelRole, Path | None] | None = None,
    ray: str | None = None,
    shards: str | None = None,
) -> Start | None:
    """Checks the settings and the seeds before it makes or changes anything. None if a new crawl has no seeds."""
    settings, is_new = load_settings(place).changed(options), not place.exists()
    _check_wayback(place, settings, is_spread=ray is not None or shards is not None)
    first: list[Command] = [*gather_seeds(urls, lists, settings)]
    if is_new and not first:
        return None
    if ray is not None or shards is not None:
        from blogtrawl.crawler.cluster.driver.launch import spread

        spread(place, ray, shards)
    folder = create_folder(place.path)
    for role, file in (models or {}).items():
        first += adopt(folder, role, file)
    return Start(folder, first, settings, is_new)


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
        _check_wayback(folder, settings, folder.is_spread())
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


def _check_wayback(place: Folder, settings: Settings, is_spread: bool) -> None:
    if place.exists() and settings.wayback != load_settings(place).wayback and read_status(place).pages:
        source = "the live web" if settings.wayback else "a web archive"
        raise UserError(f"{place.path} holds pages from {source}. Crawl into a new folder, and export both together.")
    if not settings.wayback:
        if settings.wayback_from or settings.wayback_to or settings.wayback_server:
            raise UserError("An archive's dates and server need --wayback. Add it, or set them to `none`.")
    elif settings.wayback_span[0] > min(settings.wayback_span[1], time.time()):
        raise UserError(f"--wayback-from {settings.wayback_from} is after --wayback-to or today. Check the dates.")
    elif settings.follow:
        raise UserError("--follow revisits live blogs, which --wayback never asks. Leave one of them out.")
    elif settings.entries_only:
        raise UserError("--wayback skips needless pages by itself, and cannot use --entries-only. Leave that out.")
    elif is_spread:
        raise UserError("--wayback asks one server, whose limits a cluster cannot raise. Leave out --ray and --shards.")


async def _run(folder: Folder, settings: Settings, stop: asyncio.Event) -> None:
    if folder.is_spread():
        from blogtrawl.crawler.cluster.driver.launch import drive_on_ray

        await drive_on_ray(folder, settings, stop)
    else:
        await run_engine(folder, settings, Share(), stop)
