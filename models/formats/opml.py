"""OPML blogrolls and subscription lists.

Many exporters escape nothing, so quotes and whole HTML tags stand inside attributes and no XML parser finds every
blog. An outline is therefore taken to run up to the next one.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from blogtrawl.models.formats.records import Listing, refuse_too_many, resolve
from blogtrawl.models.formats.xml import attributes_in, unescape
from blogtrawl.storage.records import Link

_OUTLINE = re.compile(
    r"<!--.*?(?:-->|\Z)|(</outline)|<outline\b((?:[^<]++|(?!</?outline\b|<!--\s*+<outline)<)*+)",
    re.IGNORECASE | re.DOTALL,
)
_TITLE = re.compile(r"<title>([^<]*+)</title>")


class Outline(NamedTuple):
    """One blog of a list, or another list that it includes."""

    name: str
    description: str
    folder: str
    page: str | None
    feed: str | None
    included: str | None


def read_opml(text: str, url: str) -> Listing:
    links: dict[str, Link] = {}
    refuse_too_many(text.lower().count("<outline"))
    for outline in outlines(text, url):
        for target, rel in ((outline.page, ""), (outline.feed, "feed"), (outline.included, "opml")):
            if target and target not in links:
                links[target] = Link(target, outline.name, outline.description, outline.folder, "feed", rel)
    match = _TITLE.search(text)
    title = _plain(unescape(match[1])) if match else ""
    return Listing("opml", title or None, list(links.values()))


def outlines(text: str, base: str | None) -> Iterator[Outline]:
    folder = ""
    for match in _OUTLINE.finditer(text):
        if match[1]:
            folder = ""
        elif match[2]:
            outline = _read_outline(match[2], folder, base)
            if outline.page or outline.feed or outline.included:
                yield outline
            else:
                folder = outline.name


def _read_outline(tag: str, folder: str, base: str | None) -> Outline:
    values = {name.lower(): value for name, value in attributes_in(tag).items()}
    kind = values.get("type", "").lower()
    page, feed, other = (_address(values.get(name, ""), base) for name in ("htmlurl", "xmlurl", "url"))
    is_list = kind == "include" or (other or "").endswith(".opml")
    return Outline(
        name=_plain(values.get("text") or values.get("title", "")),
        description=_plain(values.get("description", "")),
        folder=folder,
        page=page or (None if is_list else other),
        feed=feed,
        included=other if is_list else None,
    )


def _address(value: str, base: str | None) -> str | None:
    return resolve("http://" + value if value.startswith("www.") else value, base)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"<[^<>]*+>?", " ", text[:300]).split())
