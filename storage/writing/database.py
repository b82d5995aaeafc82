"""The writer's connection.

Each step of a statement gives up the GIL and must win it back from a busy event loop, so rows go in and come out
in bulk: many to a statement.
"""

import sqlite3
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import cache
from itertools import chain
from typing import Any, TypeVar

import aiosqlite
import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from blogtrawl.storage.folder import Folder

Row = TypeVar("Row", bound=Struct)

MOST_ROWS = 256  # to a statement
ROWS_READ_AT_ONCE = 5000
AMONG = "IN (SELECT value FROM json_each(?))"  # its parameter is `listed` values
_PRAGMAS = """
    PRAGMA synchronous = NORMAL;  -- with WAL, a power cut can undo the last commits, but never half of one
    PRAGMA secure_delete = FAST;
    PRAGMA cache_size = -16000;
    PRAGMA temp_store = MEMORY;
    PRAGMA wal_autocheckpoint = 16384;
    PRAGMA journal_size_limit = 67108864;
"""


class Database:
    """Writes gather in one transaction until `commit`. Closing without it undoes them."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def run(self, sql: str, *parameters: object) -> None:
        await self._connection.execute_fetchall(sql, parameters)

    async def rows(self, sql: str, *parameters: object) -> list[Any]:
        return list(await self._connection.execute_fetchall(sql, parameters))

    async def scan(self, sql: str, after: object, *parameters: object) -> AsyncIterator[Any]:
        """The rows of a query that is ordered by its first column, and first takes the value after which to go on."""
        while rows := await self.rows(f"{sql} LIMIT {ROWS_READ_AT_ONCE}", after, *parameters):
            for row in rows:
                yield row
            after = rows[-1][0]

    async def value(self, sql: str, *parameters: object) -> Any:
        rows = await self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    async def column(self, sql: str, *parameters: object) -> list[Any]:
        """The values of a query of one column."""
        packed = await self.value(f"WITH found (item) AS ({sql}) SELECT json_group_array(item) FROM found", *parameters)
        values: list[Any] = msgspec.json.decode(packed)
        return values

    async def select(self, kind: type[Row], sql: str, *parameters: object) -> list[Row]:
        """The rows of a query that has a column for each field of `kind`."""
        fields = ", ".join(kind.__struct_fields__)
        packed = await self.value(f"SELECT json_group_array(json_array({fields})) FROM ({sql})", *parameters)
        return _decoder(kind).decode(packed)  # type: ignore[no-any-return]

    async def insert(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        """Run a statement over the rows, which take the place of `{rows}`."""
        start = 0
        while start < len(rows):
            # Few distinct sizes, so that the prepared statements stay cached.
            size = min(MOST_ROWS, 1 << (len(rows) - start).bit_length() - 1)
            parameters = list(chain.from_iterable(rows[start : start + size]))
            await self._connection.execute_fetchall(_with_rows(sql, len(rows[0]), size), parameters)
            start += size

    async def put(self, table: str, rows: Sequence[Struct], on_conflict: str = "") -> None:
        if rows:
            columns = ", ".join(rows[0].__struct_fields__)
            upsert = f"ON CONFLICT DO {on_conflict}" if on_conflict else ""
            await self.insert(f"INSERT INTO {table} ({columns}) {{rows}} {upsert}", [astuple(row) for row in rows])

    async def set_meta(self, **values: object) -> None:
        await self.insert("INSERT OR REPLACE INTO meta {rows}", list(values.items()))

    async def meta(self, key: str) -> Any:
        return await self.value("SELECT value FROM meta WHERE key = ?", key)

    async def add_counts(self, changes: Mapping[str, int]) -> None:
        await self.insert(
            "INSERT INTO counts {rows} ON CONFLICT DO UPDATE SET value = value + excluded.value", list(changes.items())
        )

    async def counts(self) -> dict[str, int]:
        counts: dict[str, int] = msgspec.json.decode(
            await self.value("SELECT json_group_object(name, value) FROM counts")
        )
        return counts

    async def begin_upgrade_step(self, name: str) -> None:
        """The step leaves the queue in the transaction that holds its writes."""
        await self.run("DELETE FROM upgrade_steps WHERE name = ?", name)

    async def size(self) -> int:
        """In bytes, once the log is folded in."""
        return int(await self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))

    async def commit(self) -> None:
        await self._connection.commit()

    async def sync(self) -> None:
        """Commit so that a power cut cannot undo it: SQLite syncs the log before a checkpoint."""
        await self.commit()
        await self.run("PRAGMA wal_checkpoint(PASSIVE)")

    async def empty_wal(self) -> bool:
        """Commit and empty the write-ahead log. False if a reader still needs it."""
        await self.commit()
        return not await self.value("PRAGMA wal_checkpoint(TRUNCATE)")


@asynccontextmanager
async def open_database(folder: Folder) -> AsyncIterator[Database]:
    async with aiosqlite.connect(folder.crawl_file, timeout=2, cached_statements=256) as connection:
        await connection.executescript(_PRAGMAS)
        yield Database(connection)


def listed(values: Iterable[object]) -> str:
    """Values as one parameter, for `json_each(?)`."""
    return msgspec.json.encode(list(values)).decode()


def overwrite(*columns: str) -> str:
    return "UPDATE SET " + ", ".join(f"{column} = excluded.{column}" for column in columns)


def is_disk_failure(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


@cache
def _with_rows(sql: str, width: int, count: int) -> str:
    row = f"({', '.join('?' * width)})"
    return sql.replace("{rows}", f"VALUES {', '.join([row] * count)}")


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(list[kind], strict=False)
