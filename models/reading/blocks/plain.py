"""Blocks as plain text: blank lines between paragraphs, list items and table rows one a line, code as it was."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from blogtrawl.storage.records import Block, Nest

_PLAIN_ITEM = re.compile(r"^(?:- |(\d{1,6})\. )", re.MULTILINE)


def plain_text(blocks: Iterable[Block]) -> str:
    """Of those that are body."""
    parts = []
    before: list[Nest] = []
    for block in blocks:
        if not (block.is_body and block.text):
            continue
        nests = block.nests
        if nests and (opened := [nest for nest in nests if nest.kind != "quotation" and nest not in before]):
            is_next = any(nest.kind == opened[0].kind for nest in before)
            parts.append(("\n" if is_next else "\n\n") + _bullet(opened[-1], nests))
        else:
            parts.append("\n\n")
        parts.append(_table(block.text) if block.kind == "table" else block.text)
        before = nests
    return "".join(parts).lstrip("\n")


def _bullet(item: Nest, nests: list[Nest]) -> str:
    indent = "  " * sum(nest.kind != "quotation" for nest in nests[: nests.index(item)])
    return f"{indent}{item.label}. " if item.label else f"{indent}- "


def _table(text: str) -> str:
    return "\n".join(row.replace("\t", " | ").strip() for row in text.split("\n"))


def body_blocks(blocks: Sequence[Block], text: str) -> list[Block]:
    """Those that are body, or for lack of blocks those that the plain `text` shows."""
    return [block for block in blocks or _blocks_of(text) if block.is_body]


def _blocks_of(text: str) -> Iterator[Block]:
    """Plain text still shows its paragraphs and its lists' items."""
    serials = count()
    for paragraph in text.split("\n\n"):
        opening, *items = _PLAIN_ITEM.split(paragraph)
        yield Block(opening)
        for number, item in zip(items[::2], items[1::2], strict=True):
            yield Block(item, nests=[Nest("item", next(serials), number or "")])
