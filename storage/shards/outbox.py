"""A shard's numbered parcels for the others, and the last number that it has received from each."""

import sqlite3
from collections.abc import Sequence

import msgspec

from blogtrawl.storage.writing.database import Database

BATCH_BYTES = 250_000
RECEIVED = "received"  # the key in `meta`

Batch = list[tuple[int, bytes]]  # packed parcels after their numbers


async def add(db: Database, parcels: Sequence[tuple[int, int, bytes]]) -> None:
    """Each after its receiver and its number."""
    await db.insert("INSERT INTO outbox {rows}", parcels)


def read_batch(stored: sqlite3.Connection, shard: int, after: int) -> Batch:
    batch, size = [], 0
    query = "SELECT number, parcel FROM outbox WHERE shard = ? AND number > ? ORDER BY number"
    rows = stored.execute(query, (shard, after))
    while size < BATCH_BYTES and (row := rows.fetchone()):
        batch.append((row[0], row[1]))
        size += len(row[1])
    rows.close()
    return batch


async def last_sent(db: Database, shards: int) -> list[int]:
    return [await db.value("SELECT max(number) FROM outbox WHERE shard = ?", shard) or 0 for shard in range(shards)]


async def last_received(db: Database, shards: int) -> list[int]:
    return received_from(await db.meta(RECEIVED), shards)


async def note_received(db: Database, numbers: list[int]) -> None:
    await db.set_meta(**{RECEIVED: msgspec.json.encode(numbers)})


def received_from(noted: bytes | None, shards: int) -> list[int]:
    return msgspec.json.decode(noted, type=list[int]) if noted else [0] * shards
