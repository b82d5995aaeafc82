"""Names for the places of a page, which the other pages of its template share."""

import re
from functools import lru_cache
from zlib import crc32

from blogtrawl.models.reading.records import Box

_NUMBERED = re.compile(r"(?<![a-z])[a-f]*\d[\da-f]*|\d+")
_UNNAMED = ("html", "body")  # their classes describe the page


def path_of(box: Box) -> int:
    """A hash of the tags and first names of the box and those around it."""
    if not box.path:
        parent = box.parent
        outer = parent.path or path_of(parent) if parent else 0
        box.path = crc32(_step(box.tag, box.names), outer)
    return box.path


def path_within(box: Box | None, name: str) -> int:
    """The path of a place that is no box: an inline element inside one, or with None, a part of the head."""
    return crc32(_step("", name), path_of(box) if box else 0)


@lru_cache(maxsize=4096)
def _step(tag: str, names: str) -> bytes:
    """Later classes, and numbers as in "post-41", differ from post to post."""
    first = "" if tag in _UNNAMED else next(iter(names.split()), "")
    return f"/{tag}.{_NUMBERED.sub('', first)}".encode(errors="replace")
