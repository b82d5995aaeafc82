"""Label tables: a column of pages, sites or prefixes, a column of labels, and optionally `kind` and `genre`."""

import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from blogtrawl.crawler.actions.inputs.addresses import parse_address, quoted
from blogtrawl.crawler.actions.inputs.tables import Problems, Table, find_separator, read_table
from blogtrawl.crawler.base.text import read_input, text_of
from blogtrawl.crawler.stores.wide_labels import spelling_of
from blogtrawl.models.urls.sites import platform_of, scope_of, site_of
from blogtrawl.storage.labels import is_wide, is_withdrawal
from blogtrawl.storage.records import AuthorType, Kind, Label, UserError, UserLabel

_KINDS: dict[str, Kind] = {"post": "post", "blogpost": "post", "index": "index", "blogindex": "index"}
_LABELS: dict[str, Label] = {
    **dict.fromkeys(("blog", "yes", "y", "true", "1", *_KINDS), "blog"),
    **dict.fromkeys(("nonblog", "notblog", "notablog", "noblog", "no", "n", "false", "0"), "non-blog"),
}
_UNSURE = frozenset({"unsure", "unknown", "maybe", "skip", "na", ""})
_WITHDRAW = "withdraw"
_AUTHOR_TYPES: dict[str, AuthorType] = {
    "personal": "personal",
    **dict.fromkeys(("org", "organisation", "organization"), "organisation"),
}
# In order of preference.
_LABEL_HEADINGS = ("label", "labels", "isblog", "class", "blog", "verdict", "kind", "type")
_AUTHOR_HEADINGS = ("authortype", "genre")
_CHOICES = "blog, non-blog, yes, no, post, index, unsure or withdraw"


class LabelTable(NamedTuple):
    labels: list[UserLabel]  # one for each address
    unsure: int  # rows skipped as unsure or not yet labelled
    problems: list[str]  # rows left out, by line


class _Columns(NamedTuple):
    address: int
    label: int | None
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
        try:
            label = parse_label(*map(row.cell, columns))
        except UserError as error:
            problems.add(row.line, str(error))
            continue
        if label is None:
            unsure += 1
            continue
        line, earlier = found.setdefault(label.url, (row.line, label))
        if not _merge(earlier, label):
            disputed.add(label.url)
            problems.add(row.line, f"{quoted(label.url)} is labelled otherwise on line {line}: neither label is used")
    return LabelTable([label for url, (_, label) in found.items() if url not in disputed], unsure, problems.listed())


def _read_table(text: str) -> Table:
    return read_table(text, find_separator(text) or " ")


def label_address(text: str, has_kind: bool = False) -> str | None:
    """A prefix ends in *, a site is a bare name, and all else is a page. A site is neither a post nor an index."""
    url = _address(text)
    if url is None:
        return None
    if url.endswith("*"):
        return spelling_of(url)
    name, site, scope = text.strip().lower().removeprefix("www."), site_of(url), scope_of(url)
    if has_kind or ("/" in name and name not in (site.lower(), scope.lower())):
        return url
    return site if scope == site or platform_of(url) else spelling_of(url) + "*"  # one host of a site


def parse_label(address: str, label: str, kind: str = "", author_type: str = "") -> UserLabel | None:
    """None for what is unsure. Raises `UserError` for a bad address or label."""
    value = _key(label)
    its_kind = _KINDS.get(value) or _KINDS.get(_key(kind))
    its_author = _AUTHOR_TYPES.get(value) or _AUTHOR_TYPES.get(_key(author_type))
    url = label_address(address, has_kind=its_kind is not None)
    if url is None:
        raise UserError(f"{quoted(address)} is not a web address")
    if value == _WITHDRAW:
        return UserLabel(url, None)
    if is_wide(url) and (value in _AUTHOR_TYPES or (author_type and not value)):
        if its_author is None:
            raise UserError(f"{quoted(author_type)} is not an author type: write personal or organisation")
        return UserLabel(url, None, None, its_author)
    if value in _UNSURE:
        return None
    if value not in _LABELS:
        raise UserError(f"{quoted(label)} is not a label: write {_CHOICES}")
    return UserLabel(url, "blog", its_kind, its_author) if _LABELS[value] == "blog" else UserLabel(url, "non-blog")


def _address(cell: str) -> str | None:
    """The cell holds nothing else, so a space in its path belongs to the address."""
    start, slash, rest = cell.partition("/")
    return parse_address(start + slash + rest.replace(" ", "%20"))


def _key(cell: str) -> str:
    """A cell without case, spaces or hyphens. Spreadsheets may have turned 1 into 1.0, but -1 is not 1."""
    text = normalize("NFKC", cell[:100]).lower()
    return re.sub(r"(?<=[a-z])[\s_/‐-–-]+|(?<=\d)[.,]0+$|[?'\"]|(?<=[a-z])\.$", "", text)


def _columns(table: Table, path: Path) -> _Columns:
    if not any(parse_address(row.cell(table.address_column)) for row in table.sample):
        raise UserError(f"{path} has no column of web addresses. Give each row a URL and one of {_CHOICES}.")
    author_type = _author_column(table)
    return _Columns(
        address=table.address_column,
        label=_label_column(table, path, is_needed=author_type is None),
        kind=_named(table, ("kind",)),
        author_type=author_type,
    )


def _named(table: Table, names: tuple[str, ...]) -> int | None:
    return next((table.headings.index(name) for name in names if name in table.headings), None)


def _author_column(table: Table) -> int | None:
    if (column := _named(table, _AUTHOR_HEADINGS)) is not None:
        return column
    unnamed = (column for column in range(_width(table)) if not any(table.headings[column : column + 1]))
    return next((each for each in unnamed if any(_key(row.cell(each)) in _AUTHOR_TYPES for row in table.sample)), None)


def _width(table: Table) -> int:
    return min(max(len(row.cells) for row in table.sample), 100)


def _label_column(table: Table, path: Path, is_needed: bool) -> int | None:
    if (column := _named(table, ("label",))) is not None:
        return column
    candidates = [column for column in range(_width(table)) if _holds_labels(table, column)]
    if (column := _named(table, _LABEL_HEADINGS)) in candidates:
        return candidates[candidates.index(column)]
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        numbers = " and ".join(str(column + 1) for column in candidates)
        raise UserError(f'In {path}, columns {numbers} could each hold the labels. Head the right one "label".')
    if not is_needed:
        return None
    raise UserError(f'{path} has no column of labels. Add one headed "label" that holds {_CHOICES}.')


def _holds_labels(table: Table, column: int) -> bool:
    values = [value for row in table.sample if (value := _key(row.cell(column)))]
    is_numbering = any(value.isdigit() and value not in _LABELS for value in values)
    known = sum(value in _LABELS or value in _UNSURE or value == _WITHDRAW for value in values)
    return known > 0 and 2 * known >= len(values) and not is_numbering


def _merge(earlier: UserLabel, later: UserLabel) -> bool:
    """Add what the later row knows to the earlier. False if they contradict each other."""
    if is_withdrawal(earlier) != is_withdrawal(later):
        return False
    earlier.label = earlier.label or later.label
    earlier.kind = earlier.kind or later.kind
    earlier.author_type = earlier.author_type or later.author_type
    same_author = later.author_type in (None, earlier.author_type)
    return later.label in (None, earlier.label) and later.kind in (None, earlier.kind) and same_author
