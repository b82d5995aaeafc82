"""Documents that list pages: feeds, sitemaps and OPML. They are told by their content, since servers mislabel them."""

import re

from w3lib.encoding import html_to_unicode

from blogtrawl.models.formats.bulk import tumblr, wordpress
from blogtrawl.models.formats.compression import GZIP, inflate
from blogtrawl.models.formats.feeds.json_feeds import read_json_feed
from blogtrawl.models.formats.feeds.xml_feeds import read_xml_feed
from blogtrawl.models.formats.opml import read_opml
from blogtrawl.models.formats.records import Listing
from blogtrawl.models.formats.sitemaps import read_sitemap, read_text_sitemap
from blogtrawl.models.formats.xml import find_root
from blogtrawl.storage.records import Document, Fate, Refused

__all__ = ["Listing", "read_listing"]

MAX_UNPACKED_BYTES = 50 * 1024 * 1024  # the sitemap protocol's own limit

_PLAINLY_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml[^<>]*+>\s*+)?<(?:!doctype\s++html|html|head)", re.I)


def read_listing(document: Document) -> Listing | None:
    """None if the document is no listing. Raises `Refused` past a limit."""
    if _PLAINLY_HTML.match(document.body):
        return None
    body = _unpack(document.body) if document.body.startswith(GZIP) else document.body
    text = html_to_unicode(document.header("content-type"), body)[1].lstrip("\ufeff \t\r\n")
    if text.startswith("[") and wordpress.ROUTE.search(document.url):
        return wordpress.read_wordpress(text, document)
    if tumblr.ROUTE in document.url:
        return tumblr.read_tumblr(text, document.url)
    if text.startswith("{"):
        return read_json_feed(text, document.url)
    root = find_root(text)
    if root is None:
        return read_text_sitemap(text, document.url)
    if root.name in ("rss", "rdf", "feed"):
        return read_xml_feed(text[root.offset :], document.url)
    if root.name in ("urlset", "sitemapindex"):
        return read_sitemap(text, root, document.url)
    if root.name == "opml":
        return read_opml(text, document.url)
    return None


def _unpack(body: bytes) -> bytes:
    """A file that is itself gzipped, such as sitemap.xml.gz. Of one that was cut short, the start is kept."""
    unpacked = inflate(body, MAX_UNPACKED_BYTES).body
    if len(unpacked) > MAX_UNPACKED_BYTES:
        raise Refused(Fate.TOO_LARGE, f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB")
    return unpacked
