"""Sitemaps, their indexes, and their plain text form. They are scanned, since a tree of 50 MB would not fit."""

import re
from collections.abc import Iterable

from blogtrawl.models.formats.records import Listing, refuse_too_many, resolve
from blogtrawl.models.formats.xml import Root, unescape
from blogtrawl.storage.records import Link

_ADDRESS_LINE = re.compile(r"^[ \t]*+(https?://\S++)[ \t\r]*+$", re.MULTILINE | re.IGNORECASE)


def read_sitemap(text: str, root: Root, url: str) -> Listing:
    # Only the root's prefix counts: <image:loc> is no page. Some indexes put the address straight into <sitemap>.
    holder = rf"{re.escape(root.prefix)}(?:loc|sitemap)(?:\s[^<>]*+)?"
    pattern = rf"<(?:!--.*?(?:-->|\Z)|(?:loc|{holder})>\s*+(?:<!\[CDATA\[([^<>]*)\]\]>|([^<]++)(?=<)))"
    found = re.finditer(pattern, text, re.DOTALL)
    addresses = (match[1] or unescape(match[2]) for match in found if match.lastindex)
    return _listing(addresses, url, rel="sitemap" if root.name == "sitemapindex" else "")


def read_text_sitemap(text: str, url: str) -> Listing | None:
    """None unless the text starts with an address on a line of its own."""
    if not _ADDRESS_LINE.match(text):
        return None
    return _listing((match[1] for match in _ADDRESS_LINE.finditer(text)), url, rel="")


def _listing(addresses: Iterable[str], base: str, rel: str) -> Listing:
    links: dict[str, Link] = {}
    for count, address in enumerate(addresses, 1):
        refuse_too_many(count)
        if url := resolve(address, base):
            links[url] = Link(url, place="sitemap", rel=rel)
    return Listing("sitemap", None, list(links.values()))
