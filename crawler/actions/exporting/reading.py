"""Opening crawl folders as a corpus, and taking its records."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from blogtrawl.crawler.actions.exporting.request import check_sites
from blogtrawl.crawler.actions.exporting.texts import WRITERS
from blogtrawl.crawler.actions.spreading import spread
from blogtrawl.crawler.folder.opening import open_folder, see_settled
from blogtrawl.crawler.stores.wide_labels import refusals
from blogtrawl.models.reading.templates.template import Template
from blogtrawl.models.screening.opt_outs import OptOutRule
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.roles import post_shape
from blogtrawl.models.urls.secrets import secrets_in
from blogtrawl.storage.export.corpus import Corpus
from blogtrawl.storage.export.filters import Filters, parse_filters
from blogtrawl.storage.export.presenting import Writer
from blogtrawl.storage.export.records import RECORD_TYPES, Record, Unit
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import UserError

T = TypeVar("T")
StrPath = str | os.PathLike[str]
Folders = StrPath | Sequence[StrPath]
Progress = Callable[[int, int], None]  # how many are done, and of how many

PROGRESS_STEP = 200


def open_folders(paths: Folders) -> list[Folder]:
    folders = [open_folder(path) for path in as_list(paths)]
    if not folders:
        raise UserError("No crawl folder was named. Name at least one.")
    for folder in folders:
        see_settled(folder)
    return folders


def open_corpus(
    folders: list[Folder],
    unit: Unit,
    filters: Filters,
    with_sources: bool = False,
    as_dataset: bool = False,
    markup: str | None = None,
) -> closing[Corpus]:
    if unit not in RECORD_TYPES:
        raise UserError(f"{unit!r} is not a unit. Choose from: {', '.join(RECORD_TYPES)}.")
    checked = parse_filters(asdict(filters))
    checked = replace(checked, site=_sites(checked.site), not_site=_sites(checked.not_site))
    with_sources = with_sources or unit == "links"
    writer = WRITERS["plain" if with_sources else markup or checked.text]  # only models read the texts beside sources
    with _holding_pages(folders) as sources:
        check_sites(sources, checked.site)
        options = {"with_coverage": as_dataset and unit == "entries", "in_splits": as_dataset}
        corpus = _corpus(sources, unit, checked, writer, with_sources=with_sources, **options)
    corpus.folders = folders  # the models are the head's
    return closing(corpus)


def open_blog(folder: Folder, site: str, heirs: Collection[int]) -> Corpus:
    """One site's part of a default export of blogs. `folder` holds the site's pages."""
    return _corpus([folder], "blogs", Filters(), WRITERS["plain"], sites=[name_id(site)], heirs=heirs)


def open_sites(folder: Folder, unit: Unit, site_ids: Collection[int]) -> closing[Corpus]:
    """Their part of a default export."""
    with _holding_pages([folder]) as sources:
        return closing(_corpus(sources, unit, Filters(), WRITERS["plain"], sites=site_ids))


def count_records(folder: Folder) -> dict[Unit, int]:
    """How many records a default export of each unit has."""
    sizes: dict[Unit, int] = {}
    for unit in ("pages", "entries", "blogs"):
        with open_corpus([folder], unit, Filters()) as corpus:
            sizes[unit] = corpus.size
    return sizes


def _corpus(folders: list[Folder], unit: Unit, filters: Filters, writer: Writer, **options: Any) -> Corpus:
    refused = refusals(folders)
    return Corpus(
        folders, unit, filters, fold, secrets_in, OptOutRule, Template, writer, post_shape, refused, spread, **options
    )


def _holding_pages(folders: list[Folder]) -> AbstractContextManager[list[Folder]]:
    if not any(folder.is_spread() for folder in folders):
        return nullcontext(folders)
    from blogtrawl.crawler.cluster.views import holding_pages

    return holding_pages(folders)


def read_records(corpus: Corpus, progress: Progress | None = None) -> Iterator[Record]:
    match corpus.unit:
        case "pages":
            return reporting(corpus.pages(), corpus.size, progress)
        case "entries":
            return reporting(corpus.entries(), corpus.size, progress)
        case "comments":
            return reporting(corpus.comments(), corpus.size, progress)
        case "blogs" | "citations":
            from blogtrawl.crawler.actions.exporting.citing import CITING

            if corpus.unit == "blogs":
                return reporting(corpus.blogs(CITING), corpus.size, progress)
            return corpus.citations(CITING, lambda entries: reporting(entries, corpus.size, progress))
        case "links":
            from blogtrawl.crawler.actions.exporting.links import link_records

            pages = reporting(corpus.pages_with_sources(), corpus.size, progress)
            return link_records(pages, corpus.size, None if corpus.filters.no_predictions else corpus.folders[0])


def reporting(items: Iterable[T], total: int, progress: Progress | None) -> Iterator[T]:
    for done, item in enumerate(items):
        if progress and done % PROGRESS_STEP == 0:
            progress(done, total)
        yield item
    if progress:
        progress(total, total)


def as_list(paths: Folders) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _sites(addresses: tuple[str, ...]) -> tuple[str, ...]:
    if not addresses:
        return ()
    from blogtrawl.crawler.actions.inputs.seeds import seed_url
    from blogtrawl.models.urls.sites import site_of

    return tuple(site_of(seed_url(address)) for address in addresses)
