"""Browsing a crawl's blogs. What a blog holds is what an export would give of it."""

import re
import weakref
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from statistics import fmean
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from blogtrawl.crawler.actions.exporting.heirs import find_heirs
from blogtrawl.crawler.actions.exporting.keeping import kept
from blogtrawl.crawler.actions.exporting.reading import open_blog
from blogtrawl.crawler.actions.inputs.addresses import parse_address
from blogtrawl.crawler.cluster.views import ask_owner
from blogtrawl.models.urls.sites import home_of, site_of
from blogtrawl.storage.export.corpus import EntryReading, TimelineEntry
from blogtrawl.storage.export.coverage import explain_coverage
from blogtrawl.storage.export.summary import explain, group_opt_outs
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import public_id
from blogtrawl.storage.queries.sites import Among as Among
from blogtrawl.storage.queries.sites import Order as Order
from blogtrawl.storage.queries.sites import SitePage, SiteSummary, decisions_on, find_sites, pages_of_site, read_site
from blogtrawl.storage.records import Block, OptOut, UserError

T = TypeVar("T")

ROWS = 25
NON_BLOG_SHOWN = 10
EXCERPT_CHARS = 200


class FoundBlogs(Struct):
    blogs: list[SiteSummary]
    total: int
    step: int = ROWS


class ExportedBlog(Struct):
    title: str | None
    posts: int
    entries: int


class ShownEntry(Struct):
    id: str
    title: str | None
    published: str | None
    excerpt: str
    url: str
    page: str | None  # None if it is only listed
    left_out: Literal["teaser", "empty"] | None  # why an export of entries lacks it


class EntryView(Struct):
    entry: ShownEntry
    found_on: str
    text: str
    words: int
    authors: list[str]
    tags: list[str]
    body: list[Block]  # none for a teaser, nor from the first release
    template: list[Block]
    around: list[Block]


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
    exported: int  # entries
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
    """Its figures are the crawl's running totals, which are quick. `count_exported` has the last word."""
    url = parse_address(text)
    text = re.sub(r"\A(?:\w+://)?(?:www\.)?|/\Z", "", text.strip(), flags=re.IGNORECASE)
    with closing(folder.read()) as stored:
        return FoundBlogs(*find_sites(stored, text, url and site_of(url), among, order, offset, ROWS))


def count_exported(folder: Folder, site: str) -> ExportedBlog | None:
    """None if an export of blogs lacks the site."""
    return _ask(folder, site, _HeldBlog.count)


def view_entry(folder: Folder, site: str, entry_id: str) -> EntryView:
    return _ask(folder, site, _HeldBlog.entry, entry_id)


def view_blog(folder: Folder, site: str, offset: int = 0) -> BlogView:
    return _ask(folder, site, _HeldBlog.view, offset)


def _ask(folder: Folder, site: str, question: Callable[..., T], *arguments: object) -> T:
    heirs = kept(folder, ("heirs", site), lambda: frozenset(find_heirs(folder, site)))
    answer: T = ask_owner(folder, home_of(site), _answer, site, heirs, question, *arguments)
    return answer


def _answer(folder: Folder, site: str, heirs: frozenset[int], question: Callable[..., T], *arguments: object) -> T:
    def decisions() -> object:
        with closing(folder.read()) as stored:
            return decisions_on(stored, site)

    return question(kept(folder, (site, heirs), partial(_HeldBlog, folder, site, heirs), decisions), *arguments)


class _HeldBlog:
    """One blog's export, from the folder that holds its pages. A site that an export lacks has no entries."""

    def __init__(self, folder: Folder, site: str, heirs: frozenset[int]) -> None:
        self._site = site
        self._corpus = corpus = open_blog(folder, site, heirs)
        weakref.finalize(self, corpus.close)
        self._record = next((record for record in corpus.blogs() if record.site == site), None)
        self._timeline = corpus.timeline(site)
        with closing(folder.read()) as stored:
            summary, pages = read_site(stored, site), pages_of_site(stored, site)
        for page in pages:
            page.withheld = page.withheld or (OptOut.ORIGINAL if page.folded_id in heirs else None)
        self._overview = self._overview_of(summary, pages) if summary else None

    def count(self) -> ExportedBlog | None:
        record = self._record
        return ExportedBlog(record.title, record.posts, record.coverage.exported) if record else None

    def entry(self, entry_id: str) -> EntryView:
        sighting = next((each for each in self._timeline if public_id(each.id) == entry_id), None)
        if sighting is None:
            raise UserError(f"An export of {self._site} does not hold this entry. Its label may have changed.")
        reading = self._corpus.entry_at(sighting)
        _, fields, *blocks = reading
        shown = _shown(sighting, reading)
        return EntryView(shown, sighting.page_url, fields.text, fields.words, fields.authors, fields.tags, *blocks)

    def view(self, offset: int) -> BlogView:
        if self._overview is None:
            raise UserError(f"This crawl holds no page of {self._site}. It may have been blocked.")
        entries = [_shown(each, self._corpus.entry_at(each)) for each in self._timeline[offset : offset + ROWS]]
        return replace(self._overview, entries=entries)

    def _overview_of(self, summary: SiteSummary, pages: list[SitePage]) -> BlogView:
        site, record, coverage = self._site, self._record, self._corpus.coverage(self._site)
        return BlogView(
            site=site,
            title=(record or summary).title,
            home=record.url if record else home_of(site),
            feed=record.feed if record else None,
            platform=summary.platform,
            posts=record.posts if record else 0,
            exported=coverage.exported,
            left_out=explain(*group_opt_outs(Counter(page.withheld for page in pages if page.withheld))),
            known_posts=coverage.known,
            coverage=explain_coverage(coverage),
            months=Counter(each.published[:7] for each in self._timeline if each.published),
            total=len(self._timeline),
            entries=[],
            evidence=_evidence(pages),
            non_blog=_closest_to_blog(pages),
        )


def _shown(sighting: TimelineEntry, reading: EntryReading) -> ShownEntry:
    page = None if sighting.position else public_id(sighting.page_id)
    title, excerpt = reading.fields.title, reading.fields.text[:EXCERPT_CHARS]
    return ShownEntry(public_id(sighting.id), title, sighting.published, excerpt, reading.url, page, sighting.left_out)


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
