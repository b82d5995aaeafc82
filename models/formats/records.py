"""What the readers of feeds, sitemaps and OPML give back."""

from typing import Literal

from msgspec import Struct

from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Batch, Comment, Entry, Fate, Link, Refused

MAX_LISTED = 100_000  # twice what the sitemap protocol allows


class Listing(Struct):
    kind: Literal["feed", "sitemap", "opml"]
    title: str | None
    links: list[Link]
    entries: list[Entry] = []
    home: str | None = None  # the site that a feed says it belongs to
    batch: Batch | None = None  # if it is one answer of a series
    comments: list[Comment] = []


def resolve(href: str | None, base: str | None) -> str | None:
    """The normalised URL, or None for an empty or bad one, which must not cost the others."""
    href = (href or "").strip()
    if href.startswith("feed:"):  # feed://host/path and feed:https://host/path, from feed readers
        href = "http" + href[4:] if href.startswith("feed://") else href[5:]
    try:
        return normalise(href, base) if href else None
    except ValueError:
        return None


def refuse_too_many(count: int) -> None:
    if count > MAX_LISTED:
        raise Refused(Fate.TOO_LARGE, f"it lists more than {MAX_LISTED:,} addresses")
