"""Label tables: a column of addresses, a column of labels, and optionally `kind` and `genre`."""

import re
from pathlib import Path
from typing import NamedTuple

from blogtrawl.crawler.actions.inputs.addresses import parse_address, quoted
from blogtrawl.crawler.actions.inputs.tables import Problems, Row, Table, find_separator, read_table
from blogtrawl.crawler.base.text import read_input, text_of
from blogtrawl.storage.records import AuthorType, Kind, Label, UserError, UserLabel

_KINDS: dict[str, Kind] = {"post": "post", "blogpost": "post", "index": "index", "blogindex": "index"}
_LABELS: dict[str, Label] = {
    **dict.fromkeys(("blog", "yes", "y", "true", "1", *_KINDS), "blog"),
    **dict.fromkeys(("nonblog", "notblog", "notablog", "noblog", "no", "n", "false", "0"), "non-blog"),
}
_UNSURE = frozenset({"unsure", "unknown", "maybe", "skip", "na", ""})
_AUTHOR_TYPES: dict[str, AuthorType] = {
    "personal": "personal",
    **dict.fromkeys(("org", "organisation", "organization"), "organisation"),
}
# In order of preference.
_LABEL_HEADINGS = ("label", "labels", "isblog", "class", "blog", "verdict", "kind", "type")
_AUTHOR_HEADINGS = ("authortype", "genre")
_CHOICES = "blog, non-blog, yes, no, post, index or unsure"


class LabelTable(NamedTuple):
    labels: list[UserLabel]  # one for each normalised URL
    unsure: int  # rows skipped as unsure or not yet labelled
    problems: list[str]  # rows left out, by line


class _Columns(NamedTuple):
    address: int
    label: int
    kind: int | None
    author_type: int | None


def read_label_table(path: Path) -> LabelTable:
    """Raises `UserError` if the file is no label table. Rows that contradict each other are all left out."""
    table = _read_table(text_of(read_input(path), str(path)))
    columns = _columns(table, path)
    found: dict[str, tuple[int, UserLabel]] = {}
    disputed: set[str] = set()
    unsure, problems = 0, Problems()
    for row in table.rows:
        url, value = _address(row.cell(columns.address)), _key(row.cell(columns.label))
        if url is None:
            problems.add(row.line, f"{quoted(row.cell(columns.address))} is not a web address")
        elif value in _UNSURE:
            unsure += 1
        elif value not in _LABELS:
            problems.add(row.line, f"{quoted(row.cell(columns.label))} is not a label: write {_CHOICES}")
        else:
            label = _label(url, row, columns)
            line, earlier = found.setdefault(url, (row.line, label))
            if not _merge(earlier, label):
                disputed.add(url)
                problems.add(row.line, f"{quoted(url)} is labelled otherwise on line {line}: neither label is used")
    return LabelTable([label for url, (_, label) in found.items() if url not in disputed], unsure, problems.listed())


def _read_table(text: str) -> Table:
    return read_table(text, find_separator(text) or " ")


def _address(cell: str) -> str | None:
    """The cell holds nothing else, so a space in its path belongs to the address."""
    start, slash, rest = cell.partition("/")
    return parse_address(start + slash + rest.replace(" ", "%20"))


def _key(cell: str) -> str:
    """A cell without case, spaces or hyphens. Spreadsheets may have turned 1 into 1.0, but -1 is not 1."""
    return re.sub(r"(?<=[a-z])[\s_/‐-–-]+|(?<=\d)[.,]0+$|[?'\"]|(?<=[a-z])\.$", "", cell[:100].lower())


def _columns(table: Table, path: Path) -> _Columns:
    if not any(parse_address(row.cell(table.address_column)) for row in table.sample):
        raise UserError(f"{path} has no column of web addresses. Give each row a URL and one of {_CHOICES}.")
    return _Columns(
        address=table.address_column,
        label=_label_column(table, path),
        kind=_named(table, ("kind",)),
        author_type=_named(table, _AUTHOR_HEADINGS),
    )


def _named(table: Table, names: tuple[str, ...]) -> int | None:
    return next((table.headings.index(name) for name in names if name in table.headings), None)


def _label_column(table: Table, path: Path) -> int:
    if (column := _named(table, ("label",))) is not None:
        return column
    width = min(max(len(row.cells) for row in table.sample), 100)
    candidates = [column for column in range(width) if _holds_labels(table, column)]
    if (column := _named(table, _LABEL_HEADINGS)) in candidates:
        return candidates[candidates.index(column)]
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        numbers = " and ".join(str(column + 1) for column in candidates)
        raise UserError(f'In {path}, columns {numbers} could each hold the labels. Head the right one "label".')
    raise UserError(f'{path} has no column of labels. Add one headed "label" that holds {_CHOICES}.')


def _holds_labels(table: Table, column: int) -> bool:
    values = [value for row in table.sample if (value := _key(row.cell(column)))]
    is_numbering = any(value.isdigit() and value not in _LABELS for value in values)
    known = sum(value in _LABELS or value in _UNSURE for value in values)
    return known > 0 and 2 * known >= len(values) and not is_numbering


def _label(url: str, row: Row, columns: _Columns) -> UserLabel:
    value = _key(row.cell(columns.label))
    if _LABELS[value] == "non-blog":
        return UserLabel(url, "non-blog")
    kind = _KINDS.get(value) or _KINDS.get(_key(row.cell(columns.kind)))
    return UserLabel(url, "blog", kind, _AUTHOR_TYPES.get(_key(row.cell(columns.author_type))))


def _merge(earlier: UserLabel, later: UserLabel) -> bool:
    """Add what the later row knows to the earlier. False if they contradict each other."""
    earlier.kind = earlier.kind or later.kind
    earlier.author_type = earlier.author_type or later.author_type
    same_author = later.author_type in (None, earlier.author_type)
    return earlier.label == later.label and later.kind in (None, earlier.kind) and same_author
