"""Which of a blog's lists are worth their requests. They may show posts in full that are otherwise lost."""

import re

from blogtrawl.models.reading.addresses import is_archive, is_month
from blogtrawl.storage.rows import PackedPage
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import captures

PATIENCE = 5  # lists of one family in a row

_BY_TIME, _BY_TERM, _FEEDS = "lists by date", "lists by tag or author", "feeds of comments or tags"
_LATER_PAGE = re.compile(
    r"https?://[^/]+(?:/blog)?/(?:page/?\d+(?:/|/index\.html|\.html)?$|\?paged?=|search\?updated-max=)"
)
_SIDE_FEED = re.compile(r"https?://[^/]+/(?!blog/feed).+/(?:feed(?:/atom)?|comments/default)/?$|.*[?&]feed=.*&")


def family_of(url: str) -> str | None:
    if _SIDE_FEED.match(url):
        return _FEEDS
    if _LATER_PAGE.match(url) or is_month(url):
        return _BY_TIME
    return _BY_TERM if is_archive(url) or "/search/label/" in url else None


async def is_fruitful(db: Database, family: str, page: PackedPage) -> bool:
    """Lists by date show each post once, so the next may have a lost one though this has none."""
    whole = [entry.id for entry in page.entries if entry.position and entry.complete]
    if page.row.kind == "post" or (whole and family == _BY_TIME):
        return True
    return await captures.lacks_any(db, whole)
