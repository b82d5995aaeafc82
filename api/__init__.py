"""blogtrawl finds blogs on the web and turns them into labelled corpora. docs/python.md describes this interface.

Every command imports this package, so each name is loaded only when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blogtrawl.classifying import classify, label, label_table, labels, withdraw
    from blogtrawl.corpus import blogs, citations, comments, entries, links, pages, to_arrow
    from blogtrawl.crawler.actions.exporting.writing import export
    from blogtrawl.crawler.folder.status import Status
    from blogtrawl.crawling import crawl, crawl_async, import_pages, resume, resume_async, status
    from blogtrawl.storage.export.filters import Filters
    from blogtrawl.storage.export.records import (
        BlogRecord,
        CitationRecord,
        CommentRecord,
        EntryRecord,
        LinkRecord,
        PageRecord,
    )
    from blogtrawl.storage.export.summary import Summary
    from blogtrawl.storage.records import Refused, UserError

__all__ = [
    "BlogRecord",
    "CitationRecord",
    "CommentRecord",
    "EntryRecord",
    "Filters",
    "LinkRecord",
    "PageRecord",
    "Refused",
    "Status",
    "Summary",
    "UserError",
    "blogs",
    "citations",
    "classify",
    "comments",
    "crawl",
    "crawl_async",
    "entries",
    "export",
    "import_pages",
    "label",
    "label_table",
    "labels",
    "links",
    "pages",
    "resume",
    "resume_async",
    "status",
    "to_arrow",
    "withdraw",
]

_NAMES_BY_MODULE = {
    "classifying": ("classify", "label", "label_table", "labels", "withdraw"),
    "corpus": ("blogs", "citations", "comments", "entries", "links", "pages", "to_arrow"),
    "crawler.actions.exporting.writing": ("export",),
    "crawler.folder.status": ("Status",),
    "crawling": ("crawl", "crawl_async", "import_pages", "resume", "resume_async", "status"),
    "storage.export.filters": ("Filters",),
    "storage.export.records": (
        "BlogRecord",
        "CitationRecord",
        "CommentRecord",
        "EntryRecord",
        "LinkRecord",
        "PageRecord",
    ),
    "storage.export.summary": ("Summary",),
    "storage.records": ("Refused", "UserError"),
}

if not TYPE_CHECKING:  # a type checker that saw it would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
