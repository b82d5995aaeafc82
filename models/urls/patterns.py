"""The shapes of URLs, by which a crawl notices a space of pages that has no end."""

import re
from collections import Counter
from itertools import pairwise

MAX_URL_LENGTH = 2048
MAX_SEGMENTS = 20
MAX_PARAMETERS = 20
MAX_SEGMENT_USES = 3
MAX_PARAMETER_USES = 6

_LITERAL_SEGMENTS = 1  # a section's name; below it, names are tags and slugs
_SHAPED_SEGMENTS = 5
_SECTION = re.compile(r"[A-Za-z]{1,16}")
_NUMBER = re.compile(r"[\d_-]+(?:\.\w+)?")
_DIGITS = re.compile(r"\d+")
# Lists keep their name at any depth, so that a blog's tags or calendar never share a budget with its posts.
_LIST_NAMES = """
    tag tags tagged label category categories author page archive archives search calendar events date filter feed
"""
_LISTS = frozenset(_LIST_NAMES.split())


def pattern_of(url: str) -> str:
    """A normalised URL's shape within its host: /blog/2020/05/tea?page=2 gives "/blog/9/9/*?page"."""
    address, _, query = url.partition("?")
    segments = [segment for segment in address.split("/")[3:] if segment]
    shapes = [
        _shape(segment, is_section=depth < _LITERAL_SEGMENTS and depth < len(segments) - 1)
        for depth, segment in enumerate(segments[:_SHAPED_SEGMENTS])
    ]
    if len(segments) > _SHAPED_SEGMENTS:
        shapes.append("**")
    pattern = "/" + "/".join(shapes)
    if not query:
        return pattern
    return pattern + "?" + "&".join(sorted({_parameter_shape(pair) for pair in query.split("&")}))


def _shape(segment: str, is_section: bool) -> str:
    if segment in _LISTS or (is_section and _SECTION.fullmatch(segment)):
        return segment
    return "9" if _NUMBER.fullmatch(segment) else "*"


def _parameter_shape(pair: str) -> str:
    name, equals, _ = pair.partition("=")
    return _DIGITS.sub("9", name) if equals else "*"


def trap_in(url: str) -> str | None:
    """Why this normalised URL can only have come from a loop, or None."""
    if len(url) > MAX_URL_LENGTH:
        return f"the URL is longer than {MAX_URL_LENGTH:,} characters"
    address, _, query = url.partition("?")
    return _trap_in_path(address.split("/")[3:]) or (_trap_in_query(query) if query else None)


def _trap_in_path(segments: list[str]) -> str | None:
    if len(segments) > MAX_SEGMENTS:
        return f"the path has more than {MAX_SEGMENTS} segments"
    if len(segments) - len(set(segments)) < 2:
        return None
    # Numbers repeat in dates: /11/11/11/ is a day.
    uses = Counter(segment for segment in segments if not segment.isdigit())
    for segment, count in uses.items():
        if count > MAX_SEGMENT_USES or (count == MAX_SEGMENT_USES and _repeats_a_run(segments)):
            return f'the path repeats "{segment}/"'
    return None


def _repeats_a_run(segments: list[str]) -> bool:
    """Whether some two segments in a row come twice: /blog/tag/blog/blog is a page, /a/b/a/b/a is not."""
    pairs = list(pairwise(segments))
    return len(set(pairs)) < len(pairs)


def _trap_in_query(query: str) -> str | None:
    pairs = query.split("&")
    if len(pairs) > MAX_PARAMETERS:
        return f"the query has more than {MAX_PARAMETERS} parameters"
    if "%252525" in query or "amp;amp;amp;" in query:
        return "the query has been escaped over and over"
    if len(pairs) < 3:
        return None
    name, count = Counter(pair.partition("=")[0] for pair in pairs).most_common(1)[0]
    if count > MAX_PARAMETER_USES or len(pairs) - len(set(pairs)) > 1:
        return f'the query repeats "{name}"'
    return None
