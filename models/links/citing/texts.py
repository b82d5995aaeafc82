"""The citations in an entry or a comment."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from blogtrawl.models.links.citing.signs import BUTTON, PICTURE
from blogtrawl.models.reading.links import MAX_ANCHOR_CHARS
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.models.urls.sites import host_of, is_known_name, site_of
from blogtrawl.storage.records import Block, Link

_NAMED_HOST = re.compile(r"https?://[^/]*\.[a-z]")


def cited_in(blocks: Sequence[Block], own_url: str) -> list[Link]:
    """One link for each address on another site, under its first text. Its `item` is the block that it stands in."""
    own_site, own_address = site_of(own_url), own_url.partition("//")[2]
    found: dict[str, Link] = {}
    for link in _links(blocks, own_url):
        url = link.url
        if site_of(url) == own_site or BUTTON.match(url) or (not link.anchor and PICTURE.match(url)):
            continue
        # A share button of any service hands over the address of its page.
        if "?" in url and own_address in unquote(url.partition("?")[2]):
            continue
        if url not in found or not found[url].anchor:
            found[url] = link
    return list(found.values())


def _links(blocks: Sequence[Block], own_url: str) -> Iterator[Link]:
    for block in blocks:
        for inline in block.inlines if block.is_body else ():
            if inline.kind == "link" and (url := web_address(inline.target, own_url)):
                anchor = " ".join(block.text[inline.start : inline.end].split())
                yield Link(url, anchor[:MAX_ANCHOR_CHARS], block.text)


def web_address(target: str, own_url: str) -> str | None:
    """http://localhost:4000/ in a tutorial is nobody's site, except to a blog on a machine's bare address."""
    try:
        url = normalise(target) if target.startswith("http") else None
    except ValueError:
        return None
    if url is None or not is_known_name(host_of(url)):
        return None
    return url if _NAMED_HOST.match(url) or not _NAMED_HOST.match(own_url) else None
