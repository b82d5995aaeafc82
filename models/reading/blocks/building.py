"""Making blocks of lines: paragraphs, headings, code and tables, each within its lists, quotations and footnotes."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from blogtrawl.models.reading.blocks import tables
from blogtrawl.models.reading.blocks.inlines import image_of, inlines_of, target_of
from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.records import Box, Figure, Line, Reading
from blogtrawl.models.reading.roles import CODE, HEADING, NOTES, TABLES
from blogtrawl.models.reading.tree.code import language_of
from blogtrawl.models.urls.normalise import looks_like_file
from blogtrawl.storage.records import Block, Inline, Nest

_MOST_NESTS = 12
_NOTE_ID = re.compile(r"(?:fn|footnote)(?!.?ref)[-:_\d]")
_MOSTLY = 0.6
_LOWERING = tuple(TABLES["headings"]["lowered_by"].split())


class Builder:
    """Builds the blocks of one body. What lies around its box, such as a table that lays the page out, is no part."""

    def __init__(self, reading: Reading, body: Box | None, with_inlines: bool = True) -> None:
        self._reading, self._with_inlines = reading, with_inlines
        around = list(body.outwards()) if body else []
        self._nests: dict[Box | None, list[Nest]] = {box: [] for box in [None, *around]}
        self._holds_data = dict.fromkeys(around, False)
        self._notes: dict[str, str] = {}  # the number of each, by its "#id"
        self._figures: list[Figure] = []  # those still to be added, the next one last
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []  # of each block

    def add(self, indexes: Sequence[int], takes: Callable[[Figure], bool] | None = None) -> None:
        """The lines, and such of the figures among and beside them as `takes` allows."""
        lines, figures = self._reading.lines, self._reading.figures
        if indexes and takes and figures:
            start, end = (bisect_left(figures, line, key=_line_of) for line in (indexes[0], indexes[-1] + 2))
            self._figures = list(filter(takes, reversed(figures[start:end])))
        if not self._reading.has_tables:
            self._add_paragraphs(indexes)
        else:
            for table, group in groupby(indexes, lambda index: self._table_of(lines[index].box)):
                if table:
                    self._add_table(table, list(group))
                else:
                    self._add_paragraphs(list(group))
        self._add_figures(len(lines))

    def finish(self) -> list[Block]:
        """A link to a footnote becomes a reference to it, and other links within the page become plain text."""
        for block in self.blocks:
            for inline in block.inlines:
                if inline.target[:1] == "#":
                    block.inlines = [each for each in map(self._within_page, block.inlines) if each]
                    break
        if self._notes:  # the rule above the footnotes is the engine's
            for place, (block, after) in enumerate(pairwise(self.blocks)):
                if block.kind == "rule" and after.nests and after.nests[0].kind == "note":
                    del self.blocks[place], self.boxes[place]
                    break
        return self.blocks

    def _within_page(self, inline: Inline) -> Inline | None:
        if inline.target[:1] != "#":
            return inline
        return Inline("note", inline.start, inline.end, note) if (note := self._notes.get(inline.target)) else None

    def _append(self, block: Block, box: Box) -> None:
        block.nests = self._nests_of(box)
        self.blocks.append(block)
        self.boxes.append(box)

    def _add_paragraphs(self, indexes: Sequence[int]) -> None:
        """Lines that only a break parts are one."""
        lines = self._reading.lines
        starts = [
            at for at, index in enumerate(indexes) if not (lines[index].follows_break and indexes[at - 1] == index - 1)
        ]
        for start, end in zip(starts, [*starts[1:], len(indexes)], strict=False):
            index = indexes[start]
            if self._figures:
                self._add_figures(index)
            line = lines[index]
            if end - start > 1:
                run = lines[index : index + end - start]
                block = self._joined(["", *"\n" * (len(run) - 1), ""], run)
                link_chars = sum([each.link_chars for each in run])
            else:
                block, link_chars = Block(line.text), line.link_chars
                if line.marks and self._with_inlines:
                    block.inlines = inlines_of(line, 0, self._reading)
            self._classify(block, line.box, link_chars)
            self._append(block, line.box)

    def _classify(self, block: Block, box: Box, link_chars: int) -> None:
        heading = box if box.roles & HEADING else box.parent
        if box.roles & CODE:
            block.kind, block.detail = "code", language_of(box)
        elif heading is not None and heading.roles & HEADING:
            is_lowered = self._reading.meta.get("generator", "").lower().startswith(_LOWERING)
            block.kind, block.detail = "heading", str(max(1, int(heading.tag[1]) - is_lowered))
        elif block.inlines and block.inlines == [Inline("formula", 0, len(block.text))]:
            block.kind, block.inlines = "formula", []
        if link_chars and (links := [each for each in block.inlines if each.kind == "link"]):
            own = self._reading.own_starts
            block.leads_outward = not all(link.target.startswith(own) for link in links)
            is_teaser = box.tag == "li" and links[0].start == 0
            if not block.leads_outward and (is_teaser or link_chars > _MOSTLY * len(block.text)):
                block.leads_inward = not looks_like_file(links[0].target)

    def _joined(self, separators: list[str], lines: list[Line]) -> Block:
        """Each line after its separator, and then the last separator."""
        parts, inlines, length = [], [], 0
        for separator, line in zip(separators, lines, strict=False):
            length += len(separator)
            if line.marks and self._with_inlines:
                inlines += inlines_of(line, length, self._reading)
            length += len(line.text)
            parts += [separator, line.text]
        return Block("".join(parts) + separators[-1], inlines=inlines)

    def _add_figures(self, up_to: int) -> None:
        while self._figures and self._figures[-1].line <= up_to:
            figure = self._figures.pop()
            if figure.picture is None:
                self._append(Block("", "rule"), figure.box)
            elif image := image_of(figure.picture.attributes, 0, self._reading):
                target = target_of(figure.picture.href, self._reading)
                inlines = [Inline("link", 0, 0, target), image] if target else [image]
                self._append(Block("", inlines=inlines), figure.box)

    def _add_table(self, table: Box, indexes: list[int]) -> None:
        self._add_figures(indexes[0])
        lines = [self._reading.lines[index] for index in indexes]
        block = self._joined(tables.separators(lines), lines)
        block.kind, block.detail = "table", "head" if tables.has_head(lines) else ""
        self._append(block, table)

    def _table_of(self, box: Box) -> Box | None:
        table = tables.table_around(box)
        if table and table not in self._holds_data:
            self._holds_data[table] = tables.holds_data(table, self._reading.lines)
        return table if table and self._holds_data[table] else None

    def _nests_of(self, box: Box) -> list[Nest]:
        nests = self._nests.get(box.parent)
        if nests is None:
            assert box.parent
            nests = self._nests[box.parent] = self._nests_of(box.parent)
        if box.tag != "li" and box.tag != "blockquote" and "id" not in box.attributes:
            return nests
        if box not in self._nests:
            nest = self._nest_of(box, nests) if len(nests) < _MOST_NESTS else None
            self._nests[box] = [*nests, nest] if nest else nests
        return self._nests[box]

    def _nest_of(self, box: Box, outer: list[Nest]) -> Nest | None:
        serial = len(self._nests)
        if box.tag == "blockquote":
            return Nest("quotation", serial)
        name = box.attributes.get("id")
        if name and not outer and _is_note(box, name):
            return Nest("note", serial, self._notes.setdefault(f"#{name}", str(len(self._notes) + 1)))
        return Nest("item", serial, _number_of(box)) if box.tag == "li" else None


def blocks_of(reading: Reading, indexes: Sequence[int], body: Box | None) -> list[Block]:
    builder = Builder(reading, body)
    builder.add(indexes, lambda figure: body is None or body in figure.box.outwards())
    return builder.finish()


def text_of(reading: Reading, indexes: Sequence[int], body: Box | None) -> str:
    """The plain text of their blocks, which is quicker to get."""
    builder = Builder(reading, body, with_inlines=False)
    builder.add(indexes)
    return plain_text(builder.blocks)


def _line_of(figure: Figure) -> int:
    return figure.line


def _is_note(box: Box, name: str) -> bool:
    if box.tag == "li":
        return bool(_NOTE_ID.match(name)) or any(outer.roles & NOTES for outer in box.outwards(3))
    return bool(_NOTE_ID.match(name)) or box.attributes.get("role") == "doc-footnote"


def _number_of(item: Box) -> str:
    if item.parent is None or item.parent.tag != "ol":
        return ""
    start = item.parent.attributes.get("start") or ""
    return str(item.place + (int(start) if start.isdecimal() and len(start) < 7 else 1))
