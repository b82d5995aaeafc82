"""A page's links, each with the context that the hyperlink paper learns from."""

from collections.abc import Iterator
from typing import NamedTuple

from blogtrawl.models.reading.addresses import joined
from blogtrawl.models.reading.content.metadata import feed_links
from blogtrawl.models.reading.records import Anchor, Reading
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Link

# Links are stored, so their context is cut.
MAX_ANCHOR_CHARS = 150
MAX_ITEM_CHARS = 200
MAX_HEADING_CHARS = 100
MAX_REL_CHARS = 50

_REMEMBERED = 3000
_HEAD_RELS = {"next": "next", "prev": "prev", "previous": "prev", "sitemap": "sitemap", "blogroll": "opml"}


class PageLinks(NamedTuple):
    links: list[Link]
    bad: int  # how many were malformed


class LinkMemory:
    """The links that one site's pages have shown lately, as hashes. When full it starts again."""

    __slots__ = ("seen",)

    def __init__(self) -> None:
        self.seen: set[int] = set()


def read_links(reading: Reading, memory: LinkMemory | None = None) -> PageLinks:
    """One link for each address on the page, under its longest anchor, but for those that the memory holds.

    The place "entry" marks the links to the entries that the page lists.
    """
    seen = memory.seen if memory else set()
    if len(seen) > _REMEMBERED:
        seen.clear()
    anchors, bad = _new_anchors(reading, seen)
    entry_urls = {entry.url for entry in reading.content.listed}
    links = {url: _in_context(url, anchor, reading, url in entry_urls) for url, anchor in anchors.items()}
    for url, rel in _head_links(reading):
        key = hash((url, rel, "head"))
        if url in links:
            links[url].rel = rel
        elif key not in seen and url != reading.url:
            links[url] = Link(url, place="head", rel=rel)
        seen.add(key)
    return PageLinks(list(links.values()), bad)


def _new_anchors(reading: Reading, seen: set[int]) -> tuple[dict[str, Anchor], int]:
    base = reading.base
    origin = base[: base.find("/", len("https://"))]
    anchors: dict[str, Anchor] = {}
    bad = 0
    for anchor in reading.anchors:
        href = anchor.href
        if not href or href[0] == "#":
            continue
        href = joined(href, base)
        # These two forms mean the same all over a host, so a repeat is known without resolving it.
        spelling = hash((origin, href, anchor.text)) if href.startswith(("/", "https://", "http://")) else None
        if spelling in seen:
            continue
        try:
            url = normalise(href, base)
        except ValueError:
            bad += 1
            continue
        if url is None or url == reading.url:
            continue
        key = hash((url, anchor.text))
        is_repeat = key in seen
        seen.add(key)
        seen.add(spelling or key)
        if is_repeat:
            continue
        if url not in anchors or len(anchor.text) > len(anchors[url].text):
            anchors[url] = anchor
    return anchors, bad


def _in_context(url: str, anchor: Anchor, reading: Reading, is_entry: bool) -> Link:
    lines = reading.lines
    link = Link(url, anchor.text[:MAX_ANCHOR_CHARS], rel=anchor.rel[:MAX_REL_CHARS].lower())
    if not lines:
        return link
    index = anchor.line
    link.place = "entry" if is_entry else reading.places[index]
    link.item = _around(lines[index].text, anchor.text)
    if 0 <= anchor.heading < len(lines) and reading.places[anchor.heading] == reading.places[index]:
        heading = lines[anchor.heading].text
    else:
        heading = (reading.content.title or "") if reading.places[index] == "main" else ""
    link.heading = heading[:MAX_HEADING_CHARS]
    return link


def _around(line: str, anchor: str) -> str:
    """The part of the line that is nearest to the anchor. Empty if the anchor is all of it."""
    if len(line) <= len(anchor):
        return ""
    if len(line) <= MAX_ITEM_CHARS:
        return line
    start = max(0, line.find(anchor, 0, 25 * MAX_ITEM_CHARS) + len(anchor) // 2 - MAX_ITEM_CHARS // 2)
    return line[start : start + MAX_ITEM_CHARS]


def _head_links(reading: Reading) -> Iterator[tuple[str, str]]:
    """Feeds, blogrolls and neighbouring pages, each with what it is."""
    for url in feed_links(reading):
        yield url, "feed"
    if reading.canonical:
        yield reading.canonical, "canonical"
    for attributes in reading.head_links:
        rel = _HEAD_RELS.get((attributes.get("rel") or "").lower())
        if "opml" in (attributes.get("type") or ""):
            rel = "opml"
        if rel and (target := reading.resolve(attributes.get("href"))):
            yield target, rel
