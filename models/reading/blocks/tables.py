"""Tables of data, as against those that lay a page out."""

from bisect import bisect_right
from itertools import accumulate, groupby

from msgspec.structs import replace

from blogtrawl.models.reading.records import Box, Line
from blogtrawl.models.reading.roles import CODE
from blogtrawl.storage.records import Block, Inline

_CELLS = ("td", "th")
_IN_A_CELL = ("p", "div", "center")
_MOST_COLUMNS = 100
_LONGEST_CELL = 12  # lines; a longer one is a column of the page's layout


def table_around(box: Box) -> Box | None:
    """The table that the box is a cell of, or a paragraph in a cell."""
    cell = _cell_around(box)
    return cell and next((outer for outer in cell.outwards(4) if outer.tag == "table"), None)


def holds_data(table: Box, lines: list[Line]) -> bool:
    """Whether it has columns, and nothing but short text in each."""
    columns = 0
    for index in range(table.start, table.end):
        box = lines[index].box
        if box.tag == "caption":
            continue
        cell = _cell_around(box)
        if not (cell and cell.parent) or cell.end - cell.start > _LONGEST_CELL or box.roles & CODE:
            return False
        if table_around(cell) is not table:
            return False
        columns = max(columns, cell.parent.count)
    return 1 < columns <= _MOST_COLUMNS


def has_head(lines: list[Line]) -> bool:
    cells = _cells(lines)
    return all(cell.tag == "th" for cell in cells if cell.parent is cells[0].parent)


def separators(lines: list[Line]) -> list[str]:
    """What stands before each line of a table's text, and after the last. Every row has all the columns."""
    cells = _cells(lines)
    places = _places(cells)
    last = max(max(column for _, column in places), *(cell.parent.count - 1 for cell in cells if cell.parent))
    found, row, column = [], 0, 0
    for next_row, next_column in places:
        if next_row != row:
            found.append("\t" * (last - column) + "\n" + "\t" * next_column)
        else:
            found.append("\t" * (next_column - column) or (" " if found else ""))
        row, column = next_row, next_column
    return [*found, "\t" * (last - column)]


def _places(cells: list[Box]) -> list[tuple[int, int]]:
    """The row and column of each. A cell that spans rows pushes those below it aside."""
    places = []
    taken_until: dict[int, int] = {}  # by column
    for row, (_, of_row) in enumerate(groupby(cells, lambda cell: cell.parent)):
        taken = sorted(column for column, end in taken_until.items() if end > row)
        for cell in of_row:
            column = cell.place
            for other in taken:
                column += other <= column
            if column < _MOST_COLUMNS and (rows := cell.span("rowspan")) > 1:
                taken_until[column] = row + rows
            places.append((row, column))
    return places


def _cells(lines: list[Line]) -> list[Box]:
    return [_cell_around(line.box) or line.box for line in lines]


def _cell_around(box: Box) -> Box | None:
    while box.tag in _IN_A_CELL and box.parent is not None and box.parent.end - box.parent.start <= _LONGEST_CELL:
        box = box.parent
    return box if box.tag in _CELLS else None


def table_rows(table: Block) -> list[list[tuple[str, list[Inline]]]]:
    """Each cell's text and inlines."""
    cells: list[tuple[str, list[Inline]]] = [(cell, []) for cell in table.text.replace("\n", "\t").split("\t")]
    starts = list(accumulate([len(cell) + 1 for cell, _ in cells], initial=0))
    for inline in table.inlines:
        place = bisect_right(starts, inline.start) - 1
        cell, own = cells[place]
        own.append(replace(inline, start=inline.start - starts[place], end=min(inline.end - starts[place], len(cell))))
    in_order = iter(cells)
    return [[next(in_order) for _ in row.split("\t")] for row in table.text.split("\n")]
