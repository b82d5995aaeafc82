"""RSS 0.9 to 2.0, RDF and Atom. They borrow each other's elements so freely that one reader serves all."""

import re
from html import escape
from xml.etree.ElementTree import Element

from blogtrawl.models.formats import xml
from blogtrawl.models.formats.feeds.items import Item, ItemBody, entry_url, feed_listing
from blogtrawl.models.formats.feeds.paging import batch_at
from blogtrawl.models.formats.records import Listing, resolve
from blogtrawl.models.reading.text import html_to_text
from blogtrawl.storage.records import Refused

# Elements are looked up in lower case and under these prefixes, whichever the feed gave their namespaces.
_PREFIXES = {
    "http://www.w3.org/2005/Atom": "",
    "http://purl.org/atom/ns#": "",
    "http://purl.org/rss/1.0/": "",
    "http://purl.org/rss/1.0/modules/content/": "content:",
    "http://purl.org/dc/elements/1.1/": "dc:",
    "http://purl.org/dc/terms/": "dc:",
    "http://rssnamespace.org/feedburner/ext/1.0": "feedburner:",
    "http://purl.org/rss/1.0/modules/slash/": "slash:",
    "http://purl.org/syndication/thread/1.0": "thr:",
    "http://a9.com/-/spec/opensearchrss/1.0/": "opensearch:",
    "http://a9.com/-/spec/opensearch/1.1/": "opensearch:",
}
# In order of preference.
_TITLES = ("title", "dc:title")
_PUBLISHED = ("pubdate", "published", "issued", "dc:date", "dc:issued", "dc:created", "created", "updated", "modified")
_UPDATED = ("updated", "modified", "dc:modified")
_AUTHORS = ("dc:creator", "author", "dc:author", "itunes:author")
_TAGS = ("category", "dc:subject")
_CONTENTS = ("content:encoded", "content", "yandex:full-text", "xhtml:body")
_SUMMARIES = ("description", "summary", "dc:description", "itunes:summary")

_PARENT = re.compile(r"(?:#comment-|/comments/default/)(\d+)$")
_CLOSING_TAG = re.compile(r"</[a-zA-Z]\w*>|<br ?/?>")


class _Fields:
    """An element's children by name."""

    def __init__(self, element: Element, prefixes: dict[str, str]) -> None:
        self.prefixes = prefixes
        self.children: dict[str, list[Element]] = {}
        for child in element:
            prefix, colon, name = child.tag.rpartition(":")
            self.children.setdefault(prefixes.get(prefix, prefix + colon) + name.lower(), []).append(child)

    def all(self, name: str) -> list[Element]:
        return self.children.get(name, [])

    def first(self, *names: str) -> Element | None:
        """The first with one of these names that holds anything."""
        filled = (each for name in names for each in self.all(name) if len(each) or (each.text or "").strip())
        return next(filled, None)

    def text(self, *names: str) -> str:
        element = self.first(*names)
        return "" if element is None else "".join(element.itertext()).strip()

    def of(self, element: Element) -> "_Fields":
        return _Fields(element, self.prefixes)


def read_xml_feed(text: str, url: str) -> Listing | None:
    root = xml.parse(text)
    declared = {name[6:]: uri for name, uri in root.items() if name.startswith("xmlns:")}
    prefixes = {"atom": ""} | {prefix: _PREFIXES[uri] for prefix, uri in declared.items() if uri in _PREFIXES}
    top = _Fields(root, prefixes)
    channels = top.all("channel")
    if root.tag.lower().endswith("rdf") and not channels and not top.all("item"):
        return None  # RDF of another kind, such as FOAF
    channel = top.of(channels[0]) if channels else top
    elements = channel.all("item") or top.all("item") or channel.all("entry")
    base = _base(root, url)
    authors = _authors(channel) if channel.all("entry") else []  # RFC 4287, section 4.2.1
    home = _link(channel)
    items = [_item(element, top.of(element), _base(element, base), home, authors) for element in elements]
    # Blogger states a total, and links to its next page on another host. The same page is on the blog's own.
    total = _count(channel, "opensearch:totalresults")
    older = _link(channel, "next") or _link(channel, "prev-archive")  # RFC 5005
    is_counted = total is not None and "start-index=" in (older or "")
    return feed_listing(
        _title(channel), home, None if is_counted else older, items, base, batch_at(url, len(items), total)
    )


