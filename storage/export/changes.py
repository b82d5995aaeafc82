"""What was added, changed and deleted since earlier exports, by comparing a digest of each record under its id."""

import csv
import io
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.export.formats import FORMATS, format_of
from blogtrawl.storage.export.formats.lines import cells
from blogtrawl.storage.export.formats.streams import decompressing
from blogtrawl.storage.export.records import RECORD_TYPES, Record, Unit
from blogtrawl.storage.records import UserError

_MAX_CELL = 2**31 - 1
# A record of the first release lacks them, and so has changed.
_LATER_FIELDS = ("words", "tags", "authors", "comments", "comments_claimed", "duplicate_of")
_UNREADABLE = (ValueError, EOFError, OSError, csv.Error, zlib.error, zstd.ZstdError, msgspec.DecodeError)


class Baseline:
    """The records that a full export holds after its later changes are replayed. Kept on disk; close it after use."""

    def __init__(self, exports: Sequence[Path], unit: Unit) -> None:
        self.counts = {"added": 0, "changed": 0, "deleted": 0, "unchanged": 0}
        self.record_type = msgspec.defstruct("Change", [("change", str)], bases=(RECORD_TYPES[unit],), gc=False)
        self._unit = unit
        self._fields = RECORD_TYPES[unit].__struct_fields__
        self._database = sqlite3.connect("")
        self._database.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA cache_size = -64000;"
            "CREATE TABLE known (id TEXT PRIMARY KEY, digest, as_cells) WITHOUT ROWID;"
        )
        for number, path in enumerate(exports):
            try:
                self._replay(path, is_first=number == 0)
            except _UNREADABLE as error:
                raise UserError(f"--since cannot read {path} ({error}). Name an export as it was written.") from None

    def close(self) -> None:
        self._database.close()

    def changes(self, records: Iterable[Record]) -> Iterator[Struct]:
        """Each record that is new or differs, then one for each id that is gone."""
        for record in records:
            change = self._take(record)
            self.counts[change] += 1
            if change != "unchanged":
                yield self.record_type(*astuple(record), change)
        for (gone,) in self._database.execute("SELECT id FROM known"):
            self.counts["deleted"] += 1
            yield self.record_type(**dict.fromkeys(self._fields) | {"id": gone, "change": "deleted"})

    def _take(self, record: Record) -> str:
        """Strike the record off those that are known, and say how it compares."""
        query = "DELETE FROM known WHERE id = ? RETURNING digest, as_cells"
        known = self._database.execute(query, (record.id,)).fetchone()
        if known is None:
            return "added"
        digest, as_cells = known
        # CSV loses types, so a record is compared with a row of CSV as the cells that it would have.
        values = cells(record) if as_cells else astuple(record)
        return "unchanged" if _digest(values) == digest else "changed"

    def _replay(self, path: Path, is_first: bool) -> None:
        format_name = _readable_format(path)
        rows = _read_rows(path, format_name)
        first = next(rows, None)
        if first is None:
            return
        self._check_fields(path, first)
        if is_first and "change" in first:
            raise UserError(f"{path} holds only changes. Name the full export first: --since FULL {path}")
        if "change" not in first:
            self._database.execute("DELETE FROM known")
        for row in chain([first], rows):
            self._check_fields(path, row)
            if row.get("change") == "deleted":
                self._database.execute("DELETE FROM known WHERE id = ?", (str(row["id"]),))
            else:
                digest = _digest([row.get(field) for field in self._fields])
                values = (str(row["id"]), digest, format_name.startswith("csv"))
                self._database.execute("REPLACE INTO known VALUES (?, ?, ?)", values)

    def _check_fields(self, path: Path, row: dict[str, Any]) -> None:
        if missing := [field for field in self._fields if field not in row and field not in _LATER_FIELDS]:
            raise UserError(
                f"{path} is not an export of {self._unit}: it has no field {missing[0]!r}. "
                "Give the --unit that it was made with, and the file as it was written."
            )


def _digest(values: Sequence[object]) -> bytes:
    return sha256(msgspec.json.encode(values)).digest()[:12]


def _readable_format(path: Path) -> str:
    if not path.exists():
        raise UserError(f"--since names {path}, which does not exist. For a first export, leave --since out.")
    name = "dataset" if (path / "manifest.json").is_file() else format_of(path)
    if name is None or not (name == "dataset" or FORMATS[name].holds_changes):
        raise UserError(f"--since cannot read {path}. Name an export in JSON Lines, CSV or Parquet, or a data set.")
    return name


def _read_rows(path: Path, format_name: str) -> Iterator[dict[str, Any]]:
    if format_name in ("parquet", "dataset"):
        from blogtrawl.storage.export.formats.parquet import read_rows

        for shard in sorted(path.glob("data/*.parquet")) if format_name == "dataset" else [path]:
            yield from read_rows(shard)
        return
    with path.open("rb") as file, io.TextIOWrapper(decompressing(file, format_name), "utf-8-sig", newline="") as text:
        if format_name.startswith("csv"):
            csv.field_size_limit(_MAX_CELL)
            yield from csv.DictReader(text)
        else:
            yield from (msgspec.json.decode(line, type=dict) for line in text if not line.isspace())
