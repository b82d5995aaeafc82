"""Reading schema.org objects from JSON-LD, where any value may be missing, a list or of another type."""

import re
from typing import Any

import msgspec

_POST_TYPE = re.compile(r"Article$|Posting$|^Recipe$|^Review$|^Report$|^HowTo$|^PodcastEpisode$")
_PAGE_TYPE = re.compile(r"Page$|^Blog$|^CreativeWork$")
_MOST_ITEMS = 50


def read_json_ld(text: str) -> list[dict[str, Any]]:
    """A script's top-level objects and the members of their graphs."""
    try:
        # Sites leave raw line breaks inside strings, which JSON forbids.
        data = msgspec.json.decode(text.replace("\n", " "))
    except (msgspec.DecodeError, RecursionError):
        return []
    items = []
    for item in as_list(data):
        if isinstance(item, dict):
            items += [member for member in as_list(item.get("@graph", item)) if isinstance(member, dict)]
    return items


def types_of(item: dict[str, Any]) -> list[str]:
    return [name for name in as_list(item.get("@type")) if isinstance(name, str)]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def own_items(items: list[dict[str, Any]], url: str) -> list[dict[str, Any]]:
    """The post's object, and then that of the page around it. Objects for other posts are left out."""
    own = []
    for wanted in (_POST_TYPE, _PAGE_TYPE):
        typed = [item for item in items[:_MOST_ITEMS] if any(map(wanted.search, types_of(item)))]
        own += ([item for item in typed if item.get("url") == url] or typed)[:1]
    return own


def names_of(value: Any, items: list[dict[str, Any]]) -> list[str]:
    """The names of people given as text, as objects, or as references to the items."""
    return [_name_of(each, items) for each in as_list(value)[:_MOST_ITEMS]]


def _name_of(person: Any, items: list[dict[str, Any]]) -> str:
    if not isinstance(person, dict):
        return person if isinstance(person, str) else ""
    if "name" not in person and "@id" in person:
        person = next((item for item in items if item.get("@id") == person["@id"]), person)
    for keys in (("name",), ("givenName", "additionalName", "familyName"), ("alternateName",)):
        if parts := [part for key in keys for part in as_list(person.get(key))[:1] if part and isinstance(part, str)]:
            return " ".join(parts)
    return ""
