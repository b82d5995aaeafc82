"""Reading schema.org objects from JSON-LD, where any value may be missing, a list or of another type."""

from typing import Any

import msgspec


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


def name_of(value: Any, items: list[dict[str, Any]]) -> str | None:
    """The name of a person or a site given as text, as an object, or as a reference to one of the items."""
    first = next(iter(as_list(value)), None)
    if isinstance(first, dict):
        if "name" not in first and "@id" in first:
            first = next((item for item in items if item.get("@id") == first["@id"]), first)
        first = first.get("name")
    return first if isinstance(first, str) else None
