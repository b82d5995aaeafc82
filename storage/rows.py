"""The rows that the writer takes. A row's fields are its table's columns."""

from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct

from blogtrawl.storage.records import AuthorType, Fate, Kind, Label

HostState = Literal["idle", "queued", "leased", "asleep"]

BULK_SCORE = 1.01  # above every link's
TRIAL_SCORE = 1.02  # for the first request to an interface, which may well be off
TELLING_LENGTH = 200  # a shorter text says too little to match two pages by
THIN_LENGTH = 1000  # an undated page with a shorter text may be a notice in the place of a page


class Again(StrEnum):
    """Why a URL that had a fate waits once more."""

    SECOND_LOOK = "second-look"  # its failure may have been the host's
    REFRESH = "refresh"
    REVISIT = "revisit"  # a feed or a front page, under `--follow`
    CATCH_UP = "catch-up"  # a list that may lead to posts that the feed no longer shows
    MISSING = "missing"  # a stored post that was not found the last time


class Trouble(StrEnum):
    """Why a host holds the crawl up."""

    FAILING = "failing"
    REFUSING = "refusing"
    ASKED_TO_WAIT = "asked-to-wait"
    CRAWL_DELAY = "crawl-delay"


class ArchiveStage(StrEnum):
    """How far a blog's archive has been read. The middle four are named after the series of an `Interface`."""

    SAMPLING = "sampling"
    POSTS = "posts"
    CHANGES = "changes"
    ROLL = "roll"
    COMMENTS = "comments"
    DONE = "done"
    REFUSED = "refused"  # only its pages may be used


class ArchiveRow(Struct, array_like=True, gc=False):
    site_id: int
    stage: ArchiveStage = ArchiveStage.SAMPLING
    reason: str | None = None
    total: int | None = None
    is_proven: bool = False
    progress: str = "{}"


class UrlRow(Struct, array_like=True, gc=False):
    id: int
    url: str
    host_id: int
    fate: Fate = Fate.WAITING
    detail: str | None = None
    score: float = 0.0
    depth: int = 0
    hops: int = 0
    stale: int = 0
    attempts: int = 0
    parent_id: int | None = None
    due_at: float | None = None
    again: Again | None = None
    feed_of: str | None = None

    @property
    def is_bulk(self) -> bool:
        return self.score >= BULK_SCORE

    @property
    def has_page(self) -> bool:
        """Whether it has been counted already, and so takes nothing more from its site's budget."""
        return self.again is not None and self.again is not Again.SECOND_LOOK


class Settled(NamedTuple):
    """The columns of `urls` that an outcome sets."""

    id: int
    fate: Fate
    detail: str | None
    score: float
    attempts: int
    due_at: float | None
    asked_at: float | None
    echo: int | None


class HostRow(Struct, array_like=True, gc=False):
    id: int
    name: str
    state: HostState
    priority: float = 0.0
    ready_at: float = 0.0
    strikes: int = 0
    problem: str | None = None
    set_aside: bool = False
    yields: str | None = None
    trouble: Trouble | None = None
    slowdown: float = 0.0
    health: str | None = None
    doubts_robots: bool = False
    waiting: int | None = None


class RevisitRow(Struct, array_like=True, gc=False):
    id: int
    site_id: int
    fate: Fate
    etag: str | None
    modified: str | None
    interval: float
    due_at: float


class SiteRow(Struct, array_like=True, gc=False):
    id: int
    name: str
    title: str | None
    feed: str | None
    platform: str | None
    last_fetched_at: float


class SitemapRow(Struct, array_like=True, gc=False):
    id: int
    site_id: int
    fetched_at: float
    urls: bytes  # packed


class PageRow(Struct, array_like=True, gc=False):
    id: int
    url: str
    site_id: int
    fetched_at: float
    is_feed: bool
    folded_id: int
    canonical_id: int | None
    fingerprint: int
    lang: str | None
    published: str | None
    length: int
    noindex: bool
    noai: bool
    tdm_reserved: bool
    content_signal: str | None
    licence: str | None
    heuristic_label: Label
    heuristic_kind: Kind | None
    heuristic_rule: str
    promising: bool
    model: str | None = None
    model_label: Label | None = None
    model_kind: Kind | None = None
    model_author_type: AuthorType | None = None
    score: float | None = None
    spam: float | None = None
    content_usage: str | None = None
    is_front: bool = False
    own_blog: float | None = None
    own_index: float | None = None
    own_personal: float | None = None
    traits: bytes | None = None
    is_podcast: bool = False
    is_whole: bool = True
    part_of: int | None = None
    has_comments: bool = False

    @property
    def kind(self) -> Kind | None:
        """The kind by the detector in use; None for a page that is no blog's."""
        if self.model_label is None:
            return self.heuristic_kind
        return self.model_kind if self.model_label == "blog" else None


class EntryRow(Struct, array_like=True, gc=False):
    position: int
    id: int
    complete: bool
    length: int
    published: str | None
    lang: str | None = None  # where it may differ from its page's


class PackedPage(Struct, array_like=True, gc=False):
    """All that is stored of one page or feed."""

    row: PageRow
    site: SiteRow
    entries: list[EntryRow]
    content: bytes
    source: bytes
    dictionary_id: int
    new_dictionary: bytes | None  # given with the first page that uses it
    linked_sites: list[int]
    vector: bytes | None = None  # of a page that a model judged
