"""What one pass over a page gathers.

The page becomes a flat list of lines of text. A box (a block element) is a range of those lines, and anchors
and stamps know their line, so every later question is answered from lists and nobody walks the tree again.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from msgspec import Struct

from blogtrawl.models.reading.addresses import joined
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Content, Document, InlineKind, Place

Attributes = dict[str, str | None]


class Box(Struct, gc=False, eq=False):
    """A block element. It holds `lines[start:end]`."""

    tag: str
    names: str  # its class and id, as written
    roles: int  # bits from `roles.py`
    parent: "Box | None"
    start: int
    attributes: Attributes = {}
    end: int = 0
    count: int = 0  # of the items or columns that it has
    place: int = 0  # of an item or a cell among those, from 0
    path: int = 0  # kept by `paths.path_of`

    def span(self, attribute: str) -> int:
        """How many columns or rows a cell covers."""
        span = self.attributes.get(attribute)
        return max(1, int(span)) if span and len(span) < 3 and span.isdecimal() else 1

    def outwards(self, most: int = 1000) -> "Iterator[Box]":
        """This box and then those around it."""
        box: Box | None = self
        while box is not None and most:
            yield box
            box, most = box.parent, most - 1


class Mark(Struct, gc=False):
    """An inline element. It covers `pieces[start:end]` of its line."""

    kind: InlineKind
    start: int
    end: int
    attributes: Attributes


class Line(Struct, gc=False):
    """The text between two block boundaries or line breaks, with white space collapsed except in code."""

    text: str
    link_chars: int
    box: Box  # the innermost one
    follows_break: bool = False  # only a <br> parts it from the line before
    marks: list[Mark] | None = None
    pieces: list[str] | None = None  # the text as written, where there are marks


class Anchor(Struct, gc=False):
    """A link of the body, or a frame."""

    href: str  # as written
    text: str
    rel: str
    box: Box
    line: int  # the line that it starts in; for a picture, the nearest line in its box
    heading: int  # the line of the last heading up to it, or -1
    roles: int = 0
    end: int = 0  # past its last line; `line` if it shows no text


class Stamp(Struct, gc=False):
    """An element marked up as a date, an author or a tag."""

    text: str
    value: str  # its datetime, content or title attribute
    names: str  # its tag, class, id and itemprop
    line: int


class Picture(Struct, gc=False):
    """An <img> outside menus and code."""

    attributes: Attributes
    box: Box
    href: str | None  # of the link around it, as written


class Figure(Struct, gc=False):
    """A picture or a rule that stands before a line, and not in one."""

    line: int
    box: Box
    picture: Picture | None


@dataclass(slots=True, eq=False)
class Reading:
    """A page, read once. Everything that judges a page is a pure function of this."""

    url: str
    document: Document

    # Gathered by the pass over the tree, in document order.
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # those with text, each after the boxes inside it
    headings: list[Box] = field(default_factory=list)  # h1 to h6
    anchors: list[Anchor] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    dates: list[Stamp] = field(default_factory=list)
    authors: list[Stamp] = field(default_factory=list)
    terms: list[Stamp] = field(default_factory=list)  # tags and categories
    tags: list[str] = field(default_factory=list)  # every element's, but for those inside svg, code and menus
    names: list[str] = field(default_factory=list)  # the class and id of every element that has either
    meta: dict[str, str] = field(default_factory=dict)  # by lower-cased name, property, itemprop or http-equiv
    head_links: list[Attributes] = field(default_factory=list)  # the attributes of each <link>
    scripts: list[str] = field(default_factory=list)  # the src of each script
    json_ld: list[dict[str, Any]] = field(default_factory=list)  # top-level objects and members of @graph
    item_types: list[str] = field(default_factory=list)  # schema.org types, from JSON-LD and microdata
    inputs: list[str] = field(default_factory=list)  # "type name" of each input and textarea
    has_tables: bool = False
    head_title: str = ""  # the text of <title>
    html_lang: str = ""
    base: str = ""  # the address that links are relative to

    # Derived from the above.
    visible: str = ""  # all lines, in lower case, joined with line breaks
    places: list[Place] = field(default_factory=list)  # of each line
    main: Box | None = None  # the box around the main text
    main_lines: list[int] = field(default_factory=list)  # the lines that make the main text
    title_line: int | None = None  # the line that shows the page's title
    canonical: str | None = None
    refresh: str | None = None  # the target of a page that is only a meta refresh
    sequels: list[str] = field(default_factory=list)  # the addresses that hold the rest of its post
    is_shell: bool = False  # a script was to bring its text
    content: Content = field(default_factory=Content)

    @property
    def own_starts(self) -> tuple[str, ...]:
        """How the targets of links within the page and its host begin."""
        return _own_starts(self.url.partition("//")[2].partition("/")[0].removeprefix("www."))

    def resolve(self, href: str | None) -> str | None:
        """The web address that a link on this page leads to, if it is well formed."""
        try:
            return normalise(joined(href, self.base), self.base) if href else None
        except ValueError:
            return None


@lru_cache(maxsize=16)
def _own_starts(host: str) -> tuple[str, ...]:
    return ("#", *(f"{scheme}://{www}{host}/" for scheme in ("http", "https") for www in ("", "www.")))
