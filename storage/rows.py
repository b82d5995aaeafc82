"""The rows that the writer takes. A row's fields are its table's columns."""

from typing import Literal

from msgspec import Struct

from blogtrawl.storage.records import AuthorType, Fate, Kind, Label

HostState = Literal["idle", "queued", "leased", "asleep"]

TELLING_LENGTH = 200  # a shorter text says too little to match two pages by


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
