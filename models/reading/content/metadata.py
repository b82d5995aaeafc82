"""What a page says of itself: its addresses, feeds and platform."""

import re
from collections.abc import Iterator

from blogtrawl.models.reading.addresses import as_folder, is_archive, is_front_page
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.roles import TABLES
from blogtrawl.models.reading.tree.bulk import collapse
from blogtrawl.models.urls.sites import platform_of

_MAX_REFRESH_SECONDS = 10
_MAX_REFRESH_CHARS = 600  # a page that says more is a page in its own right

_FEED_TYPES = frozenset(TABLES["feeds"]["types"].split())
_ASSETS: dict[str, str] = TABLES["assets"]
_GENERATORS: dict[str, str] = {
    word: platform for platform, words in TABLES["generators"].items() for word in words.split()
}
_REFRESH = re.compile(r"""\s*(\d{1,6})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)


def canonical_of(reading: Reading) -> str | None:
    for attributes in reading.head_links:
        if (attributes.get("rel") or "").lower() == "canonical":
            return reading.resolve(attributes.get("href"))
    return None


def refresh_of(reading: Reading) -> str | None:
    """Where a page that is only a meta refresh leads."""
    match = _REFRESH.match(collapse(reading.meta.get("refresh", "")))
    if not match or int(match[1]) > _MAX_REFRESH_SECONDS or len(reading.visible) > _MAX_REFRESH_CHARS:
        return None
    target = reading.resolve(match[2])
    return target if target != reading.url else None


def feed_links(reading: Reading) -> Iterator[str]:
    """The feeds that the head offers, but for those of comments."""
    for attributes in reading.head_links:
        kind = attributes.get("type")
        url = reading.resolve(attributes.get("href")) if kind and kind.lower() in _FEED_TYPES else None
        if url and not _is_comments_feed(url, reading):
            yield url


def _is_comments_feed(url: str, reading: Reading) -> bool:
    if "/comments/" in url or "comments-rss" in url or "withcomments" in url:
        return True
    # WordPress gives each post and page a feed of its comments, under its own address.
    page, content = reading.url, reading.content
    is_below = as_folder(url) == as_folder(page) + "feed/" or ("feed=" in url and "&p=" in url)
    return is_below and not (content.listed or is_front_page(page) or is_archive(page))


def platform_used(reading: Reading) -> str | None:
    """The service that hosts the page, or else the software that made it."""
    if reading.url.startswith("http") and (host := platform_of(reading.url)):
        return host
    for word in re.findall(r"[a-z0-9]+", reading.meta.get("generator", "").lower()):
        if word in _GENERATORS:
            return _GENERATORS[word]
    if "look-for-the-bear-necessities" in reading.meta.values():  # under the blog's own name
        return "bearblog"
    assets = " ".join(reading.scripts + [link.get("href") or "" for link in reading.head_links])
    return next((platform for part, platform in _ASSETS.items() if part in assets), None)
