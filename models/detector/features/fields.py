"""The pieces of a page whose words the model weighs. Each is cut short, so a long page costs little more."""

import re
from typing import Literal, NamedTuple, TypeVar, get_args
from urllib.parse import unquote

from blogtrawl.models.reading.records import Box, Reading
from blogtrawl.models.text.words import words

View = Literal["url", "structure", "words", "text"]
VIEWS: tuple[View, ...] = get_args(View)


class Field(NamedTuple):
    view: View
    description: str


FIELDS = {
    "path": Field("url", "the address"),
    "byline": Field("words", "the lines around the title"),
    "after": Field("words", "the lines after the text"),
    "frame": Field("structure", "the class names around the text"),
    "head": Field("structure", "the page's metadata"),
    "names": Field("structure", "class names"),
    "host": Field("url", "the host's name"),
    "section": Field("url", "the address's folders"),
    "slug": Field("url", "the address's last part"),
    "title": Field("text", "the title"),
    "labels": Field("words", "the menus and labels"),
    "foot": Field("words", "the foot of the page"),
    "types": Field("structure", "the declared type"),
    "text": Field("text", "the text"),
}

_Item = TypeVar("_Item")
_LABEL_CHARS = 40
_PAIRED_CHARS = 400
_UNSPACED_LANGUAGES = ("zh", "ja", "th", "lo", "km", "my")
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
    segments = list(filter(None, unquote(path).lower().split("/")))
    if segments and segments[-1].startswith("index."):
        segments.pop()
    return Address(host, segments, query)


def read_fields(reading: Reading, address: Address | None) -> list[str]:
    """The text of each of `FIELDS`."""
    host, segments, query = address or ("", [], "")
    lines, main, meta = reading.lines, reading.main_lines, reading.meta
    start, end = (main[0], main[-1] + 1) if main else (0, 0)
    title = start if reading.title_line is None else reading.title_line
    byline = [line.text[:80] for line in lines[max(0, title - 3) : title] + lines[title + 1 : title + 5]]
    labels = [text for line in _ends(lines, 120) if len(text := line.text) < _LABEL_CHARS]
    links = {link.get("type") or link.get("rel") or "" for link in reading.head_links[:30]}
    texts = [
        " ".join([*segments, query[:60]]),
        " ".join(byline).lower(),
        " ".join([line.text[:80] for line in lines[end : end + 15]])[:400].lower(),
        f"{_ancestry(reading.main, 12)} {_ancestry(lines[title].box, 3) if lines else ''}",
        " ".join([*list(meta)[:40], meta.get("generator", "")[:60], *sorted(links)])[:1000],
        _shorten(" ".join(dict.fromkeys(_ends(reading.names, 400))), 2400),
        host,
        " ".join(segments[:-1]),
        " ".join(segments[-1:]),
        f"{reading.head_title[:150]} {meta.get('og:site_name', '')[:50]}".lower(),
        _shorten(" ".join(labels), 1600).lower(),
        reading.visible[-300:],
        " ".join([*dict.fromkeys(reading.item_types[:50]), "og" + meta.get("og:type", "")[:20]])[:300],
        _shorten(reading.content.text, 1500),
    ]
    return list(map(_with_pairs, texts)) if reading.content.lang in _UNSPACED_LANGUAGES else texts


def _with_pairs(text: str) -> str:
    """A script without spaces has its pairs of characters for terms. A short label also stays a term as a whole."""
    if text.isascii():
        return text
    return " ".join([text, *[word for word in words(_shorten(text, _PAIRED_CHARS)) if not word.isascii()]])


def _ends(items: list[_Item], most: int) -> list[_Item]:
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]


def _shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} {text[-most // 2 :]}"


def _ancestry(box: Box | None, most: int) -> str:
    names: list[str] = []
    while box is not None and len(names) < 2 * most:
        names += box.tag, box.names[:120]
        box = box.parent
    return " ".join(names)
