"""Vertical text, as the Corpus Workbench (.vrt) and Sketch Engine (.vert) expect it.

A record's `text` is vertical already. Every text has every attribute, since both tools declare them beforehand.
"""

from collections.abc import Iterable
from typing import IO

from msgspec import Struct

from blogtrawl.storage.export.formats.markup import attributes

MAX_VALUE_CHARS = 680  # the Corpus Workbench takes 4,095 bytes, and an escaped character has up to six

_FIELDS = (
    *("id", "url", "site", "title", "author", "authors", "tags", "published", "lang", "author_type", "licence"),
    *("words", "complete", "duplicate_of", "entry_id", "entry_url", "parent_id", "by_post_author"),
)


def write_vertical(file: IO[bytes], records: Iterable[Struct], format_name: str) -> None:
    is_workbench = format_name.startswith("vrt")
    name = "text" if is_workbench else "doc"
    for record in records:
        values = {field: getattr(record, field) for field in _FIELDS if field in record.__struct_fields__}
        published = values["published"] or ""
        values |= {"year": published[:4], "month": published[:7], "date": published[:10]}
        spelled = {field: _value(value, is_workbench) for field, value in values.items()}
        text: str = record.text  # type: ignore[attr-defined]
        tokens = text.replace("<g/>\n", "") if is_workbench else text
        file.write(f"<{name}{attributes(spelled)}>\n{tokens}</{name}>\n".encode())


def _value(value: object, is_workbench: bool) -> object:
    """A list is parted by bars. The Corpus Workbench's feature sets also begin and end with one."""
    if isinstance(value, list):
        joined = "|".join(each.replace("|", "¦") for each in value)[:MAX_VALUE_CHARS].rstrip("|")
        return (f"|{joined}|" if joined else "|") if is_workbench else joined
    return (value or "")[:MAX_VALUE_CHARS] if isinstance(value, str | None) else value
