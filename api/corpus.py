"""A crawl's corpus as records or as an Arrow table. Each shows the crawl as it was when the first record was read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from blogtrawl.crawler.actions.exporting.reading import Folders, open_corpus, open_folders, read_records
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.records import (
    RECORD_TYPES,
    BlogRecord,
    CitationRecord,
    CommentRecord,
    EntryRecord,
    LinkRecord,
    PageRecord,
    Unit,
)

if TYPE_CHECKING:
    import pyarrow


def pages(folders: Folders, filters: Filters | None = None) -> Iterator[PageRecord]:
    """The pages of one or more crawl folders, streamed."""
    return _records(folders, "pages", filters)


def entries(folders: Folders, filters: Filters | None = None) -> Iterator[EntryRecord]:
    """Each blog entry once, in its fullest form, streamed."""
    return _records(folders, "entries", filters)


def comments(folders: Folders, filters: Filters | None = None) -> Iterator[CommentRecord]:
    """Each comment on those entries once, streamed. Its writer has a pseudonym, unless the filters ask for names."""
    return _records(folders, "comments", filters)


def blogs(folders: Folders, filters: Filters | None = None) -> Iterator[BlogRecord]:
    """The sites that have blog pages."""
    return _records(folders, "blogs", filters)


def citations(folders: Folders, filters: Filters | None = None) -> Iterator[CitationRecord]:
    """The links by which those entries, their blogs' blogrolls and their comments cite other sites, streamed."""
    return _records(folders, "citations", filters)


def links(folders: Folders, filters: Filters | None = None) -> Iterator[LinkRecord]:
    """The links on the chosen pages, with what is predicted behind each, streamed."""
    return _records(folders, "links", filters)


def to_arrow(folders: Folders, unit: Unit = "pages", filters: Filters | None = None) -> "pyarrow.Table":
    """The records in memory, with the schema of a Parquet export."""
    from blogtrawl.storage.export.formats.parquet import to_table

    with open_corpus(open_folders(folders), unit, filters or Filters()) as corpus:
        return to_table(read_records(corpus), RECORD_TYPES[unit])


def _records(folders: Folders, unit: Unit, filters: Filters | None) -> Iterator[Any]:
    with open_corpus(open_folders(folders), unit, filters or Filters()) as corpus:
        yield from read_records(corpus)
