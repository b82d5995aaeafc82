"""A link together with where it was seen."""

from typing import NamedTuple

from blogtrawl.storage.records import Kind, Label, Link


class LinkSource(NamedTuple):
    """The page or listing that links stand on. A feed or sitemap has no label; a typed link has no source URL."""

    url: str
    label: Label | None = None
    kind: Kind | None = None
    lang: str | None = None
    text: str = ""


class Sighting(NamedTuple):
    link: Link
    source: LinkSource


NOWHERE = LinkSource("")
