"""Which of a blog's lists are worth their requests. They may show posts in full that are otherwise lost."""

import re

from blogtrawl.crawler.frontier.archives.needs import LATER_PAGE_MARK
from blogtrawl.models.reading.addresses import is_archive, is_month
from blogtrawl.storage.rows import PackedPage
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import captures

PATIENCE = 5  # lists of one family in a row

_LATER_PAGES, _MONTHS = "later pages of an index", "lists by month"
_BY_TERM, _FEEDS = "lists by tag or author", "feeds of comments or tags"
_SIDE_FEED = re.compile(r"https?://[^/]+/(?!blog/feed).+/(?:feed(?:/atom)?|comments/default)/*$|.*[?&]feed=.*&")
_MAY_BE_A_POST = re.compile(r"/posts/?\d+(?:/|\.html|/index\.html)?$|[?&]p=\d")


def family_of(url: str) -> str | None:
    """None for what is always fetched: posts, standing pages and the blog's own feed."""
    if _MAY_BE_A_POST.search(url) and "feed=" not in url:
        return None
    first_page = f"{url[: later.start()].rstrip('/')}/" if (later := LATER_PAGE_MARK.search(url)) else url
    if _SIDE_FEED.match(first_page):
        return _FEEDS
    if is_month(first_page):
        return _MONTHS
    if is_archive(first_page) or "/search/label/" in url:
        return _BY_TERM
    return _LATER_PAGES if later and "feed" not in first_page.split("/", 3)[3] else None


async def is_fruitful(db: Database, family: str, page: PackedPage) -> bool:
    """Lists by date show each post once, so the next may have a lost one though this has none."""
    whole = [entry.id for entry in page.entries if entry.position and entry.complete]
    if page.row.kind == "post" or (whole and family in (_LATER_PAGES, _MONTHS)):
        return True
    return await captures.lacks_any(db, whole)
