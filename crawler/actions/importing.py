"""Importing pages that something else has fetched: from files, from their URLs, and from lists of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from blogtrawl.crawler.base import quantities
from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.settings import Settings, load_settings
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.intake.ledger import Imported, Ledger
from blogtrawl.crawler.intake.reading import STRETCH_DOCUMENTS
from blogtrawl.crawler.intake.run import Request, import_here, open_downloader
from blogtrawl.crawler.intake.sieving import Sifter
from blogtrawl.crawler.intake.sources import SourceFile, checked_url, find_sources, is_url
from blogtrawl.crawler.intake.storing import open_store
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document, UserError

__all__ = ["Imported", "import_documents", "import_files"]


def import_files(
    place: Folder,
    names: Sequence[str],
    options: Mapping[str, object],
    on_note: Callable[[str], None],
    on_progress: Callable[[Imported], None] = lambda _: None,
    *,
    blogs_only: bool = False,
    sample: object = None,
    ray: str | None = None,
    shards: str | None = None,
) -> Imported:
    """Into a folder that is made if there is none, once the names and the lists have been checked."""
    typed_hosts = frozenset(host_of(checked_url(name)) for name in names if is_url(name))
    request = Request(load_settings(place).changed(options), blogs_only, typed_hosts)
    ledger = Ledger(run_blocking(_find_sources(names, request, _sample_size(sample))), blogs_only, on_note)
    if ray is not None or shards is not None:
        from blogtrawl.crawler.cluster.driver.launch import spread

        spread(place, ray, shards)
    folder = create_folder(place.path)
    with folder.writer_lock():
        if folder.is_spread():
            from blogtrawl.crawler.cluster.driver.launch import import_on_ray

            run_blocking(import_on_ray(folder, request, ledger, on_progress))
        else:
            run_blocking(import_here(folder, request, ledger, on_progress))
    return ledger.imported()


def import_documents(folder: Folder, documents: Iterable[Document], settings: Settings | None = None) -> Counter[str]:
    """Returns how many documents met each fate. Importing the same ones again changes nothing."""
    if folder.is_spread():
        raise UserError(f"{folder.path} is a crawl on a cluster, which imports only files.")

    async def store_all() -> Counter[str]:
        tally: Counter[str] = Counter()
        sifted = map(Sifter(blogs_only=False).sift, documents)
        async with open_store(folder, settings or load_settings(folder)) as store:
            while batch := list(islice(sifted, STRETCH_DOCUMENTS)):
                tally.update(each for each in batch if isinstance(each, str))
                tally += await store.take(each for each in batch if isinstance(each, Document))
            await store.finish()
        return tally

    with folder.writer_lock():
        return run_blocking(store_all())


async def _find_sources(names: Sequence[str], request: Request, sample: int | None) -> list[SourceFile]:
    async with open_downloader(request) as downloader:
        return await find_sources(names, downloader, sample)


def _sample_size(typed: object) -> int | None:
    try:
        if typed is None or (size := quantities.count(typed)):
            return None if typed is None else size
    except ValueError:
        pass
    raise UserError(f"sample cannot be {typed!r}. Give a number of files, such as 10.")
