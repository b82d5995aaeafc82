"""The lists of posts and comments that WordPress's REST API gives."""

import re
from datetime import datetime, timedelta, timezone
from typing import Any
from urllib.parse import parse_qs

import msgspec
from msgspec import Struct, field

from blogtrawl.models.formats.feeds.items import Item, ItemBody, entry_url, feed_listing
from blogtrawl.models.formats.records import Listing, resolve
from blogtrawl.models.formats.xml import refuse_too_many_elements
from blogtrawl.models.reading.text import html_to_text
from blogtrawl.models.urls.normalise import with_parameter
from blogtrawl.storage.records import Batch, Document

ROUTE = re.compile(r"wp/v2/(posts|comments)[?&]")

# The classes that plug-ins for members give a post that not everyone may read.
_FOR_MEMBERS = re.compile(r"restricted|members?-only|membership-content|paywall|premium-content|pmpro-level")
_TAXONOMIES = ("category", "post_tag")


class _Rendered(Struct):
    rendered: str = ""
    protected: bool = False


class _Resource(Struct):
    """A post or a comment."""

    date: datetime  # in the blog's time zone
    link: str = ""
    date_gmt: datetime | None = None
    modified_gmt: datetime | None = None
    title: _Rendered | None = None
    content: _Rendered | None = None
    type: Any = None
    parent: Any = None
    author_name: Any = None
    author_url: Any = None
    class_list: Any = None
    yoast_head_json: Any = None
    embedded: dict[str, Any] = field(name="_embedded", default_factory=dict)


def read_wordpress(text: str, document: Document) -> Listing | None:
    """None if the answer has another shape, as from a plug-in that has turned the API off."""
    refuse_too_many_elements(text.count("{") + text.count("["))
    try:
        resources = msgspec.json.decode(text, type=list[_Resource])
        batch, items = _batch(resources, document), [_item(each, document.url) for each in resources]
    except (msgspec.DecodeError, RecursionError, OverflowError, TypeError):  # the last two from impossible dates
        return None
    batch.locked = [url for each in resources if _is_locked(each) and (url := resolve(each.link, document.url))]
    return feed_listing("", None, None, items, document.url, batch)


def _batch(resources: list[_Resource], document: Document) -> Batch:
    """Pages are counted from a date, so that a post which is published or deleted meanwhile shifts none of them."""
    url = document.url
    query = parse_qs(url.partition("?")[2])
    page, pages = _number(query.get("page", [""])[0]) or 1, _number(document.header("x-wp-totalpages"))
    total = None if "before" in query else _number(document.header("x-wp-total"))
    batch = Batch("comments" if "v2/comments" in url else "api", None, total)
    if not resources if pages is None else page >= pages:  # a plug-in may hide a whole page's posts
        return batch
    batch.next = with_parameter(url, "page", str(page + 1))
    if resources and "orderby" not in query and resources[0].date != resources[-1].date:
        before = (resources[-1].date + timedelta(seconds=1)).isoformat()  # what shares that second is asked for again
        if query.get("before") != [before]:
            batch.next = with_parameter(with_parameter(url, "page", None), "before", before)
    return batch


def _item(post: _Resource, base: str) -> Item:
    terms = [term for terms in _listed(post.embedded.get("wp:term")) for term in _listed(terms)]
    return Item(
        url=entry_url([post.link], base, None),
        title=html_to_text(post.title.rendered) if post.title else "",
        date=_published(post),
        authors=_names(_listed(post.embedded.get("author")) or [{"name": post.author_name}]),
        tags=_names([term for term in terms if isinstance(term, dict) and term.get("taxonomy") in _TAXONOMIES]),
        content=ItemBody(post.content.rendered)
        if post.content and not (_is_locked(post) or _is_marked(post))
        else None,
        summary=None,
        updated=f"{post.modified_gmt.isoformat()}Z" if post.modified_gmt else "",
        is_name_only=post.content is None,
        author_url=post.author_url if isinstance(post.author_url, str) else None,
        reply_to=str(post.parent or ""),
        is_pingback=post.type in ("pingback", "trackback"),
    )


def _is_locked(post: _Resource) -> bool:
    return bool(post.content and post.content.protected)


def _is_marked(post: _Resource) -> bool:
    """Whether its own page may show less, or ask not to be indexed, so that the page must be read."""
    robots = post.yoast_head_json.get("robots") if isinstance(post.yoast_head_json, dict) else None
    classes = post.class_list.values() if isinstance(post.class_list, dict) else _listed(post.class_list)
    return "noindex" in str(robots) or any(_FOR_MEMBERS.search(str(name)) for name in classes)


def _published(post: _Resource) -> str:
    offset = post.date - post.date_gmt if post.date_gmt else None
    is_zone = offset is not None and abs(offset) < timedelta(days=1)
    return (post.date.replace(tzinfo=timezone(offset)) if offset is not None and is_zone else post.date).isoformat()


def _names(objects: list[Any]) -> list[str]:
    """An object that may not be shown is embedded as an error, which has no name."""
    names = (each.get("name") for each in objects if isinstance(each, dict))
    return [html_to_text(name) for name in names if isinstance(name, str)]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None
