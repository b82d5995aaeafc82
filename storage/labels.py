"""Users' labels and their history, in the second file. Each change is queued for the writer in the same transaction.

A label's `url` is a page's normalised URL, a site's name, or a prefix such as "example.org/blog/*". The last two have
no scheme, and are called wide.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct, convert
from msgspec.structs import asdict, astuple

from blogtrawl.storage.commands import SetLabels, enqueue
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.records import AuthorType, Kind, Label, UserLabel

COUNT_LABELS = "SELECT (SELECT count(*) FROM labels) + (SELECT count(*) FROM wide_labels)"
_COLUMNS = "url, label, kind, author_type, origin, at"
_STANDING = f"SELECT {_COLUMNS} FROM label_history WHERE url = ? AND NOT undone ORDER BY number DESC LIMIT 1"
_LATEST = "SELECT max(number) FROM label_history WHERE url = own.url AND NOT undone"
_CHANGES = f"SELECT *, number IS ({_LATEST}) AS is_latest FROM label_history AS own"


class LabelRecord(Struct):
    url: str
    label: Label | None
    kind: Kind | None
    author_type: AuthorType | None
    origin: str  # how the user came to give it, such as "table"
    at: float
    undone: bool = False

    @property
    def given(self) -> UserLabel:
        return UserLabel(self.url, self.label, self.kind, self.author_type)


class LabelChange(LabelRecord, kw_only=True):
    name: str
    is_latest: bool  # for its address, among those that were not undone


def is_wide(address: str) -> bool:
    return not address.startswith(("http://", "https://"))


def is_withdrawal(given: UserLabel) -> bool:
    return not (given.label or given.author_type)


def read_standing(control: sqlite3.Connection, address: str) -> LabelRecord | None:
    row = control.execute(_STANDING, (address,)).fetchone()
    return LabelRecord(*row) if row and (row["label"] or row["author_type"]) else None


def read_all_standing(control: sqlite3.Connection) -> Iterator[LabelRecord]:
    query = f"SELECT {_COLUMNS} FROM wide_labels UNION ALL SELECT {_COLUMNS} FROM labels ORDER BY at, url"
    return (LabelRecord(*row) for row in control.execute(query))


def read_history(control: sqlite3.Connection) -> Iterator[LabelRecord]:
    rows = control.execute(f"SELECT {_COLUMNS}, undone FROM label_history ORDER BY number")
    return (convert(dict(row), LabelRecord, strict=False) for row in rows)


def find_changes(
    control: sqlite3.Connection, text: str, only_standing: bool, offset: int, most: int
) -> tuple[int, list[LabelChange]]:
    """How many have the text in their address, and some of them, the newest first."""
    found = f"""FROM ({_CHANGES}) WHERE instr(lower(url), lower(?))
        AND (NOT ? OR (is_latest AND coalesce(label, author_type) NOT NULL))"""
    total = control.execute(f"SELECT count(*) {found}", (text, only_standing)).fetchone()[0]
    rows = control.execute(
        f"SELECT * {found} ORDER BY number DESC LIMIT ? OFFSET ?", (text, only_standing, most, offset)
    )
    return total, [convert(dict(row), LabelChange, strict=False) for row in rows]


def is_recorded(control: sqlite3.Connection, name: str) -> bool:
    """Begins the transaction, so that the answer holds until it ends."""
    control.execute("BEGIN IMMEDIATE")
    return control.execute("SELECT 1 FROM label_history WHERE name = ?", (name,)).fetchone() is not None


def is_latest(control: sqlite3.Connection, address: str, name: str) -> bool:
    query = f"SELECT 1 FROM ({_CHANGES}) WHERE url = ? AND name = ? AND is_latest"
    return control.execute(query, (address, name)).fetchone() is not None


def record_labels(control: sqlite3.Connection, labels: Sequence[UserLabel], origin: str, name: str = "") -> int:
    """Returns the command's seq. With a `name` they are one change, and otherwise each is its own."""
    at = time.time()
    records = [_completed(control, LabelRecord(**asdict(given), origin=origin, at=at)) for given in labels]
    control.executemany(f"INSERT INTO label_history ({_COLUMNS}, undone) VALUES (?{', ?' * 6})", map(astuple, records))
    if name:
        control.execute(
            "UPDATE label_history SET name = ? WHERE number > last_insert_rowid() - ?", (name, len(records))
        )
    return _put(control, records)


def undo_change(control: sqlite3.Connection, name: str) -> int:
    """As if it had never been made: an earlier label comes back, and a later one stays. Returns the command's seq."""
    query = "UPDATE label_history SET undone = TRUE WHERE name = ? AND NOT undone RETURNING url"
    addresses = [address for (address,) in control.execute(query, (name,)).fetchall()]
    return _put(
        control, [read_standing(control, url) or LabelRecord(url, None, None, None, "", 0) for url in addresses]
    )


def erase_labels(control: sqlite3.Connection, is_meant: Callable[[str], bool]) -> list[str]:
    """With their history. Returns their addresses."""
    addresses = [row for row in control.execute("SELECT DISTINCT url FROM label_history") if is_meant(row[0])]
    control.execute("PRAGMA secure_delete = ON")
    control.executemany("DELETE FROM label_history WHERE url = ?", addresses)
    for table in ("labels", "wide_labels"):
        control.execute(f"DELETE FROM {table} WHERE url NOT IN (SELECT url FROM label_history)")
    return [address for (address,) in addresses]


def _completed(control: sqlite3.Connection, new: LabelRecord) -> LabelRecord:
    """A site's label and its author type may be given apart."""
    if is_wide(new.url) and not is_withdrawal(new.given) and (earlier := read_standing(control, new.url)):
        new.author_type = new.author_type or earlier.author_type
        if new.label is None:
            new.label, new.kind = earlier.label, earlier.kind
    return new


def _put(control: sqlite3.Connection, records: list[LabelRecord]) -> int:
    for record in records:
        values = astuple(record)[:-1]
        if is_wide(record.url):
            control.execute("DELETE FROM wide_labels WHERE url = ?", (record.url,))
            adding = f"INSERT INTO wide_labels ({_COLUMNS}) VALUES (?{', ?' * 5})"
        else:
            control.execute("DELETE FROM labels WHERE id = ?", (url_id(record.url),))
            adding, values = f"INSERT INTO labels ({_COLUMNS}, id) VALUES (?{', ?' * 6})", (*values, url_id(record.url))
        if not is_withdrawal(record.given):
            control.execute(adding, values)
    # A later label for a page whose label was withdrawn would be no random draw.
    control.execute("DELETE FROM spot_checks WHERE NOT EXISTS (SELECT 1 FROM labels WHERE id = spot_checks.id)")
    return enqueue(control, SetLabels([record.given for record in records]))
