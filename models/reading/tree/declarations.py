"""Elements that declare something about the page and show no text."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from blogtrawl.models.reading.json_ld import read_json_ld, types_of
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.tree.bulk import collapse

# Of other names, the first counts.
_REPEATED_META = frozenset(
    {"robots", "x-robots-tag", "generator", "blogtrawl", "article:tag", "article:author", "author", "dc.creator"}
)
_MAX_REPEATED_CHARS = 1000
_NAMING = ("name", "property", "itemprop", "http-equiv")


def _meta(node: LexborNode, reading: Reading) -> None:
    attributes = node.attributes
    if not (content := attributes.get("content")):
        return
    meta = reading.meta
    for naming in _NAMING:
        if naming in attributes:
            name = (attributes[naming] or "").lower()
            if name not in meta:
                meta[name] = content
            elif name in _REPEATED_META and len(meta[name]) < _MAX_REPEATED_CHARS:
                meta[name] += ", " + content


def _link(node: LexborNode, reading: Reading) -> None:
    reading.head_links.append(node.attributes)


def _base(node: LexborNode, reading: Reading) -> None:
    reading.base = reading.base or node.attributes.get("href") or ""


def _title(node: LexborNode, reading: Reading) -> None:
    reading.head_title = reading.head_title or collapse(node.text())


def _script(node: LexborNode, reading: Reading) -> None:
    attributes = node.attributes
    if source := attributes.get("src"):
        reading.scripts.append(source)
    elif attributes.get("type") == "application/ld+json":
        for item in read_json_ld(node.text()):
            reading.json_ld.append(item)
            reading.item_types += types_of(item)


def _input(node: LexborNode, reading: Reading) -> None:
    attributes = node.attributes
    reading.inputs.append(f"{attributes.get('type') or node.tag} {attributes.get('name') or ''}")


READERS: dict[str, Callable[[LexborNode, Reading], None]] = {
    "meta": _meta,
    "link": _link,
    "base": _base,
    "title": _title,
    "script": _script,
    "input": _input,
    "textarea": _input,
}
