"""What passes between the crawl and its analysis processes: MessagePack, each message after its length.

A batch's answers travel as one message, so that they are committed together: they may lean on each other.
"""

import struct

import msgspec
from msgspec import Struct

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.models.screening.captures import Version
from blogtrawl.storage.records import Batch, Document, Fate, Interface, SiteFile
from blogtrawl.storage.rows import PackedPage, SitemapRow, UrlRow

LENGTH = struct.Struct("<I")
BATCH_SIZE = 16
_URL_BYTES = 300


class Setup(Struct, tag=True, array_like=True):
    """Comes first, and again whenever a model changes. It is answered like a job, once the models are loaded."""

    folder: str
    settings: Settings
    page_model: str | None = None
    link_model: str | None = None
    batch_size: int = BATCH_SIZE


class Job(Struct, tag=True, array_like=True, gc=False):
    url: UrlRow
    document: Document
    is_live: bool = True  # straight from the web: its body is still encoded, and its links are to be followed
    only_screen: bool = False  # say what kind of answer it is, and make nothing of it
    only_feed: bool = False  # anything else is out of scope here
    wants_version: bool = False  # with `only_screen`: say also how it reads, to choose among captures
    only_blogs: bool = False  # drop what is surely no blog's


class Analysis(Struct, array_like=True, gc=False):
    fate: Fate
    detail: str | None = None
    page: PackedPage | None = None
    found: list[UrlRow] = []
    bad_links: int = 0
    is_novel: bool = True
    seeds: list[str] = []  # a seed that is a feed stands for its blog, and an OPML file for all of its blogs
    revisit_after: float | None = None  # seconds, for a feed or a front page
    site_file: SiteFile | None = None
    sitemap: SitemapRow | None = None
    interfaces: list[Interface] = []  # of a blog's page
    batch: Batch | None = None
    echo: int = 0  # for a thin page, a digest of what it says
    is_dead_end: bool = False  # a page with no link to its own host
    # For a list that was stored before:
    changed_entries: list[int] = []
    shows_gap: bool | None = None
    version: Version | None = None

    @property
    def size(self) -> int:
        """About how many bytes of memory it holds."""
        return _URL_BYTES * len(self.found) + (len(self.page.content) + len(self.page.source) if self.page else 0)


class Answers(Struct, array_like=True, gc=False):
    analyses: list[Analysis]
    seconds: float = 0.0  # that they took


_encode = msgspec.msgpack.Encoder().encode


def framed(message: Setup | Job | Answers) -> bytes:
    body = _encode(message)
    return LENGTH.pack(len(body)) + body
