"""How much each link is worth fetching."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from blogtrawl.storage.records import Kind, Label, Link

_DATED = re.compile(r"/(?:19|20)\d\d[/-]\d\d?[/-].*[a-z]{3}|/(?:posts?|blog)/[^/]{8}")
_LISTS = re.compile(r"/(?:tags?|categor\w+|page|author)\b")


class LinkSource(NamedTuple):
    """The page or listing that links stand on. A feed or sitemap has no label."""

    url: str
    label: Label | None = None
    kind: Kind | None = None
    lang: str | None = None


class LinkScorer:
    @classmethod
    def load(cls, path: Path | None = None, topic: str | None = None, languages: Sequence[str] = ()) -> "LinkScorer":
        return cls()

    def score(self, links: list[Link], source: LinkSource) -> list[float]:
        return [_worth(link) for link in links]


def _worth(link: Link) -> float:
    if _LISTS.search(link.url):
        return 0.15
    if link.place in ("entry", "feed") or _DATED.search(link.url):
        return 0.9
    return 0.5 if link.rel == "feed" else 0.3
