"""Browsing a crawl's blogs. What a blog holds is what an export would give of it."""

from collections import Counter
from contextlib import closing
from statistics import fmean
from typing import Literal

from msgspec import Struct

from blogtrawl.crawler.actions.exporting.reading import open_blog
from blogtrawl.crawler.cluster.views import ask_owner
from blogtrawl.models.urls.sites import home_of
from blogtrawl.storage.export.corpus import TimelineEntry
from blogtrawl.storage.export.coverage import explain_coverage
from blogtrawl.storage.export.records import PageEntry
from blogtrawl.storage.export.summary import explain, group_opt_outs
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import public_id
from blogtrawl.storage.queries.sites import Among as Among
from blogtrawl.storage.queries.sites import Order as Order
from blogtrawl.storage.queries.sites import SitePage, SiteSummary, find_sites, pages_of_site, read_site
from blogtrawl.storage.records import UserError

ROWS = 25
NON_BLOG_SHOWN = 10
EXCERPT_CHARS = 200


class FoundBlogs(Struct):
    blogs: list[SiteSummary]
    total: int
    step: int = ROWS


class ShownEntry(Struct):
    title: str | None
    published: str | None
    excerpt: str
    url: str | None
    page: str | None  # None if it is only listed
    left_out: Literal["teaser", "empty"] | None  # why an export of entries lacks it, though its blog's record counts it


class NonBlogPage(Struct):
    page: str
    url: str
    score: float | None
    is_left_out: bool


class LabelEvidence(Struct):
    """It rests on all of a site's pages, whether or not an export gives them."""

    pages: int
    blog_pages: int
    sources: dict[str, int]
    mean_score: float | None
    heuristic_agrees: int
    rules: list[tuple[str, int]]
    languages: list[str]
    typical_page: str | None


class BlogView(Struct):
    site: str
    title: str | None
    home: str
    feed: str | None
    platform: str | None
    posts: int
    left_out: list[tuple[str, int]]  # pages, by the reason in words
    known_posts: int
    coverage: list[tuple[str, int]]  # those posts, by what became of them
    months: dict[str, int]
    total: int
    entries: list[ShownEntry]
    evidence: LabelEvidence
    non_blog: list[NonBlogPage]
    step: int = ROWS


def search_blogs(folder: Folder, text: str, among: Among, order: Order, offset: int) -> FoundBlogs:
    text = text.strip().rpartition("://")[2].removeprefix("www.").rstrip("/")
    with closing(folder.read()) as stored:
        return FoundBlogs(*find_sites(stored, text, among, order, offset, ROWS))


def view_blog(folder: Folder, site: str, offset: int = 0) -> BlogView:
    return ask_owner(folder, home_of(site), _view_held_blog, site, offset)


def _view_held_blog(folder: Folder, site: str, offset: int) -> BlogView:
    """`folder` holds the site's pages. A site that an export lacks is shown too, with no entries."""
    with closing(folder.read()) as stored:
        summary, pages = read_site(stored, site), pages_of_site(stored, site)
    if summary is None:
        raise UserError(f"This crawl holds no page of {site}. It may have been blocked.")
    with open_blog(folder, site) as corpus:
        record, timeline = next(corpus.blogs(), None), corpus.timeline(site)
        entries = [_shown(each, corpus.entry_at(each)) for each in timeline[offset : offset + ROWS]]
        coverage = corpus.coverage(site)
    return BlogView(
        site=site,
        title=(record or summary).title,
        home=record.url if record else home_of(site),
        feed=record.feed if record else None,
        platform=summary.platform,
        posts=record.posts if record else 0,
        left_out=explain(*group_opt_outs(Counter(page.withheld for page in pages if page.withheld))),
        known_posts=coverage.known,
        coverage=explain_coverage(coverage),
        months=Counter(each.published[:7] for each in timeline if each.published),
        total=len(timeline),
        entries=entries,
        evidence=_evidence(pages),
        non_blog=_closest_to_blog(pages),
    )


def _shown(sighting: TimelineEntry, entry: PageEntry) -> ShownEntry:
    page = None if sighting.position else public_id(sighting.page_id)
    shown = ShownEntry(entry.title, sighting.published, entry.text[:EXCERPT_CHARS], entry.url, page, None)
    if not entry.complete:
        shown.left_out = "teaser"
    elif not entry.text:
        shown.left_out = "empty"
    return shown


def _closest_to_blog(pages: list[SitePage]) -> list[NonBlogPage]:
    others = [page for page in pages if page.label != "blog"]
    closest = sorted(others, key=lambda page: page.score or 0, reverse=True)[:NON_BLOG_SHOWN]
    return [NonBlogPage(public_id(page.id), page.url, page.score, bool(page.withheld)) for page in closest]


def _evidence(pages: list[SitePage]) -> LabelEvidence:
    blog_pages = [page for page in pages if page.label == "blog"]
    scored = [page for page in blog_pages if page.score is not None]
    by_score = sorted(scored, key=lambda page: page.score or 0) or blog_pages
    return LabelEvidence(
        pages=len(pages),
        blog_pages=len(blog_pages),
        sources=Counter(page.label_source for page in blog_pages),
        mean_score=fmean(page.score or 0 for page in scored) if scored else None,
        heuristic_agrees=sum(page.heuristic_label == "blog" for page in blog_pages),
        rules=Counter(page.heuristic_rule for page in blog_pages).most_common(3),
        languages=[lang for lang, _ in Counter(page.lang for page in blog_pages).most_common(3) if lang],
        typical_page=public_id(by_score[len(by_score) // 2].id) if by_score else None,
    )
