"""What an address says of a page's part in its site, and quick ways with the addresses of one page."""

import re
from functools import lru_cache

from blogtrawl.models.reading.roles import TABLES

_TERMS = "|".join(TABLES["addresses"]["terms"].split())
_TERM = re.compile(rf"/(?:(?:{_TERMS})/[^/]+(?:/|/index\.html)?$|page/\d)")
_TERM_QUERY = re.compile(r"[?&](?:cat|tag|paged)=")
_MONTH = re.compile(r"/(?:19|20)\d\d(?:(?:/[01]\d)?/(?:index\.html)?|_\d\d(?:_\d\d_\w*archive)?\.\w+)$")
_ARCHIVE = re.compile(r"/archives?(?:/|/index\.html|\.html)?$|/(?:week|cat)_\w+\.\w+$")  # the latter are Movable Type's


def is_front_page(url: str) -> bool:
    return url.removesuffix("index.html").partition("//")[2].partition("/")[2] == ""


def is_term(url: str) -> bool:
    """Whether the address is that of a tag, a category, an author or a further page of entries."""
    return _TERM.search(url, len("https://")) is not None or ("?" in url and _TERM_QUERY.search(url) is not None)


def is_month(url: str) -> bool:
    """Whether the address is that of a month's or a year's entries."""
    return _MONTH.search(url) is not None


@lru_cache(maxsize=16)
def is_archive(url: str) -> bool:
    return is_term(url) or is_month(url) or _ARCHIVE.search(url) is not None


def as_folder(url: str) -> str:
    """A spelling in which a page's address starts with those of the pages above it. Much quicker than `fold`."""
    path = url.partition("//")[2].removeprefix("www.").removesuffix(".html").removesuffix("/index")
    return path.rstrip("/").lower() + "/"


def joined(href: str, base: str) -> str:
    """A plain relative link made absolute, which spares the URL parser. Any other link as it is."""
    if href[:1] == "/" or ":" in href:
        return href
    path = href.removeprefix("./")
    steps = 0
    while path.startswith("../", 3 * steps):
        steps += 1
    path = path[3 * steps :]
    if not (path[:1].isalnum() or (steps and not path)):
        return href
    folders = _folders(base)
    return folders[min(steps, len(folders) - 1)] + path if folders else href


@lru_cache(maxsize=16)
def _folders(url: str) -> list[str]:
    """The folders that hold a normalised address, innermost first."""
    parts = url.partition("?")[0].split("/")
    return ["/".join(parts[:count]) + "/" for count in range(len(parts) - 1, 2, -1)]
