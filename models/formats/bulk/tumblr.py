"""Tumblr's first API, which needs no key. It answers with a script that assigns the JSON to a variable."""

from html import escape
from typing import Any

import msgspec

from blogtrawl.models.formats.feeds.items import Item, ItemBody, feed_listing
from blogtrawl.models.formats.feeds.paging import batch_at
from blogtrawl.models.formats.records import Listing, resolve
from blogtrawl.models.formats.xml import refuse_too_many_elements
from blogtrawl.models.reading.text import html_to_text

ROUTE = "/api/read/json?"

# A post has those of its type.
_TITLES = ("regular-title", "link-text", "conversation-title", "id3-title")
_BODIES = {
    "question": "<blockquote>{}</blockquote>",
    "quote-text": "<blockquote>{}</blockquote>",
    "conversation-text": '<div style="white-space: pre-line">{}</div>',
    **dict.fromkeys(("regular-body", "answer", "quote-source", "link-description"), "<div>{}</div>"),
    **dict.fromkeys(("photo-caption", "video-caption", "audio-caption"), "<div>{}</div>"),
}


class _Answer(msgspec.Struct, rename="kebab"):
    posts: list[dict[str, Any]]
    posts_total: int | None = None


def read_tumblr(text: str, url: str) -> Listing | None:
    refuse_too_many_elements(text.count("{") + text.count("["))
    try:
        answer = msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=_Answer, strict=False)
    except (msgspec.DecodeError, RecursionError):
        return None
    items = [_item(post, url) for post in answer.posts]
    return feed_listing("", None, None, items, url, batch_at(url, len(items), answer.posts_total))


def _item(post: dict[str, Any], base: str) -> Item:
    fields = {name: value for name, value in post.items() if isinstance(value, str) and value}
    photo = f'<p><img src="{escape(fields["photo-url-1280"])}"></p>' if "photo-url-1280" in fields else ""
    tags = post.get("tags")
    return Item(
        url=resolve(fields.get("url-with-slug") or fields.get("url"), base),
        title=html_to_text(next((fields[name] for name in _TITLES if name in fields), "")),
        date=fields.get("date-gmt", ""),
        authors=[],
        tags=[tag for tag in tags if isinstance(tag, str)] if isinstance(tags, list) else [],
        content=ItemBody(
            photo + "".join(form.format(fields[name]) for name, form in _BODIES.items() if name in fields)
        ),
        summary=None,
    )
