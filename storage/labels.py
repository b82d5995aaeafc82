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
from blogtrawl.storage.records import AuthorType, Kind, Label, UserError, UserLabel

COUNT_LABELS = "SELECT (SELECT count(*) FROM labels) + (SELECT count(*) FROM wide_labels)"
_COLUMNS = "url, label, kind, author_type, origin, at"
_STANDING = f"SELECT {_COLUMNS} FROM label_history WHERE url = ? AND NOT undone ORDER BY number DESC LIMIT 1"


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


def last_change(control: sqlite3.Connection) -> int:
    """Its number, which `undo_change` takes."""
    return int(control.execute("SELECT coalesce(max(number), 0) FROM label_history").fetchone()[0])


def record_labels(control: sqlite3.Connection, labels: Sequence[UserLabel], origin: str) -> int:
    """Returns the command's seq."""
    at = time.time()
    records = [_completed(control, LabelRecord(**asdict(given), origin=origin, at=at)) for given in labels]
    control.executemany(f"INSERT INTO label_history ({_COLUMNS}, undone) VALUES (?{', ?' * 6})", map(astuple, records))
    return _put(control, records)


def undo_change(control: sqlite3.Connection, number: int) -> int:
    """As if it had never been made: an earlier label comes back, and a later one stays. Returns the command's seq."""
    query = "UPDATE label_history SET undone = TRUE WHERE number = ? AND NOT undone RETURNING url"
    if not (rows := control.execute(query, (number,)).fetchall()):
        raise UserError("That can no longer be undone. Open the page and give it the right label.")
    address = rows[0]["url"]
    return _put(control, [read_standing(control, address) or LabelRecord(address, None, None, None, "", 0)])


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
