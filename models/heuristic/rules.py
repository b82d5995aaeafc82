"""The signs of a blog, in the paper's order. Each rule returns what it found, or None."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from blogtrawl.models.reading.records import Reading
from blogtrawl.models.urls.sites import platform_of
from blogtrawl.storage.records import RuleName

_SIGNATURES = tomllib.loads(Path(__file__).with_name("signatures.toml").read_text(encoding="utf-8"))

MOST_MENTIONS = 5  # of the word "blog" on a page that is none
FOOT = 600  # characters at the end of a page, where credits stand
CREDIT_REACH = 30

_ENGINE = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, _SIGNATURES['engines']))})(?![a-z])")
_BLOG_IN_URL = re.compile(r"(?<![a-z])(?:we)?blog")


def first_sign(reading: Reading) -> tuple[RuleName, str] | None:
    """The first rule that holds, and what it found."""
    for name, rule in _RULES.items():
        if found := rule(reading):
            return name, found
    return None


def _host(reading: Reading) -> str | None:
    return platform_of(reading.url) if reading.url.startswith("http") else None


def _generator(reading: Reading) -> str | None:
    match = _ENGINE.search(reading.meta.get("generator", "")[:FOOT].lower())
    return match[0] if match else None


def _powered_by(reading: Reading) -> str | None:
    foot = reading.visible[-FOOT:]
    for credit in _SIGNATURES["credits"]:
        if credit in foot and (match := _ENGINE.search(foot.rpartition(credit)[2][:CREDIT_REACH])):
            return match[0]
    return _button(reading)


def _button(reading: Reading) -> str | None:
    """A link that shows only a picture has the picture's description as its text."""
    for anchor in reading.anchors[-10:]:
        text = anchor.text.lower()
        if "powered" in text and (match := _ENGINE.search(text)):
            return match[0]
    return None


def _markup(reading: Reading) -> str | None:
    return next((name for name in _SIGNATURES["item_types"] if name in reading.item_types), None)


def _url(reading: Reading) -> str | None:
    match = _BLOG_IN_URL.search(reading.url.lower()) if reading.url.startswith("http") else None
    return match[0] if match else None


def _feed(reading: Reading) -> str | None:
    return "linked" if reading.content.feed else None


def _word(reading: Reading) -> str | None:
    count = sum(map(reading.visible.count, _SIGNATURES["blog_words"]))
    return f"{count} times" if count > MOST_MENTIONS else None


_RULES: dict[RuleName, Callable[[Reading], str | None]] = {
    "host": _host,
    "generator": _generator,
    "powered-by": _powered_by,
    "markup": _markup,
    "url": _url,
    "feed": _feed,
    "blog-count": _word,
}
