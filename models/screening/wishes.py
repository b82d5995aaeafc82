"""What a page's author asks of crawlers and of those who reuse the text."""

import re

from blogtrawl.models.reading.records import Reading
from blogtrawl.models.screening.licences import find_licence
from blogtrawl.storage.records import Wishes

AGENT = "blogtrawl"
LONGEST_SIGNAL = 200

# In X-Robots-Tag, a name before a colon is a crawler's, unless it is one of these.
_DIRECTIVES_WITH_VALUES = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
_ADDRESSEE = re.compile(r"\s*([a-z*][\w*-]*)\s*:")
_DIRECTIVE = re.compile(r"(?<![\w:-])(?<!: )[a-z]+")
_SIGNAL = re.compile(r"(?<![a-z-])([a-z-]+)\s*=\s*(yes|no)\b")


def read_wishes(reading: Reading) -> Wishes:
    directives = _robots_directives(reading)
    return Wishes(
        noindex="noindex" in directives or "none" in directives,
        nofollow="nofollow" in directives or "none" in directives,
        noai="noai" in directives,
        tdm_reserved=_reserves_mining(reading),
        content_signal=_content_signal(reading),
        licence=find_licence(reading),
    )


def _robots_directives(reading: Reading) -> set[str]:
    """The directives for all crawlers and for this one. Where they conflict the stricter holds, so they add up."""
    values = [reading.meta.get("robots", ""), reading.meta.get(AGENT, "")]
    headers = [value for name, value in reading.document.headers if name.lower() == "x-robots-tag"]
    values += [_addressed_to_us(header.lower()) for header in [*headers, reading.meta.get("x-robots-tag", "")]]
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


def _reserves_mining(reading: Reading) -> bool:
    """The W3C's TDM Reservation Protocol, in which the page's meta tag supersedes the header."""
    value = reading.meta.get("tdm-reservation", "").strip()
    if value not in ("0", "1"):
        value = reading.document.header("tdm-reservation")
    return "1" in map(str.strip, value.split(","))


def _content_signal(reading: Reading) -> str | None:
    """The signals in one spelling: "ai-train=no, search=yes"."""
    value = reading.document.header("content-signal") or reading.meta.get("content-signal", "")
    return ", ".join(f"{use}={answer}" for use, answer in _SIGNAL.findall(value[:LONGEST_SIGNAL].lower())) or None
