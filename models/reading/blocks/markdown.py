"""Blocks as Markdown: CommonMark, with GitHub's tables, strikethrough and footnotes, and formulas between dollars."""

import re
from collections.abc import Container, Sequence
from itertools import takewhile

from msgspec.structs import replace

from blogtrawl.models.reading.blocks.escaping import display_formula, fence_for
from blogtrawl.models.reading.blocks.plain import body_blocks
from blogtrawl.models.reading.blocks.spans import write_spans
from blogtrawl.models.reading.blocks.tables import table_rows
from blogtrawl.models.reading.blocks.verbatim import displayed_tex
from blogtrawl.storage.records import Block, Nest

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LANGUAGE = re.compile(r"[\w+#.-]*")
_CLOSING_HASHES = re.compile(r"(?<!\S)(?=#+$)")


def markdown(blocks: Sequence[Block], text: str = "") -> str:
    """Of the blocks that are body, or for lack of blocks of their plain `text`."""
    body = body_blocks(blocks, text)
    referred = {inline.target for block in body for inline in block.inlines if inline.kind == "note"}
    notes = {nest.label for block in body for nest in block.nests if nest.kind == "note" and nest.label in referred}
    nested = _Lines(notes)
    for block in body:
        if written := _write(block, notes):
            nested.add(block, written)
    return "\n".join(nested.lines)


class _Lines:
    """Puts each block's lines within its quotations, lists and footnotes."""

    def __init__(self, notes: Container[str]) -> None:
        self.lines: list[str] = []
        self._notes = notes
        self._last = Block("")
        self._markers: list[str] = []  # of the last block's nests

    def add(self, block: Block, written: str) -> None:
        pairs = zip(block.nests, self._last.nests, strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        opened = [
            self._marker(nest, depth, depth == shared) for depth, nest in enumerate(block.nests) if depth >= shared
        ]
        outer = _indent(self._markers[:shared])
        if self.lines and not self._is_tight(block, shared, opened):
            self.lines.append(outer.rstrip())
        first, *rest = written.split("\n")
        self._last, self._markers = block, self._markers[:shared] + opened
        self.lines.append(outer + "".join(opened) + first)
        indent = _indent(self._markers)
        self.lines += [indent + line if line else indent.rstrip() for line in rest]

    def _marker(self, nest: Nest, depth: int, may_follow: bool) -> str:
        if nest.kind == "quotation":
            return "> "
        if nest.kind == "note" and nest.label in self._notes:  # one that nothing refers to would not be shown
            return f"[^{nest.label}]: "
        if not nest.label.isdecimal():
            return "- "
        before = self._markers[depth] if may_follow and depth < len(self._markers) else ""
        if not before[:1].isdecimal():
            return f"{nest.label}. "
        # A list takes its numbers from its first item. Another sign after the number begins another list.
        goes_on = int(nest.label) == int(before[:-2]) + 1
        return nest.label + (". " if goes_on == before.endswith(". ") else ") ")

    def _is_tight(self, block: Block, shared: int, opened: list[str]) -> bool:
        """No blank line goes before a list's next item, nor between an item's text and a list within it."""
        if not opened or block.nests[shared].kind != "item":
            return False
        if shared < len(self._markers):
            return self._markers[shared][-2:] == opened[0][-2:]
        is_in_item = shared > 0 and block.nests[shared - 1].kind == "item"
        return is_in_item and self._last.kind == "paragraph" and opened[0] in ("- ", "1. ")


def _indent(markers: list[str]) -> str:
    return "".join(marker if marker == "> " else " " * (4 if marker[0] == "[" else len(marker)) for marker in markers)


def _write(block: Block, notes: Container[str]) -> str:
    text = _CONTROLS.sub(" ", block.text)
    match block.kind:
        case "rule":
            return "***"
        case "code":
            fence, language = fence_for(text, 3), block.detail if _LANGUAGE.fullmatch(block.detail) else ""
            return text.strip() and f"{fence}{language}\n{text}\n{fence}"
        case "formula":
            return display_formula(text)
        case "table":
            return _table(text, block, notes)
        case "heading":
            title = _CLOSING_HASHES.sub(r"\\", write_spans(text, block.inlines, notes, starts_block=False))
            return title and f"{'#' * int(block.detail or 1)} {title}"
    if text[:1] in ("$", "\\") and all(not each.target and each.kind != "code" for each in block.inlines):
        return display_formula(displayed_tex(text) or "") or write_spans(text, block.inlines, notes, starts_block=True)
    return write_spans(text, block.inlines, notes, starts_block=True)


def _table(text: str, block: Block, notes: Container[str]) -> str:
    """Markdown has no table without a head, so such a one gets an empty head."""
    rows = [
        [write_spans(*cell, notes, starts_block=False).replace("|", r"\|") for cell in row]
        for row in table_rows(replace(block, text=text))
    ]
    columns = max(map(len, rows))
    head = rows.pop(0) if block.detail == "head" else []
    rows = [row + [""] * (columns - len(row)) for row in (head, ["---"] * columns, *rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
