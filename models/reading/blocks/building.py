"""Making blocks of lines: paragraphs, headings, code and tables, each within its lists, quotations and footnotes."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from blogtrawl.models.reading.addresses import as_folder
from blogtrawl.models.reading.blocks.inlines import image_of, inlines_of, target_of
from blogtrawl.models.reading.records import Box, Figure, Line, Reading
from blogtrawl.models.reading.roles import CODE, HEADING, NOTES
from blogtrawl.models.reading.tree.code import language_of
from blogtrawl.storage.records import Block, Inline, Nest

_CELLS = ("td", "th")
_IN_A_CELL = ("p", "div", "center")
_MOST_NESTS = 12
_MOST_COLUMNS = 100
_LONGEST_CELL = 12  # lines; a longer one is a column of the page's layout
_NOTE_ID = re.compile(r"(?:fn|footnote)(?!.?ref)[-:_\d]")


class Builder:
    """Builds the blocks of one body. What lies around its box, such as a table that lays the page out, is no part."""

    def __init__(self, reading: Reading, body: Box | None) -> None:
        self._reading = reading
        self._nests: dict[Box | None, list[Nest]] = dict.fromkeys([None, *(body.outwards() if body else ())], _NO_NESTS)
        self._around = set(self._nests)
        self._tables: dict[Box, bool] = {}
        self._notes: dict[str, str] = {}  # the number of each, by its "#id"
        self._serial = 0
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []  # of each block

    def add(self, indexes: Sequence[int], takes: Callable[[Figure], bool], is_body: bool = True) -> None:
        """The lines, and such of the figures among and beside them as `takes` allows."""
        if not indexes:
            return
        lines, every = self._reading.lines, self._reading.figures
        span = slice(bisect_left(every, indexes[0], key=_line_of), bisect_left(every, indexes[-1] + 2, key=_line_of))
        figures = list(filter(takes, reversed(every[span])))
        first = len(self.blocks)
        for table, group in groupby(indexes, lambda index: self._table_of(lines[index].box)):
            for run in [list(group)] if table else _paragraphs(list(group), lines):
                if figures:
                    self._add_figures(figures, run[0])
                if table:
                    self._add_table(table, [lines[index] for index in run])
                else:
                    self._add_paragraph([lines[index] for index in run])
        self._add_figures(figures, len(lines))
        if not is_body:
            for block in self.blocks[first:]:
                block.is_body = False

    def finish(self) -> list[Block]:
        """A link to a footnote becomes a reference to it, and other links within the page become plain text."""
        for block in self.blocks:
            for inline in block.inlines:
                if inline.target[:1] == "#":
                    block.inlines = [each for each in map(self._within_page, block.inlines) if each]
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

    def _add_paragraph(self, lines: list[Line]) -> None:
        first = lines[0]
        box = first.box
        is_plain = len(lines) == 1 and not first.marks
        block = Block(first.text) if is_plain else self._joined(["", *["\n"] * (len(lines) - 1)], lines)
        if box.roles & CODE:
            block.kind, block.detail = "code", language_of(box)
        elif heading := _heading_around(box):
            block.kind, block.detail = "heading", heading.tag[1]
        elif len(block.inlines) == 1 and block.inlines[0] == Inline("formula", 0, len(block.text)):
            block.kind, block.inlines = "formula", []
        if first.link_chars and sum([line.link_chars for line in lines]) > 0.6 * len(block.text):
            targets = [inline.target for inline in block.inlines if inline.kind == "link"]
            block.leads_inward = all(target[0] == "#" or self._is_own(target) for target in targets)
        self._append(block, box)

    def _is_own(self, url: str) -> bool:
        return as_folder(url).partition("/")[0] == as_folder(self._reading.url).partition("/")[0]

    def _joined(self, separators: list[str], lines: list[Line]) -> Block:
        """Each line after its separator."""
        parts, inlines, length = [], [], 0
        for separator, line in zip(separators, lines, strict=True):
            length += len(separator)
            if line.marks:
                inlines += inlines_of(line, length, self._reading)
            length += len(line.text)
            parts += [separator, line.text]
        return Block("".join(parts), inlines=inlines)

    def _add_figures(self, figures: list[Figure], up_to: int) -> None:
        while figures and figures[-1].line <= up_to:
            figure = figures.pop()
            if figure.picture is None:
                self._append(Block("", "rule"), figure.box)
            elif image := image_of(figure.picture.attributes, 0, self._reading):
                target = target_of(figure.picture.href, self._reading)
                self._append(
                    Block("", inlines=[Inline("link", 0, 0, target), image] if target else [image]), figure.box
                )

    def _add_table(self, table: Box, lines: list[Line]) -> None:
        cells = [_cell_around(line.box) or line.box for line in lines]
        columns = max(cell.parent.count for cell in cells if cell.parent)
        has_head = all(cell.tag == "th" for cell in cells if cell.parent is cells[0].parent)
        separators = ["\t" * cells[0].place]
        for before, cell in pairwise(cells):
            if cell.parent is before.parent:
                separators.append("\t" * (cell.place - before.place) or " ")
            else:
                separators.append("\t" * (columns - 1 - before.place) + "\n" + "\t" * cell.place)
        block = self._joined(separators, lines)
        block.kind, block.detail = "table", "head" if has_head else ""
        block.text += "\t" * (columns - 1 - cells[-1].place)
        self._append(block, table)

    def _table_of(self, box: Box) -> Box | None:
        """The table of data that the box is a cell of, or a paragraph in a cell."""
        cell = _cell_around(box)
        table = cell and next((outer for outer in cell.outwards(4) if outer.tag == "table"), None)
        if table is None or table in self._around:
            return None
        if table not in self._tables:
            self._tables[table] = _holds_data(table, self._reading.lines)
        return table if self._tables[table] else None

    def _nests_of(self, box: Box | None) -> list[Nest]:
        nests = self._nests.get(box)
        if nests is None:
            assert box
            nests = self._nests_of(box.parent)
            if len(nests) < _MOST_NESTS and (nest := self._nest_of(box, nests)):
                nests = [*nests, nest]
            self._nests[box] = nests
        return nests

    def _nest_of(self, box: Box, outer: list[Nest]) -> Nest | None:
        self._serial += 1
        if box.tag == "blockquote":
            return Nest("quotation", self._serial)
        name = box.attributes.get("id")
        if name and not outer and _is_note(box, name):
            return Nest("note", self._serial, self._notes.setdefault(f"#{name}", str(len(self._notes) + 1)))
        return Nest("item", self._serial, _number_of(box)) if box.tag == "li" else None


_NO_NESTS: list[Nest] = []


def blocks_of(reading: Reading, indexes: Sequence[int], body: Box | None, with_figures: bool = True) -> list[Block]:
    builder = Builder(reading, body)
    builder.add(indexes, lambda figure: with_figures and (body is None or body in figure.box.outwards()))
    return builder.finish()


def _paragraphs(indexes: list[int], lines: list[Line]) -> list[list[int]]:
    """The runs of lines that only a break parts."""
    runs: list[list[int]] = []
    for index in indexes:
        if lines[index].follows_break and runs and runs[-1][-1] == index - 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def _line_of(figure: Figure) -> int:
    return figure.line


def _heading_around(box: Box) -> Box | None:
    if box.roles & HEADING:
        return box
    return box.parent if box.parent is not None and box.parent.roles & HEADING else None


def _cell_around(box: Box) -> Box | None:
    while box.tag in _IN_A_CELL and box.parent is not None and box.parent.end - box.parent.start <= _LONGEST_CELL:
        box = box.parent
    return box if box.tag in _CELLS else None


def _holds_data(table: Box, lines: list[Line]) -> bool:
    """Whether it has columns, and nothing but short text in each."""
    columns = 0
    for line in lines[table.start : table.end]:
        cell = _cell_around(line.box)
        if cell is None and line.box.tag == "caption":
            continue
        if cell is None or cell.parent is None or cell.end - cell.start > _LONGEST_CELL or line.box.roles & CODE:
            return False
        if next((outer for outer in cell.outwards(4) if outer.tag == "table"), None) is not table:
            return False
        columns = max(columns, cell.parent.count)
    return 1 < columns <= _MOST_COLUMNS


def _is_note(box: Box, name: str) -> bool:
    if box.tag == "li":
        return bool(_NOTE_ID.match(name)) or any(outer.roles & NOTES for outer in box.outwards(3))
    return bool(_NOTE_ID.match(name)) or box.attributes.get("role") == "doc-footnote"


def _number_of(item: Box) -> str:
    if item.parent is None or item.parent.tag != "ol":
        return ""
    start = item.parent.attributes.get("start") or ""
    return str(item.place + (int(start) if start.isdecimal() and len(start) < 7 else 1))
