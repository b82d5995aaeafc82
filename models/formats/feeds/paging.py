"""The next request of a series, from the address of the last."""

import re

from blogtrawl.models.urls.normalise import with_parameter
from blogtrawl.storage.records import Batch

_PAGE = re.compile(r"[?&](paged?)=(\d{1,6})(?:&|$)")
_OFFSET = re.compile(r"[?&](start-index|start)=(\d{1,9})(?:&|$)")
_FIRST = {"start-index": 1, "start": 0}


def batch_at(url: str, count: int, total: int | None) -> Batch | None:
    """Of a feed with so many items. None if its address counts nothing. Short pages come in mid-archive."""
    if offset := _OFFSET.search(url):
        name, end = offset[1], int(offset[2]) + count
        has_more = count and (total is None or end - _FIRST[name] < total)
        following = with_parameter(url, name, str(end)) if has_more else None
        return Batch("comments" if "/comments/" in url else "api", following, total)
    if page := _PAGE.search(url):
        return Batch("feed-page", with_parameter(url, page[1], str(int(page[2]) + 1)) if count else None, total)
    return None


def step_back(url: str, lost: int) -> str | None:
    """Where the posts begin that moved up out of this answer, since so many were deleted after the last."""
    offset = _OFFSET.search(url)
    if lost <= 0 or not offset or int(offset[2]) <= _FIRST[offset[1]]:
        return None
    return with_parameter(url, offset[1], str(max(int(offset[2]) - lost, _FIRST[offset[1]])))