def _base(element: Element, base: str) -> str:
    return resolve(element.get("xml:base"), base) or base


def _item(element: Element, fields: _Fields, base: str, home: str | None, feed_authors: list[str]) -> Item:
    hrefs = (fields.text("feedburner:origlink") or _link(fields), _link(fields, "related"), _permalink(element, fields))
    is_whole = not xml.is_cut_off(element)
    return Item(
        url=entry_url(list(filter(None, hrefs)), base, home),
        title=_title(fields),
        date=fields.text(*_PUBLISHED),
        authors=_authors(fields) or feed_authors,
        tags=_tags(fields),
        content=_body(fields.first(*_CONTENTS)) if is_whole else None,
        summary=_body(fields.first(*_SUMMARIES)) if is_whole else None,
        updated=fields.text(*_UPDATED),
        comments_claimed=_count(fields, "slash:comments", "thr:total"),
        author_url=next((fields.of(author).text("uri") for author in fields.all("author")), None),
        reply_to=_answered(fields),
    )


def _count(fields: _Fields, *names: str) -> int | None:
    stated = fields.text(*names)
    return int(stated) if stated.isdecimal() and len(stated) < 10 else None


def _answered(fields: _Fields) -> str:
    """The number of a comment's parent. WordPress gives it as RFC 4685 says, and Blogger in a related link."""
    hrefs = [*(each.get("href", "") for each in fields.all("thr:in-reply-to")), _link(fields, "related") or ""]
    return next((match[1] for href in hrefs if (match := _PARENT.search(href))), "")


def _link(fields: _Fields, rel: str = "alternate") -> str | None:
    links = fields.all("link")
    if rel == "alternate" and (text := next(filter(None, ((link.text or "").strip() for link in links)), None)):
        return text
    related = [link for link in links if link.get("rel", "alternate") == rel and link.get("href")]
    best = min(related, key=lambda link: "html" not in link.get("type", "html"), default=None)
    return None if best is None else best.get("href")


def _permalink(element: Element, fields: _Fields) -> str | None:
    """An item's id, where that is also its address."""
    guid = fields.first("guid", "id")
    if guid is not None and guid.get("isPermaLink", "").lower() == "false":
        return None
    identity = fields.text("guid", "id") or element.get("rdf:about", "")
    return identity if identity.startswith(("http://", "https://")) else None


def _title(fields: _Fields) -> str:
    """Titles are plain text or escaped HTML, and RSS does not say which: "The <div> element" keeps its tag."""
    element = fields.first(*_TITLES)
    title = fields.text(*_TITLES)
    if element is None or len(element) or element.get("type") == "text":
        return title
    if "html" not in element.get("type", "") and not _CLOSING_TAG.search(title):
        return xml.unescape(title)
    try:
        return html_to_text(title)
    except Refused:
        return ""


def _authors(fields: _Fields) -> list[str]:
    for name in _AUTHORS:
        names = [fields.of(each).text("name") if len(each) else (each.text or "").strip() for each in fields.all(name)]
        if any(names):
            return names
    return []


def _tags(fields: _Fields) -> list[str]:
    """Blogger also gives an item's kind as a category, whose term is an address and so no tag."""
    elements = [each for name in _TAGS for each in fields.all(name)]
    return [each.get("label") or each.get("term") or each.text or "" for each in elements]


def _body(element: Element | None) -> ItemBody | None:
    if element is None or element.get("mode") == "base64":
        return None
    if len(element) == 0:
        return ItemBody(element.text or "", is_html=element.get("type") not in ("text", "text/plain"))
    return ItemBody(_inner_markup(element))


def _inner_markup(element: Element) -> str:
    parts = [escape(element.text or "")]
    for child in element:
        name = child.tag.rpartition(":")[2]
        tag = name + "".join(f' {key}="{escape(value)}"' for key, value in child.items() if key.isalpha())
        parts.append("<br>" if name == "br" else f"<{tag}>{_inner_markup(child)}</{name}>")
        parts.append(escape(child.tail or ""))
    return "".join(parts)
