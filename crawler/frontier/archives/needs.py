"""Under `--entries-only`: whether a URL of a blog is still worth its request.

A post that a feed or an index names always is, unless it has been delivered. Any other URL belongs to a family, which
is dropped after a few requests in a row that bring no post and name no new one.
"""

import math
import re
import sqlite3
from collections import Counter

from blogtrawl.crawler.frontier.hosts.yields import PATTERNS_KEPT, Needs
from blogtrawl.models.reading.addresses import is_archive
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.patterns import pattern_of
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.queries.frontier import state_of_post
from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import PackedPage, UrlRow

LATER_PAGES, LISTS, OTHERS = "later pages of the blog's index", "lists by tag, author or date", "other pages"
PATIENCE = {LATER_PAGES: math.inf, LISTS: 2, OTHERS: 2}
PATIENCE_AMONG_POSTS = 6
LIKELY_POST = 0.5  # a link's score
MOST_SECTIONS = 12
SLASHES_TO_LEARN = 2
_MONTHS_KEPT = 120

DELIVERED = "a feed or the API gave its post in full"
_SETTLED = {
    "stored": "its page is stored under another spelling",
    "delivered": DELIVERED,
    "locked": "its post needs a password",
}
LATER_PAGE_MARK = re.compile(r"(?:/(?:page|posts)/?|/index|[?&]paged?=)\d+(?:/|/index\.html|\.html)?$|[?&]updated-max=")
_MONTH = re.compile(r"/((?:19|20)\d\d)[/_]([01]\d)")
_MISSES = (Fate.STORED, Fate.NO_RESEMBLANCE, Fate.NOT_FOUND, Fate.SOFT_NOT_FOUND, Fate.LISTING, Fate.HTTP_ERROR)


def why_needless(row: UrlRow, needs: Needs, stored: sqlite3.Connection) -> str | None:
    if row.depth == 0 or not needs.post_patterns:
        return None
    if state := state_of_post(stored, url_id(fold(row.url, keep_views=True))):
        return _SETTLED.get(state)
    if row.is_bulk or "sitemap" in row.url or "/" in site_of(row.url):  # a shared host's needs are of many blogs
        return None
    family = _family(row.url, needs)
    if needs.has_archive and family in PATIENCE:
        return "the blog's whole archive has been read"
    if (
        family in (LATER_PAGES, LISTS)
        and sum(needs.in_sitemaps.get(each, 0) for each in needs.post_patterns) >= needs.posts
    ):
        return "a sitemap lists the blog's posts"
    if family == OTHERS and _section(row.url) not in needs.sections and len(needs.sections) < MOST_SECTIONS:
        return None  # it may hold a second blog
    patience = PATIENCE.get(family, PATIENCE_AMONG_POSTS)
    if (family == OTHERS and row.score >= LIKELY_POST) or (family == LISTS and needs.lacks_later_pages):
        patience *= 4
    name = family if family in PATIENCE else f"URLs like {family}"
    return f"{patience} {name} in a row led to no new post" if needs.barren.get(family, 0) >= patience else None


def with_slash(row: UrlRow, needs: Needs) -> str | None:
    """Where the URL will redirect to, if others like it have only been given a closing slash."""
    is_like = not row.hops and needs.slashed.get(pattern_of(fold(row.url)), 0) >= SLASHES_TO_LEARN
    return f"{row.url}/" if is_like and not row.url.endswith("/") and "." not in row.url.rpartition("/")[2] else None


def learn(needs: Needs, row: UrlRow, page: PackedPage | None, found: list[UrlRow], new: list[UrlRow]) -> None:
    """From the outcome of a request. `new` are those of the links `found` that the crawl did not know."""
    pattern = pattern_of(fold(row.url))
    if page and page.row.kind == "post" and row.fate is Fate.STORED:
        needs.posts += 1
        needs.barren.pop(pattern, None)
        needs.post_patterns = [*(each for each in needs.post_patterns[-PATTERNS_KEPT:] if each != pattern), pattern]
    elif _names_new_posts(needs, row, page, new):
        needs.barren.pop(_family(row.url, needs), None)
    elif row.fate in _MISSES and not row.is_bulk and "sitemap" not in row.url:
        family = _family(row.url, needs)
        needs.barren[family] = needs.barren.get(family, 0) + bool(needs.posts)
        needs.lacks_later_pages |= family == LATER_PAGES and page is None
        if family == OTHERS and len(needs.sections) < MOST_SECTIONS and _section(row.url) not in needs.sections:
            needs.sections.append(_section(row.url))
    if page and (page.row.kind == "index" or page.row.is_feed) and not is_archive(row.url):
        needs.months = sorted({*needs.months, *(each.published[:7] for each in page.entries if each.published)})[
            -_MONTHS_KEPT:
        ]
    needs.has_later_pages |= any(
        LATER_PAGE_MARK.search(link.url) and _family(link.url, needs) == LATER_PAGES for link in new
    )
    if row.fate is Fate.REDIRECTED and row.detail == f"{row.url}/" and len(needs.slashed) < PATTERNS_KEPT:
        needs.slashed[pattern] = needs.slashed.get(pattern, 0) + 1
    if row.fate is Fate.LISTING and row.detail == "sitemap":
        patterns = Counter(pattern_of(fold(link.url)) for link in found if link.host_id == row.host_id)
        needs.in_sitemaps = dict((patterns + Counter(needs.in_sitemaps)).most_common(PATTERNS_KEPT))


def _names_new_posts(needs: Needs, row: UrlRow, page: PackedPage | None, new: list[UrlRow]) -> bool:
    """By listing them, or on a blog's page that lists none by linking to addresses like theirs."""
    if page is None or not (page.row.kind or page.row.is_feed):
        return False
    listed = {entry.id for entry in page.entries if entry.position}
    own = (link.url for link in new if link.host_id == row.host_id and link.fate is Fate.WAITING)
    return any(url_id(fold(url)) in listed if listed else _family(url, needs) not in PATIENCE for url in own)


def _section(url: str) -> str:
    """The folder at the top, and a blog's below it. The pages at the top are one."""
    folders = fold(url).partition("?")[0].split("/")[3:]
    return "/".join(
        name for place, name in enumerate(folders) if name == "blog" or (place == 0 and (folders[1:] or len(name) == 2))
    )


def _family(url: str, needs: Needs) -> str:
    if later := LATER_PAGE_MARK.search(url):
        return LISTS if is_archive(f"{url[: later.start()]}/") else LATER_PAGES
    if is_archive(url):  # where a blog has no later pages, its months are its index
        month = _MONTH.search(url)
        is_known = month is None or needs.has_later_pages or f"{month[1]}-{month[2]}" in needs.months[1:]
        return LISTS if is_known else LATER_PAGES
    pattern = pattern_of(fold(url))
    return pattern if pattern in needs.post_patterns else OTHERS
