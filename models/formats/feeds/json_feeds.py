"""JSON Feed 1 and 1.1, and RSS written as JSON. A field of the wrong type counts as absent."""

from typing import Any

import msgspec

from blogtrawl.models.formats.feeds.items import Item, ItemBody, entry_url, feed_listing
from blogtrawl.models.formats.records import Listing
from blogtrawl.models.formats.xml import refuse_too_many_elements, unescape


def read_json_feed(text: str, url: str) -> Listing | None:
    if "jsonfeed.org" not in text and '"item' not in text:
        return None
    refuse_too_many_elements(text.count("{") + text.count("["))
    try:
        feed = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return None
    for rss in _objects([feed.get("rss")]):
        for channel in _objects([rss.get("channel")]):
            items = [_rss_item(item, url) for item in _objects(channel.get("item"))]
            return feed_listing(_text(channel, "title"), _text(channel, "link"), None, items, url)
    if not _is_feed(feed):
        return None
    items = [_item(item, url, _authors(feed)) for item in _objects(feed.get("items"))]
    return feed_listing(_text(feed, "title"), _text(feed, "home_page_url"), _text(feed, "next_url"), items, url)


def _is_feed(feed: dict[str, Any]) -> bool:
    version = _text(feed, "version")
    return "jsonfeed.org" in version or (version in ("1", "1.0", "1.1") and "title" in feed and "items" in feed)


def _item(item: dict[str, Any], base: str, feed_authors: list[str]) -> Item:
    identity, html = _text(item, "id"), _text(item, "content_html")
    href = _text(item, "url") or (identity if identity.startswith(("http://", "https://")) else "")
    return Item(
        url=entry_url([href], base, home=None),
        title=unescape(_text(item, "title")),
        date=_text(item, "date_published") or _text(item, "date_modified"),
        authors=_authors(item) or feed_authors,
        tags=_texts(item.get("tags")),
        content=ItemBody(html) if html else ItemBody(_text(item, "content_text"), is_html=False),
        summary=ItemBody(_text(item, "summary"), is_html=False),
        updated=_text(item, "date_modified"),
    )


def _rss_item(item: dict[str, Any], base: str) -> Item:
    return Item(
        url=entry_url([_text(item, "link")], base, home=None),
        title=unescape(_text(item, "title")),
        date=_text(item, "pubDate"),
        authors=_texts(item.get("author")),
        tags=_texts(item.get("category")),
        content=None,
        summary=ItemBody(_text(item, "description")),
    )


def _authors(holder: dict[str, Any]) -> list[str]:
    authors = _objects(holder.get("authors")) or _objects([holder.get("author")])
    return [_text(author, "name") for author in authors] or _texts(holder.get("author"))


def _texts(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if each and isinstance(each, str)]


def _objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _text(holder: dict[str, Any], name: str) -> str:
    value = holder.get(name)
    return value if isinstance(value, str) else ""
