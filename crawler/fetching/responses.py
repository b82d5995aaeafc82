"""What a response's status and headers mean to a crawler."""

import re
import string
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import quote

from blogtrawl.models.formats import robots
from blogtrawl.models.formats.compression import inflate
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import PAGE_STATUSES, Document, Fate, Refused

MAX_HOPS = 10
REDIRECTS = frozenset({301, 302, 303, 307, 308})
OPENING_BYTES = 2048
_LISTING_OPENING = re.compile(
    rb"\A\x1f\x8b|<(?:rss|feed|rdf:RDF|urlset|sitemapindex|opml)[\s>]|jsonfeed\.org|tumblelog"
)


class BodyLimit(NamedTuple):
    size: int  # in decoded bytes
    cut: bool = False  # keep the start of a longer body, rather than refuse it
    odd_type: str | None = None  # a type that is read only if the body opens like a feed or a sitemap


PAGE_LIMIT = BodyLimit(10_000_000)
LISTING_LIMIT = BodyLimit(52_428_800)  # the sitemap protocol's own
ROBOTS_LIMIT = BodyLimit(robots.MAX_ROBOTS_BYTES + 1, cut=True)  # one more shows that it was cut
_UNUSED_BODY = BodyLimit(65_536, cut=True)  # read only to keep the connection

PAGE_TYPES = frozenset({"text/html", "application/xhtml+xml"})
_LISTING_TYPES = ("xml", "json", "rss", "atom", "opml", "gzip")
_VAGUE_TYPES = frozenset({"text/plain", "application/octet-stream", "binary/octet-stream", ""})


def is_page(status: int) -> bool:
    """Whether the body is the thing that was asked for."""
    return status in PAGE_STATUSES


def limit_for(response: Document) -> BodyLimit:
    """How much of a body to read."""
    if not is_page(response.status):
        return _UNUSED_BODY
    media_type = media_type_of(response)
    if media_type in PAGE_TYPES or media_type in _VAGUE_TYPES:
        return PAGE_LIMIT
    if media_type.endswith(_LISTING_TYPES) and not media_type.startswith("image/"):
        return LISTING_LIMIT
    return LISTING_LIMIT._replace(odd_type=media_type)


def media_type_of(document: Document) -> str:
    return document.header("content-type").partition(";")[0].partition(",")[0].strip().lower()


def check_opening(limit: BodyLimit, body: bytes) -> None:
    if limit.odd_type and not _LISTING_OPENING.search(body, 0, OPENING_BYTES):
        raise Refused(Fate.NOT_HTML, f"its type is {limit.odd_type[:100]}")


def check_size(limit: BodyLimit, size: int) -> None:
    if size > limit.size and not limit.cut:
        raise Refused(Fate.TOO_LARGE, f"the body is larger than {limit.size:,} bytes")


def within(limit: BodyLimit, body: bytes) -> bytes:
    check_opening(limit, body)
    check_size(limit, len(body))
    return body[: limit.size]


def decoded(response: Document, limit: BodyLimit | None = None) -> Document:
    """The response with its content encoding undone, within the limit: 65 kB of gzip can hold 64 MiB."""
    encoding = response.header("content-encoding").lower()
    if "gzip" in encoding or "deflate" in encoding:
        limit = limit or limit_for(response)
        body, is_whole = inflate(response.body, limit.size)
        if response.body and not (is_whole or limit.cut or len(body) > limit.size):
            raise Refused(Fate.UNREADABLE, "its compressed body is cut short")
        response.body = within(limit, body)
    elif encoding in ("br", "zstd", "compress"):
        raise Refused(Fate.UNREADABLE, f"it came encoded as {encoding}, which we had not asked for")
    return response


def location_of(response: Document) -> str:
    location = next((value for name, value in response.headers if name.lower() == "location"), "")
    # Headers are held as Latin-1, which gives back the bytes that the server meant.
    return quote(location, safe=string.punctuation, encoding="latin-1", errors="replace")


def redirect_target(response: Document) -> str:
    location = location_of(response)
    try:
        target = normalise(location, response.url)
    except ValueError:
        target = None
    if not location or target is None:
        raise Refused(Fate.HTTP_ERROR, f"status {response.status} leads to no web address")
    return target


def status_failure(status: int) -> Refused:
    return Refused(Fate.NOT_FOUND if status in (404, 410) else Fate.HTTP_ERROR, f"status {status}")


def retry_after(response: Document) -> float:
    """The seconds that the server asks us to stay away, or 0."""
    value = response.header("retry-after").strip()
    if value.isascii() and value.isdigit():
        return float(value[:12])
    until = _http_date(value)
    # Against the server's own clock, where it tells it.
    return max(0.0, until - (_http_date(response.header("date")) or response.fetched_at)) if until else 0.0


def _http_date(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def robots_text(response: Document) -> str | None:
    """The rules that a final answer for robots.txt sets, or None if the host must wait (RFC 9309, 2.3.1)."""
    if response.status == 429 or response.status >= 500:
        return None
    if response.status >= 300:
        return ""
    try:
        return robots.robots_text(decoded(response, ROBOTS_LIMIT).body)
    except Refused:
        return None
