"""The pictures that a page is about, as against its banners, logos and advertisements."""

import re
from collections.abc import Iterator

from blogtrawl.models.reading.records import Attributes, Picture, Reading
from blogtrawl.models.reading.roles import FOOTER, HEADER, SIDE, SITE_NAME, TABLES
from blogtrawl.models.urls.normalise import looks_like_file

BANNER_SHAPE = 4  # times as wide as high
_BOXES_ASKED = 3  # further out, a name such as "sidebar-right" may describe the whole page
_SOURCES = TABLES["pictures"]["sources"].split()
_DECORATION = frozenset(TABLES["pictures"]["decoration"].split())
_WORD = re.compile(r"(?<![a-z0-9])[a-z]+")  # not the "ad" in a hash such as 3ad1f
_PIXELS = re.compile(r"[0-9]{1,5}")


def own_pictures(reading: Reading) -> Iterator[tuple[str, str | None]]:
    """The address of each, and of the link around it, as written."""
    for picture in reading.pictures:
        source = source_of(picture.attributes)
        if source and not _is_decoration(picture, source):
            file = source.partition("?")[0]  # a file's query only keeps it out of caches
            yield file if looks_like_file(f"//host/{file}") else source, picture.href


def source_of(attributes: Attributes) -> str | None:
    return next(filter(None, map(attributes.get, _SOURCES)), None)


def _is_decoration(picture: Picture, source: str) -> bool:
    attributes, boxes = picture.attributes, [box for box in picture.box.outwards(_BOXES_ASKED) if box.tag != "body"]
    names = [source, attributes.get("class") or "", attributes.get("id") or "", *(box.names for box in boxes)]
    width, height = (_PIXELS.fullmatch(attributes.get(side) or "") for side in ("width", "height"))
    return (
        any(box.roles & (HEADER | SIDE | FOOTER | SITE_NAME) for box in boxes)
        or not _DECORATION.isdisjoint(_WORD.findall(" ".join(names).lower()))
        or bool(width and height and int(width[0]) >= BANNER_SHAPE * int(height[0]))
    )
