"""Blocks as the content of a TEI division. Headings open divisions of their own."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from urllib.parse import quote

from blogtrawl.models.reading.blocks.plain import body_blocks
from blogtrawl.models.reading.blocks.tables import table_rows
from blogtrawl.storage.records import Block, Inline

MAX_DEPTH = 40  # of nests, and of inlines: XML parsers stop at 256

UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_INLINES = {
    "link": ('<ref target="{target}">', "</ref>"),
    "image": ('<graphic url="{target}"><desc>{label}</desc></graphic>', ""),
    "emphasis": ('<hi rend="italic">', "</hi>"),
    "strong": ('<hi rend="bold">', "</hi>"),
    "struck": ('<hi rend="strikethrough">', "</hi>"),
    "code": ('<seg type="code">', "</seg>"),
    "formula": ('<seg type="formula">', "</seg>"),
    "note": ('<ref type="note" n="{target}">', "</ref>"),
}


def tei(blocks: Sequence[Block], text: str = "") -> str:
    parts: list[str] = []
    levels: list[str] = []  # of the open divisions
    for is_heading, run in groupby(body_blocks(blocks, text), lambda each: each.kind == "heading" and not each.nests):
        if not is_heading:
            parts += _nested(list(run), 0)
            continue
        for heading in run:
            while levels and levels[-1] >= heading.detail:
                parts.append("</div>")
                levels.pop()
            parts.append(f'<div type="section"><head>{_phrases(heading.text, heading.inlines)}</head>')
            levels.append(heading.detail)
    return UNWRITABLE.sub(" ", "\n".join(parts + ["</div>"] * len(levels)))


def _nested(blocks: list[Block], depth: int) -> Iterator[str]:
    for kind, run in groupby(
        blocks, lambda block: depth < min(len(block.nests), MAX_DEPTH) and block.nests[depth].kind
    ):
        if not kind:
            yield from map(_block, run)
            continue
        name = "quote" if kind == "quotation" else kind
        yield from ["<list>"] * (kind == "item")
        for nest, within in groupby(run, lambda block: block.nests[depth]):
            yield f'<{name} n="{escape(nest.label)}">' if nest.label else f"<{name}>"
            yield from _nested(list(within), depth + 1)
            yield f"</{name}>"
        yield from ["</list>"] * (kind == "item")


def _block(block: Block) -> str:
    match block.kind:
        case "paragraph":
            return f"<p>{_phrases(block.text, block.inlines)}</p>"
        case "rule":
            return '<milestone unit="section"/>'
        case "code" | "formula":
            return f'<ab type="{block.kind}" xml:space="preserve">{escape(block.text, quote=False)}</ab>'
        case "table":
            rows = ["".join(f"<cell>{_phrases(*cell)}</cell>" for cell in row) for row in table_rows(block)]
            first = '<row role="label">' if block.detail == "head" else "<row>"
            return f"<table>{first}" + "</row>\n<row>".join(rows) + "</row></table>"
    return f'<ab type="{block.kind}">{_phrases(block.text, block.inlines)}</ab>'


def _phrases(text: str, inlines: Sequence[Inline]) -> str:
    parts: list[str] = []
    unclosed = [(len(text), "")]  # where each open inline ends, and with which tag
    at = 0

    def write_until(place: int, tag: str) -> None:
        nonlocal at
        parts.extend([escape(text[at:place], quote=False).replace("\n", "\n<lb/>"), tag])
        at = max(at, place)

    for inline in inlines:
        while len(unclosed) > 1 and unclosed[-1][0] <= inline.start and not _lies_within(inline, unclosed[-1][0]):
            write_until(*unclosed.pop())
        if len(unclosed) <= MAX_DEPTH:
            opening, closing = _INLINES[inline.kind]
            target = inline.target if inline.kind == "note" else _uri(inline.target)
            write_until(inline.start, opening.format(target=escape(target), label=escape(inline.label)))
            unclosed.append((min(inline.end, unclosed[-1][0]), closing))
    while unclosed:
        write_until(*unclosed.pop())
    return "".join(parts)


def _lies_within(inline: Inline, end: int) -> bool:
    """An image is empty, so one at a link's end is taken to be in it."""
    return inline.kind == "image" and inline.end == end


def _uri(address: str) -> str:
    """As RFC 3986 spells it, which is stricter than a browser."""
    address, sign, fragment = _STRAY_PERCENT.sub("%25", address).partition("#")
    return sign.join(quote(part, safe="%/:?@!$&'()*+,;=") for part in (address, fragment))
