"""What a page's author asks of crawlers and of those who reuse the text."""

import re
from collections.abc import Mapping

from blogtrawl.models.formats.robots import read_preferences, spell_preferences
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.screening.licences import find_licence
from blogtrawl.storage.records import Document, Wishes

AGENT = "blogtrawl"
LONGEST_SIGNAL = 200

# In X-Robots-Tag, a name before a colon is a crawler's, unless it is one of these.
_DIRECTIVES_WITH_VALUES = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
_ADDRESSEE = re.compile(r"\s*([a-z*][\w*-]*)\s*:")
_DIRECTIVE = re.compile(r"(?<![\w:-])(?<!: )[a-z]+")


def read_wishes(reading: Reading) -> Wishes:
    wishes = read_marks(reading.document, reading.meta)
    wishes.licence = find_licence(reading)
    return wishes


def read_marks(document: Document, meta: Mapping[str, str]) -> Wishes:
    """From a response's headers and its meta tags, of which a feed has none."""
    directives = _robots_directives(document, meta)
    signal = f"{document.header('content-signal')[:LONGEST_SIGNAL]}, {meta.get('content-signal', '')[:LONGEST_SIGNAL]}"
    return Wishes(
        noindex="noindex" in directives or "none" in directives,
        nofollow="nofollow" in directives or "none" in directives,
        noai="noai" in directives,
        tdm_reserved=_reserves_mining(document, meta),
        content_signal=spell_preferences(read_preferences(signal)),
        content_usage=spell_preferences(read_preferences(document.header("content-usage")[:LONGEST_SIGNAL])),
    )


def _robots_directives(document: Document, meta: Mapping[str, str]) -> set[str]:
    """The directives for all crawlers and for this one. Where they conflict the stricter holds, so they add up."""
    values = [meta.get("robots", ""), meta.get(AGENT, "")]
    headers = [value for name, value in document.headers if name.lower() == "x-robots-tag"]
    values += [_addressed_to_us(header.lower()) for header in [*headers, meta.get("x-robots-tag", "")]]
    return set(_DIRECTIVE.findall(" ".join(values).lower()))


def _addressed_to_us(header: str) -> str:
    """A crawler's name governs the rest of its header line: "otherbot: noindex, nofollow"."""
    ours = []
    addressee = "*"
    for part in header.split(","):
        match = _ADDRESSEE.match(part)
        if match and match[1] not in _DIRECTIVES_WITH_VALUES:
            addressee, part = match[1], part[match.end() :]
        if addressee in ("*", "robots", AGENT):
            ours.append(part)
    return ",".join(ours)


def _reserves_mining(document: Document, meta: Mapping[str, str]) -> bool:
    """The W3C's TDM Reservation Protocol, in which the page's meta tag supersedes the header."""
    value = meta.get("tdm-reservation", "").strip()
    if value not in ("0", "1"):
        value = document.header("tdm-reservation")
    return "1" in map(str.strip, value.split(","))
