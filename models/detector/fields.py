"""The pieces of a page whose words the model weighs. Each is cut short, so a long page costs little more."""

import re
from typing import Literal, NamedTuple, TypeVar, get_args
from urllib.parse import unquote

from blogtrawl.models.reading.records import Box, Reading

View = Literal["url", "structure", "words", "text"]
VIEWS: tuple[View, ...] = get_args(View)


class Field(NamedTuple):
    view: View
    description: str


FIELDS = {
    "path": Field("url", "the address"),
    "byline": Field("words", "the words around the title"),
    "after": Field("words", "the words after the text"),
    "frame": Field("structure", "the markup around the text"),
    "head": Field("structure", "the page's metadata"),
    "names": Field("structure", "the names in the markup"),
    "host": Field("url", "the host's name"),
    "section": Field("url", "the section in the address"),
    "slug": Field("url", "the end of the address"),
    "title": Field("text", "the title"),
    "text": Field("text", "the wording of the text"),
    "labels": Field("words", "the menus and labels"),
    "foot": Field("words", "the foot of the page"),
    "links": Field("words", "the addresses linked to"),
    "types": Field("structure", "the declared type"),
    "stamps": Field("structure", "the markup of dates and authors"),
    "elements": Field("structure", "the elements and forms"),
}
PAIRED = 6  # so many of the first fields also count pairs of words

_Item = TypeVar("_Item")
_LABEL_CHARS = 40
_ARCHIVED = re.compile(r"https?://web\.archive\.org/web/\w+/(?=http)")


class Address(NamedTuple):
    host: str
    segments: list[str]
    query: str


def address_of(url: str) -> Address | None:
    """None for a saved file that does not say where it came from."""
    if archived := _ARCHIVED.match(url):
        url = url[archived.end() :]
    host, _, rest = url[:400].partition("//")[2].partition("/")
    if host.endswith(".invalid"):
        return None
    path, _, query = rest.partition("?")
    segments = [each for each in unquote(path).lower().split("/") if each and not each.startswith("index.")]
    return Address(host, segments, query)


def read_fields(reading: Reading, address: Address | None) -> list[str]:
    """The text of each of `FIELDS`. Words that start with "qq" mark a position."""
    host, segments, query = address or ("", [], "")
    lines, main, meta = reading.lines, reading.main_lines, reading.meta
    start, end = (main[0], main[-1] + 1) if main else (0, 0)
    title = start if reading.title_line is None else reading.title_line
    above = [line.text[:80] for line in lines[max(0, title - 3) : title]]
    below = [line.text[:80] for line in lines[title + 1 : title + 5]]
    labels = [line.text for line in _ends(lines, 200) if len(line.text) < _LABEL_CHARS]
    links = [f"{link.get('rel')} {link.get('type') or ''}" for link in reading.head_links[:30]]
    stamps = [f"{each.names[:60]} {each.text[:40]}" for each in reading.dates[:3] + reading.authors[:2]]
    return [
        f"qqstart {' qq '.join(segments)} qqend {query[:60]}" if address else "",
        " ".join([*above, "qqtitle", *below]).lower(),
        " ".join([line.text[:80] for line in lines[end : end + 20]])[:500].lower(),
        f"{_ancestry(reading.main, 12)} qqtitle {_ancestry(lines[title].box, 3) if lines else ''}",
        " ".join([*list(meta)[:40], "qqmaker", meta.get("generator", "")[:60], *dict.fromkeys(links)])[:1000],
        _shorten(" ".join(dict.fromkeys(_ends(reading.names, 600))), 3000),
        host,
        " ".join(segments[:-1]),
        " ".join(segments[-1:]),
        f"{reading.head_title[:150]} {meta.get('og:site_name', '')[:50]}".lower(),
        _shorten(reading.content.text, 2000),
        _shorten(" ".join(labels), 2000).lower(),
        reading.visible[-400:],
        _shorten(" ".join([anchor.href[:70] for anchor in _ends(reading.anchors, 80)]), 2400),
        " ".join([*dict.fromkeys(reading.item_types[:50]), "og" + meta.get("og:type", "")[:20]])[:300],
        " ".join(stamps),
        " ".join([*set(reading.tags[:1000]), *reading.inputs[:20]])[:1000],
    ]


def _ends(items: list[_Item], most: int) -> list[_Item]:
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]


def _shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} {text[-most // 2 :]}"


def _ancestry(box: Box | None, most: int) -> str:
    names = []
    while box is not None and len(names) < most:
        names.append(f"{box.tag} {box.names[:120]}")
        box = box.parent
    return " ".join(names)
