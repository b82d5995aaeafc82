"""The records that users take home. docs/records.md describes every field."""

import time
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from blogtrawl.storage.ids import public_id, url_id
from blogtrawl.storage.records import (
    AuthorType,
    Content,
    Entry,
    Judgement,
    Kind,
    Label,
    Place,
    UserLabel,
    Verdict,
    Wishes,
)

if TYPE_CHECKING:  # every command loads this file, and few need the patterns for masking
    from blogtrawl.storage.export.presenting import Presented, Presenter

Unit = Literal["pages", "entries", "blogs", "links", "comments", "citations"]
LabelSource = Literal["user", "model", "heuristic"]
TextForm = Literal["plain", "markdown"]
CitationPlace = Literal["entry", "blogroll", "comment", "commenter"]
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


class Heuristic(Struct, gc=False):
    label: Label
    kind: Kind | None
    rule: str
    promising: bool


class PageEntry(Struct, gc=False):
    url: str | None
    title: str | None
    published: str | None
    text: str
    complete: bool


class _Labelled(Struct, gc=False):
    """What page and entry records share."""

    id: str
    url: str
    site: str
    fetched_at: str
    label: Label
    kind: Kind | None
    score: float | None
    label_source: LabelSource
    model: str | None
    heuristic: Heuristic
    title: str | None
    text: str
    words: int
    lang: str | None
    published: str | None
    tags: list[str]
    author: str | None
    authors: list[str]
    author_type: AuthorType | None
    spam: float | None
    noindex: bool
    noai: bool
    tdm_reserved: bool
    content_signal: str | None
    licence: str | None


class PageRecord(_Labelled, gc=False):
    entries: list[PageEntry]
    duplicate_of: str | None


class EntryRecord(_Labelled, gc=False):
    complete: bool
    seen_in: Literal["post", "index", "feed", "api"]
    page_id: str
    page_url: str
    comments: int
    comments_claimed: int | None
    duplicate_of: str | None


class CommentRecord(Struct, gc=False):
    id: str
    entry_id: str
    entry_url: str
    site: str
    parent_id: str | None
    kind: Literal["comment", "pingback"]
    author: str | None
    author_url: str | None
    by_post_author: bool
    published: str | None
    text: str
    words: int
    lang: str | None
    links: list[str]
    seen_in: Literal["page", "feed", "api"]


class Coverage(Struct, gc=False):
    """What became of the posts that a blog is known to have. The other fields add up to `known`."""

    known: int = 0
    exported: int = 0
    teasers: int = 0
    non_blog: int = 0
    opted_out: int = 0
    failed: int = 0
    waiting: int = 0
    not_requested: int = 0
    empty: int = 0
    filtered: int = 0


class BlogRecord(Struct, gc=False):
    id: str
    url: str
    site: str
    title: str | None
    feed: str | None
    platform: str | None
    lang: str | None
    author_type: AuthorType | None
    posts: int
    known_entries: int
    first_published: str | None
    latest_published: str | None
    links_to: list[str]
    coverage: Coverage


class LinkRecord(Struct, gc=False):
    id: str
    url: str
    anchor: str
    item: str
    heading: str
    place: Place
    rel: str
    predicted_words: list[str]
    post_chance: float | None
    page_id: str
    page_url: str
    site: str
    label: Label
    kind: Kind | None
    lang: str | None


class CitationRecord(Struct, gc=False):
    """Gephi reads `id`, `source` and `target`, and would take a `type`, `kind` or `label` for its own too."""

    id: str
    source: str
    target: str
    place: CitationPlace
    published: str | None
    source_url: str
    target_url: str
    anchor: str
    target_kind: Literal["entry", "blog", "other"]
    entry_id: str | None
    comment_id: str | None
    target_entry_id: str | None


Record = PageRecord | EntryRecord | BlogRecord | LinkRecord | CommentRecord | CitationRecord
RECORD_TYPES: dict[Unit, type[Record]] = {
    "pages": PageRecord,
    "entries": EntryRecord,
    "blogs": BlogRecord,
    "links": LinkRecord,
    "comments": CommentRecord,
    "citations": CitationRecord,
}


def page_record(
    url: str,
    site: str,
    fetched_at: float,
    content: Content,
    verdict: Verdict,
    judgement: Judgement | None,
    wishes: Wishes,
    presenter: "Presenter",
    user: UserLabel | None = None,
    original: int | None = None,
) -> PageRecord:
    """The record of one page. `msgspec.to_builtins` turns it into a dict."""
    label, kind, author_type = verdict.label, verdict.kind, None
    source: LabelSource = "heuristic"
    if judgement:
        label, kind, source, author_type = judgement.label, judgement.kind, "model", judgement.author_type
    if user and user.label:
        label, kind, source, author_type = user.label, user.kind or kind, "user", user.author_type or author_type
    kind = (kind or "post") if label == "blog" else None
    # The blocks of a page that lists entries are its other reading, as a post.
    shown = presenter.show(content if kind == "post" or not content.listed else replace(content, blocks=[]))
    entries = [page_entry(url, content, shown)] if kind == "post" else []
    if kind == "index":
        entries = [page_entry(entry.url, entry, presenter.show(entry)) for entry in content.listed]
    return PageRecord(
        id=public_id(url_id(url)),
        url=url,
        site=site,
        fetched_at=iso_time(fetched_at),
        label=label,
        kind=kind,
        score=judgement.score if judgement else None,
        label_source=source,
        model=judgement.model if judgement else None,
        heuristic=Heuristic(verdict.label, verdict.kind, verdict.rule, verdict.promising),
        **shown._asdict(),
        lang=content.lang,
        published=content.published,
        author_type=author_type if kind else None,
        spam=judgement.spam if judgement else None,
        noindex=wishes.noindex,
        noai=wishes.noai,
        tdm_reserved=wishes.tdm_reserved,
        content_signal=wishes.content_signal,
        licence=wishes.licence,
        entries=entries,
        duplicate_of=None if original is None else public_id(original),
    )


def iso_time(unix_time: float) -> str:
    return time.strftime(TIME_FORMAT, time.gmtime(unix_time))


def page_entry(url: str | None, entry: Content | Entry, shown: "Presented") -> PageEntry:
    return PageEntry(url, shown.title, entry.published, shown.text, entry.complete)
