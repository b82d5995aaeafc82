"""The rows that describe a page or a feed."""

import re
import zlib
from collections import Counter
from datetime import date

from blogtrawl.models.screening.opt_outs import is_front_page
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.records import Content, Document, Entry, Judgement, Verdict, Wishes
from blogtrawl.storage.rows import TELLING_LENGTH, EntryRow, PageRow

LONGEST_REVISIT = 7 * 86_400.0
FEED_VERDICT = Verdict("non-blog", None, "feed", promising=False)

_FEED_RULES = ("feed", "api", "feed-page", "comments")
_AUDIO = re.compile(rb"""type["=:' ]{2,4}audio\\?/""")


def page_row(document: Document, site: str, content: Content, wishes: Wishes, verdict: Verdict) -> PageRow:
    return PageRow(
        id=url_id(document.url),
        url=document.url,
        site_id=name_id(site),
        fetched_at=document.fetched_at,
        is_feed=verdict.rule in _FEED_RULES,
        folded_id=url_id(fold(document.url)),
        canonical_id=None,
        fingerprint=_fingerprint(document, site, content),
        lang=content.lang,
        published=content.published,
        length=len(content.text),
        noindex=wishes.noindex,
        noai=wishes.noai,
        tdm_reserved=wishes.tdm_reserved,
        content_signal=wishes.content_signal,
        licence=wishes.licence,
        heuristic_label=verdict.label,
        heuristic_kind=verdict.kind,
        heuristic_rule=verdict.rule,
        promising=verdict.promising,
        content_usage=wishes.content_usage,
        is_front=verdict.rule not in _FEED_RULES and is_front_page(document.url, verdict.kind == "index"),
        is_whole=content.complete,
        part_of=url_id(content.part.first) if content.part else None,
        has_comments=bool(content.comments),
    )


def add_judgement(row: PageRow, judgement: Judgement) -> None:
    row.model, row.model_label, row.model_kind = judgement.model, judgement.label, judgement.kind
    row.score, row.model_author_type, row.spam = judgement.score, judgement.author_type, judgement.spam
    if own := judgement.own:
        row.own_blog, row.own_index, row.own_personal, row.traits = own.blog, own.index, own.personal, own.traits
    row.is_front = row.is_front or (row.kind == "index" and is_front_page(row.url, is_index=True))


def is_podcast(feed: Document, entries: int) -> bool:
    """Whether most entries enclose audio, as RSS, Atom and JSON Feed spell it."""
    return 2 * len(_AUDIO.findall(feed.body)) > entries


def add_canonical(row: PageRow, content: Content, site: str, canonical: str) -> None:
    """A site cannot claim another site's URL. It can only own up to being a copy."""
    if canonical == row.url:
        return
    if site_of(canonical) != site:
        content.canonical = canonical
    else:
        row.canonical_id = url_id(fold(canonical))


def entry_rows(row: PageRow, site: str, content: Content) -> list[EntryRow]:
    itself = [] if row.is_feed else [EntryRow(0, row.folded_id, True, row.length, row.published)]
    return itself + [
        EntryRow(position, entry_id, entry.complete, len(entry.text), entry.published, entry.lang)
        for position, (entry, entry_id) in enumerate(zip(content.listed, _ids(content, row, site), strict=True), 1)
    ]


def _ids(content: Content, row: PageRow, site: str) -> list[int]:
    """Entries with different titles are no views of one page, however their addresses look."""
    ids = [_entry_id(entry, row, site) for entry in content.listed]
    titles = Counter(entry_id for entry_id, _ in set(zip(ids, (entry.title for entry in content.listed), strict=True)))
    return [
        _entry_id(entry, row, site, keep_views=True) if titles[entry_id] > 1 else entry_id
        for entry, entry_id in zip(content.listed, ids, strict=True)
    ]


def _entry_id(entry: Entry, row: PageRow, site: str, keep_views: bool = False) -> int:
    if entry.url and entry.url != row.url and site_of(entry.url) == site:
        return url_id(fold(entry.url, keep_views))
    return name_id(f"{site} {(entry.published or '')[:10]} {entry.title or entry.text[:100]}")


def _fingerprint(document: Document, site: str, content: Content) -> int:
    if len(content.text) < TELLING_LENGTH:
        return name_id(f"{site} {len(document.body)} {zlib.crc32(document.body)} {content.text}")
    return name_id(f"{site} {content.title} {content.text[:TELLING_LENGTH]}")


def revisit_after(content: Content, today: date, shortest: float) -> float:
    """Half the time that the blog has lately taken for a post, counting the silence since its last."""
    days = sorted((entry.published[:10] for entry in content.listed if entry.published), reverse=True)[:10]
    span = (today - date.fromisoformat(days[-1])).days / len(days) if days else 2.0
    return max(shortest, min(span * 86_400 / 2, LONGEST_REVISIT))
