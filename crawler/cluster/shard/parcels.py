"""URLs on their way from one shard to another.

The sender commits them to its outbox with the page that showed them, in numbered parcels. The receiver admits a parcel
and notes its number in one transaction of its own: that number is the only mark of delivery. So nothing is lost
whichever of them dies, and a receiver that starts from nothing is sent everything again.
"""

import sqlite3
import time

import msgspec
from msgspec import Struct

from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.rows import UrlRow

BATCH_BYTES = 250_000
RECEIVED = "received"  # the key in `meta` of the last number from each shard
_GENERATION_SHIFT = 52

Batch = list[tuple[int, bytes]]  # packed parcels after their numbers


class Parcel(Struct, array_like=True):
    links: list[UrlRow] = []
    seeds: list[str] = []
    typed: bool = False


_decode = msgspec.msgpack.Decoder(Parcel).decode


def pack(parcel: Parcel) -> bytes:
    return zstd.compress(msgspec.msgpack.encode(parcel), level=1)


def next_number(last: int, generation: int) -> int:
    """Above all that a receiver can have noted, even from commits that a power cut undid or a lost disk held."""
    return max(last + 1, (generation << _GENERATION_SHIFT) + time.time_ns() // 1000)


def read_batch(stored: sqlite3.Connection, shard: int, after: int) -> Batch:
    batch, size = [], 0
    query = "SELECT number, parcel FROM outbox WHERE shard = ? AND number > ? ORDER BY number"
    rows = stored.execute(query, (shard, after))
    while size < BATCH_BYTES and (row := rows.fetchone()):
        batch.append((row[0], row[1]))
        size += len(row[1])
    rows.close()
    return batch


async def admit(frontier: Frontier, batch: Batch) -> None:
    parcels = [_decode(zstd.decompress(packed)) for _, packed in batch]
    for parcel in parcels:
        if parcel.seeds:
            await frontier.add_seeds(parcel.seeds, parcel.typed)
    await frontier.admit(link for parcel in parcels for link in parcel.links)


def received_from(noted: bytes | None, shards: int) -> list[int]:
    return msgspec.json.decode(noted, type=list[int]) if noted else [0] * shards
