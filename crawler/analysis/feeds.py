"""A feed, or an answer of a platform's API, as a page that only gives entries."""

from msgspec.structs import replace

from blogtrawl.crawler.analysis import rows
from blogtrawl.models.formats.listings import Listing
from blogtrawl.models.formats.records import resolve
from blogtrawl.models.reading.wholeness.gates import screen_listed
from blogtrawl.models.screening.wishes import read_marks
from blogtrawl.models.text.language import detect_language
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.records import Content, Document, Entry, Link
from blogtrawl.storage.rows import BULK_SCORE, PageRow, UrlRow

_MOST_OUTWARD = 2000
_SITEMAPS_HASTENED = 10


def as_page(document: Document, site: str, listing: Listing, known_lang: str | None) -> tuple[PageRow, Content]:
    screen_listed(listing.entries)
    sample = " ".join(f"{entry.title or ''} {entry.text[:500]}" for entry in listing.entries[:5])
    content = Content(listing.title, lang=detect_language(sample, known_lang), listed=listing.entries)
    marks, verdict = read_marks(document, {}), rows.FEED_VERDICT
    content.comments = listing.comments
    if listing.comments and not listing.entries:
        verdict = replace(verdict, rule="comments")
    if listing.batch:
        verdict = replace(verdict, rule=listing.batch.way)
        marks.noindex &= listing.batch.way == "feed-page"  # an API says it of itself, and not of the posts
    for entry in listing.entries:
        entry.lang = detect_language(f"{entry.title or ''} {entry.text}", content.lang) if entry.complete else None
    row = rows.page_row(document, site, content, marks, verdict)
    row.is_podcast = rows.is_podcast(document, len(listing.entries))
    return row, content


def outward_links(entries: list[Entry], site: str) -> list[Link]:
    """Those that the posts' own pages would have led to."""
    links = {
        url: Link(url, block.text[inline.start : inline.end][:150], heading=(entry.title or "")[:100])
        for entry in entries
        for block in entry.blocks
        if block.leads_outward
        for inline in block.inlines
        if inline.kind == "link" and (url := resolve(inline.target, None)) and site_of(url) != site
    }
    return list(links.values())[:_MOST_OUTWARD]


def hasten_older(found: list[UrlRow], listing: Listing) -> None:
    """A feed of whole posts that links to its next page is the cheapest way to them."""
    if 2 * sum(entry.complete for entry in listing.entries) > len(listing.entries):
        for row, link in zip(found, listing.links, strict=False):
            if link.rel == "feed":
                row.score = BULK_SCORE


def hasten_own(found: list[UrlRow], feed: str | None) -> None:
    """Before the posts that it may make needless."""
    for row in found:
        if row.url == feed:
            row.score = BULK_SCORE


def hasten_sitemaps(found: list[UrlRow], listing: Listing) -> None:
    """Before the index pages that they may make needless."""
    for row, link in zip(found[:_SITEMAPS_HASTENED], listing.links, strict=False):
        if link.rel == "sitemap":
            row.score = 1.0
