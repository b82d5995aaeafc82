"""Tables with a column of addresses, as spreadsheets and people save them. A plain list is a table of one column."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from blogtrawl.crawler.actions.inputs.addresses import find_addresses, parse_address

MAX_PROBLEMS = 1000

_SAMPLE_ROWS = 200
_TITLE_ROWS = 5
_SEPARATORS = "\t;,|"
_ANY_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_QUOTED_OR_REMARK = re.compile(r'"[^"]*+"| # .*')
_LINE = re.compile(r"[^\r\n]*+(?:\r{0,2}\n|\r)|[^\r\n]++")
_WHOLE_URL = re.compile(r"https?://[^/\s,;|]++/(?![,;|])(?:(?!/[,;|]|[,;|]https?:)\S)*+(?<![,;|])")
# In order of preference: a blog's page before its feed.
_ADDRESS_HEADINGS = """
    url urls uri htmlurl blogurl siteurl pageurl seedurl seed seeds address webaddress link links homepage website
    blog blogs site sites page domain domains host feed feedurl xmlurl rss
"""
_ADDRESS_RANKS = {name: rank for rank, name in enumerate(_ADDRESS_HEADINGS.split())}


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table(NamedTuple):
    headings: list[str]  # in lower case, letters only; empty if there is no header
    address_column: int
    sample: list[Row]  # the first of `rows`
    rows: Iterator[Row]  # without title, header, comments and empty rows


class Problems:
    """What could not be taken, by line. Past a limit they are only counted."""

    def __init__(self) -> None:
        self._messages: list[str] = []
        self._count = 0

    def add(self, line: int, message: str) -> None:
        self._count += 1
        if self._count <= MAX_PROBLEMS:
            self._messages.append(f"line {line}: {message}")

    def listed(self) -> list[str]:
        unlisted = self._count - len(self._messages)
        return [*self._messages, f"and {unlisted:,} more lines"] if unlisted else self._messages


def read_table(text: str, separator: str | None) -> Table:
    rows = _rows(text, separator)
    sample = list(islice(rows, _SAMPLE_ROWS))
    column = _address_column(sample)
    start = next((index for index, row in enumerate(sample) if parse_address(row.cell(column))), len(sample))
    header = _header(sample[:start], column, width=len(sample[start].cells) if start < len(sample) else 1)
    if header is None:
        header = _header_below_a_link(sample[:_TITLE_ROWS])
    if header is None:
        return Table([], column, sample, chain(sample, rows))
    header_row, sample = sample[header], sample[header + 1 :]
    headings = _headings(header_row)
    body = (row for row in chain(sample, rows) if row.cells != header_row.cells)  # joined files repeat it
    return Table(headings, _named_column(headings, sample, column), sample, body)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def find_separator(text: str, may_be_list: bool = False) -> str | None:
    """The mark that parts most of the first rows, if any does.

    With `may_be_list`, a line that could be one URL with commas in its path is no evidence of columns.
    """
    stripped = (line.strip(" \r\n") for line in _lines(text))
    lines = islice((line for line in stripped if line and not line.startswith("#")), _SAMPLE_ROWS)
    rows = [_QUOTED_OR_REMARK.sub("", line) for line in lines if "." in line or "://" in line or _names_columns(line)]
    if may_be_list:
        rows = [row for row in rows if not (_ANY_SEPARATOR.search(row) and _WHOLE_URL.fullmatch(row))]
    counts = {mark: sum(mark in row for row in rows) for mark in _SEPARATORS}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] and 2 * counts[best] >= len(rows) else None


def _names_columns(line: str) -> bool:
    return any(heading in _ADDRESS_RANKS for heading in _headings(Row(0, _ANY_SEPARATOR.split(line))))


def _rows(text: str, separator: str | None) -> Iterator[Row]:
    for line, cells in _split(text, separator):
        cells = [cell.strip() for cell in cells]
        # "#" alone heads a column of row numbers.
        is_comment = (
            bool(cells) and cells[0].startswith(("#", "// ", "```")) and not (cells[0] == "#" and len(cells) > 1)
        )
        if any(cells) and not is_comment:
            yield Row(line, cells)


def _split(text: str, separator: str | None) -> Iterator[tuple[int, list[str]]]:
    lines = enumerate(_lines(text), 1)
    if separator is None:
        return ((number, [line]) for number, line in lines)
    if _quotes_pair_up(text, separator):
        return _split_as_csv(text, separator)
    mark = None if separator == " " else separator  # a run of spaces is one gap
    # A stray quote must not swallow the rows below it.
    return ((number, [cell.strip().strip('"') for cell in line.split(mark)]) for number, line in lines)


def _quotes_pair_up(text: str, separator: str) -> bool:
    try:
        return '"' in text and all(row is not None for row in _split_as_csv(text, separator))
    except csv.Error:
        return False


def _split_as_csv(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def _address_column(sample: list[Row]) -> int:
    """The first column with the most addresses."""
    weights: dict[int, float] = {0: 0}
    for row in sample:
        for column, cell in enumerate(row.cells[:100]):
            weights[column] = weights.get(column, 0) + _address_weight(cell)
    return max(weights, key=weights.__getitem__)


def _address_weight(cell: str) -> float:
    """Whole URLs outweigh bare domains, which may be sites' names, and those outweigh text that holds an address."""
    if parse_address(cell):
        return 1 if "://" in cell else 0.6
    return 0.1 if find_addresses(cell) else 0


def _header(above: list[Row], column: int, width: int) -> int | None:
    """Which of the rows above the first address is the header. Those above that are the table's title."""
    for index in reversed(range(len(above))):
        if any(heading in _ADDRESS_RANKS for heading in _headings(above[index])):
            return index
    unnamed = [index for index, row in enumerate(above) if width > 1 and row.cell(column) and not _has_address(row)]
    return next((index for index in unnamed if len(list(filter(None, above[index].cells))) > 1), None)


def _header_below_a_link(rows: list[Row]) -> int | None:
    """A title may give the table's source, which then passes for its first address."""
    for index, row in enumerate(rows):
        headings = _headings(row)
        if "url" in headings and not any(parse_address(each.cell(headings.index("url"))) for each in rows[:index]):
            return None if _has_address(row) else index
    return None


def _has_address(row: Row) -> bool:
    return any("://" in cell or parse_address(cell) for cell in row.cells)


def _headings(row: Row) -> list[str]:
    return ["" if "." in cell else re.sub(r"[\W\d_]", "", cell.lower()) for cell in row.cells]


def _named_column(headings: list[str], sample: list[Row], fullest: int) -> int:
    """The column that the header names, unless it holds something else: "Blog" may head the blogs' names."""
    named = sorted((_ADDRESS_RANKS[name], column) for column, name in enumerate(headings) if name in _ADDRESS_RANKS)
    needed = sum(bool(parse_address(row.cell(fullest))) for row in sample) / 2
    for _, column in named:
        if sum(bool(parse_address(row.cell(column))) for row in sample) >= needed:
            return column
    return fullest
