"""Running and resuming a crawl. Settings are `blogtrawl crawl`'s options, as keywords: `max_pages=1000`."""

import asyncio
import logging
import os
from collections.abc import Iterable

from blogtrawl.crawler.actions.crawling import prepare_crawl, run_crawl
from blogtrawl.crawler.actions.importing import Imported, import_files
from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

StrPath = str | os.PathLike[str]


async def crawl_async(
    folder: StrPath, urls: str | Iterable[str] = (), *, seeds: StrPath | None = None, **settings: object
) -> Status:
    """Crawl from `urls` and from the list at `seeds` until a budget is spent or nothing is left.

    Cancelling the task stops the crawl cleanly. The same call again resumes it.
    """
    typed = [urls] if isinstance(urls, str) else [str(url) for url in urls]
    lists = [] if seeds is None else [os.fspath(seeds)]
    start = await asyncio.to_thread(prepare_crawl, Folder(folder), typed, lists, settings)
    if start is None:
        raise UserError(f'A new crawl needs seeds: crawl("{folder}", ["example.org"]), or seeds="blogs.txt".')
    return await run_crawl(start.folder, start.first, settings)


def crawl(
    folder: StrPath, urls: str | Iterable[str] = (), *, seeds: StrPath | None = None, **settings: object
) -> Status:
    """`crawl_async` for scripts and notebooks. An interrupt stops it cleanly."""
    return run_blocking(crawl_async(folder, urls, seeds=seeds, **settings))


async def resume_async(folder: StrPath, **settings: object) -> Status:
    """Go on with a crawl, under its own settings with these laid over them."""
    return await run_crawl(open_folder(folder), options=settings)


def resume(folder: StrPath, **settings: object) -> Status:
    """`resume_async` for scripts and notebooks."""
    return run_blocking(resume_async(folder, **settings))


def import_pages(
    folder: StrPath,
    files: StrPath | Iterable[StrPath],
    *,
    blogs_only: bool = False,
    sample: int | None = None,
    **settings: object,
) -> Imported:
    """As `blogtrawl import`: from archives, their URLs, lists of them, or saved pages. Skipped files are logged."""
    names = [os.fspath(name) for name in ([files] if isinstance(files, str | os.PathLike) else files)]
    warn = logging.getLogger("blogtrawl").warning
    return import_files(Folder(folder), names, settings, warn, blogs_only=blogs_only, sample=sample)


def status(folder: StrPath) -> Status:
    """Where a crawl stands, running or not."""
    return read_status(open_folder(folder))
